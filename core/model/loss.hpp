// The three outputs and their losses, from the last layer's Z ("scores").
#pragma once

#include <cstdint>
#include <span>

#include "model/network.hpp"

namespace altgrad {

// Sums over samples, from which a mean loss and an accuracy follow.
struct Tally {
    double loss_sum = 0;
    std::uint64_t correct = 0;
    std::uint64_t samples = 0;

    double loss() const { return loss_sum / static_cast<double>(samples); }
    double accuracy() const { return static_cast<double>(correct) / static_cast<double>(samples); }
};

// Probabilities, or the scores themselves under a linear output. `out` may be `scores`.
void apply_output(Output output, ConstView scores, View out);

// The same into separate `outputs`, returning the sum of the samples' losses. Cross-entropies add
// up over a sample's outputs; squared error averages.
double loss_sum(Output output, ConstView scores, ConstView targets, View outputs);

// error = scale * the gradient of loss_sum, given what apply_output made. It may be `outputs`.
void output_error(Output output, ConstView outputs, ConstView targets, float scale, View error);

// The row of a sample's highest score; the first of equals.
std::int32_t predicted_class(std::span<const float> scores);

// Adds a batch and its loss_sum. `labels` is empty in regression.
void add_to_tally(Tally& tally, double batch_loss, ConstView scores,
                  std::span<const std::int32_t> labels);

}  // namespace altgrad
