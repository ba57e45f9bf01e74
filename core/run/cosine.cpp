#include "run/cosine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace altgrad {

double dot(std::span<const float> first, std::span<const float> second) {
    return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                 [](double a, double b) { return a * b; });
}

std::optional<double> cosine(double product, double first_squares, double second_squares) {
    const double value = product / std::sqrt(first_squares * second_squares);
    return std::isfinite(value) ? std::optional(std::clamp(value, -1.0, 1.0)) : std::nullopt;
}

std::optional<double> cosine(std::span<const float> first, std::span<const float> second) {
    return cosine(dot(first, second), dot(first, first), dot(second, second));
}

}  // namespace altgrad
