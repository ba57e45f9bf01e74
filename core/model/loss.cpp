#include "model/loss.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace altgrad {
namespace {

// The sum of term(score, target), in f64: a well-fitted sample's loss is a small difference.
template <class Term>
double sum_over(ConstView scores, ConstView targets, const Term& term) {
    return std::transform_reduce(scores.begin(), scores.end(), targets.begin(), 0.0, std::plus(),
                                 term);
}

}  // namespace

void apply_output(Output output, ConstView scores, View out) {
    if (output == Output::softmax) {
        softmax(scores, out);
    } else {
        activate(output == Output::sigmoid ? Activation::sigmoid : Activation::identity, scores,
                 out);
    }
}

double loss_sum(Output output, ConstView scores, ConstView targets, View outputs) {
    if (output == Output::softmax) {
        return softmax(scores, outputs) -
               sum_over(scores, targets, [](double z, double y) { return y * z; });
    }
    apply_output(output, scores, outputs);
    if (output == Output::sigmoid) {
        return sum_softplus_excess(scores) + sum_over(scores, targets, [](double z, double y) {
                   return std::max(z, 0.0) - (y * z);
               });
    }
    return sum_over(scores, targets, [](double z, double y) { return (z - y) * (z - y); }) /
           static_cast<double>(scores.rows);
}

void output_error(Output output, ConstView outputs, ConstView targets, float scale, View error) {
    if (output == Output::linear) {
        scale *= 2 / static_cast<float>(outputs.rows);
    }
    std::transform(outputs.begin(), outputs.end(), targets.begin(), error.begin(),
                   [scale](float value, float target) { return scale * (value - target); });
}

std::int32_t predicted_class(std::span<const float> scores) {
    // Written as selections, since a branch here would be mispredicted for most samples.
    std::int32_t best = 0;
    float highest = scores[0];
    for (std::size_t row = 1; row < scores.size(); ++row) {
        best += static_cast<std::int32_t>(scores[row] > highest) *
                (static_cast<std::int32_t>(row) - best);
        highest = std::max(highest, scores[row]);
    }
    return best;
}

void add_to_tally(Tally& tally, double batch_loss, ConstView scores,
                  std::span<const std::int32_t> labels) {
    tally.loss_sum += batch_loss;
    tally.samples += scores.cols;
    for (std::size_t sample = 0; sample < labels.size(); ++sample) {
        tally.correct += predicted_class(scores.column(sample)) == labels[sample] ? 1 : 0;
    }
}

}  // namespace altgrad
