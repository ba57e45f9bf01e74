#include "run/forward_pass.hpp"

#include <algorithm>
#include <numeric>

namespace altgrad {

ForwardPass::ForwardPass(const Network& network)
    : network_(network),
      batch_{.activations = std::vector<ConstView>(network.layers.size() + 1),
             .errors = std::vector<ConstView>(network.layers.size())},
      outputs_(network.layers.size()),
      dropped_(network.layers.size()) {}

void ForwardPass::gather(const Samples& samples, std::span<const std::uint32_t> picks) {
    const Architecture& architecture = network_.architecture;
    const View inputs = inputs_.shaped(architecture.inputs(), picks.size());
    const View targets = targets_.shaped(architecture.outputs(), picks.size());
    labels_.resize(samples.schema().task == Task::classification ? picks.size() : 0);
    samples.gather_inputs(picks, inputs);
    samples.gather_targets(picks, architecture.targets, targets, labels_);
    start(inputs);
    batch_.targets = targets;
    batch_.labels = labels_;
}

void ForwardPass::gather(const Samples& samples, std::size_t first, std::size_t count) {
    picks_.resize(count);
    std::iota(picks_.begin(), picks_.end(), first);
    gather(samples, picks_);
}

void ForwardPass::start(ConstView inputs) {
    std::ranges::fill(batch_.activations, ConstView{});
    std::ranges::fill(batch_.errors, ConstView{});
    batch_.activations[0] = inputs;
    has_dropout_ = false;
}

View ForwardPass::output_of(std::size_t layer) {
    return outputs_[layer].shaped(network_.architecture.widths[layer + 1],
                                  batch_.activations[0].cols);
}

ConstView ForwardPass::run_layer(std::size_t layer) {
    const View out = output_of(layer);
    network_.forward(layer, batch_.activations[layer], out);
    return batch_.activations[layer + 1] = out;
}

ConstView ForwardPass::run(std::size_t layers) {
    for (std::size_t layer = 0; layer < layers; ++layer) {
        run_layer(layer);
    }
    return batch_.activations[layers];
}

ConstView ForwardPass::run_with_dropout(float share, const Stream& stream) {
    const std::size_t last = network_.layers.size() - 1;
    for (std::size_t layer = 0; layer < last; ++layer) {
        const ConstView whole = run_layer(layer);
        const View mask = dropped_[layer].mask.shaped(whole.rows, whole.cols);
        const View kept = dropped_[layer].output.shaped(whole.rows, whole.cols);
        stream.keyed(layer).dropout_mask(mask, share);
        multiply_elements(whole, mask, kept);
        batch_.activations[layer + 1] = kept;
    }
    has_dropout_ = true;
    return run_layer(last);
}

void ForwardPass::carry_back(std::size_t layer, View error) const {
    const auto like_error = [&](const Buffer& buffer) {
        return ConstView{buffer.floats(), error.rows, error.cols};
    };
    if (has_dropout_) {
        multiply_elements(error, like_error(dropped_[layer].mask), error);
    }
    scale_by_derivative(network_.architecture.activation, like_error(outputs_[layer]), error);
}

}  // namespace altgrad
