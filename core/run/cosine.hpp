// The cosine between two long vectors, whole or from sums over their pieces.
#pragma once

#include <optional>
#include <span>

namespace altgrad {

// Summed in f64. The two are of one length.
double dot(std::span<const float> first, std::span<const float> second);

// From a.b, a.a and b.b. Nothing if either vector is all zeros or not finite.
std::optional<double> cosine(double product, double first_squares, double second_squares);

std::optional<double> cosine(std::span<const float> first, std::span<const float> second);

}  // namespace altgrad
