// Element-wise work on a batch, vectorized for the CPU at hand.
#pragma once

#include <cstdint>
#include <span>

#include "base/names.hpp"
#include "compute/view.hpp"

namespace altgrad {

enum class Activation { identity, tanh, sigmoid, relu, leaky_relu };
constexpr auto names_of(Activation /*unused*/) {
    return Names<5>{"identity", "tanh", "sigmoid", "relu", "leaky_relu"};
}

inline constexpr float leaky_slope = 0.01F;

// Those on views use all threads where it pays, and `out` may be `in`.

// out = f(in)
void activate(Activation f, ConstView in, View out);

// error *= f'(Z), given output = f(Z)
void scale_by_derivative(Activation f, ConstView output, View error);

// out = the Z for which f(Z) = in. `in` is clipped to f's range and Z to +-100. Not for relu.
void invert(Activation f, ConstView in, View out);

// Down each column. Returns the sum over the columns of log(sum(exp(in))).
double softmax(ConstView in, View out);

// The sum of log(1 + exp(-|in|)), by which softplus exceeds relu.
double sum_softplus_excess(ConstView in);

// out = a * b, element by element
void multiply_elements(ConstView a, ConstView b, View out);

// sums[r] = the sum of row r
void sum_rows(ConstView in, std::span<float> sums);

// Turns two arrays of uniform numbers in [0, 1) into standard normal ones, on the calling thread.
void box_muller(std::span<float> first, std::span<float> second);

// One sample, on the calling thread: out = (in - offset) * factor.
void scale_sample(const std::uint8_t* in, const float* offset, const float* factor,
                  std::span<float> out);
void scale_sample(const float* in, const float* offset, const float* factor, std::span<float> out);

}  // namespace altgrad
