#include "plugin/descriptions.hpp"

#include "plugin/abi.hpp"

namespace altgrad {

NetworkDescription::NetworkDescription(const Architecture& architecture, const Problem& problem)
    : parts_(architecture.layer_count()) {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        Part& part = parts_[index];
        const std::size_t inputs = architecture.widths[index];
        const std::size_t outputs = architecture.widths[index + 1];
        const bool is_last = index + 1 == parts_.size();
        part.weights = to_abi(ConstView{nullptr, outputs, inputs});
        part.bias = to_abi(ConstView{nullptr, outputs, 1});
        part.layer = {
            .struct_size = sizeof(ag_layer),
            .kind = AG_LAYER_DENSE,
            .inputs = inputs,
            .outputs = outputs,
            .weights = &part.weights,
            .bias = architecture.bias ? &part.bias : nullptr,
            .activation = is_last ? to_abi(architecture.output) : to_abi(architecture.activation)};
        layers_.push_back(&part.layer);
    }
    network_ = {.struct_size = sizeof(ag_network),
                .layer_count = static_cast<std::uint32_t>(layers_.size()),
                .layers = layers_.data(),
                .samples = problem.samples,
                .task = problem.task == Task::regression ? AG_REGRESSION : AG_CLASSIFICATION,
                .activation = to_abi(architecture.activation),
                .target_off = architecture.targets[0],
                .target_on = architecture.targets[1]};
}

const ag_batch* BatchDescription::describe(const Batch& batch, std::uint64_t step,
                                           const ag_optimizer* optimizer) {
    std::size_t index = 0;
    for (const auto* views : {&batch.activations, &batch.errors}) {
        for (const ConstView view : *views) {
            tensors_[index] = to_abi(view);
            pointers_[index] = view.data != nullptr ? &tensors_[index] : nullptr;
            ++index;
        }
    }
    targets_ = to_abi(batch.targets);
    batch_ = {.struct_size = sizeof(ag_batch),
              .scale = batch.scale,
              .samples = batch.targets.cols,
              .step = step,
              .epoch = batch.epoch,
              .targets = &targets_,
              .labels = batch.labels.empty() ? nullptr : batch.labels.data(),
              .activations = pointers_.data(),
              .errors = pointers_.data() + batch.activations.size(),
              .optimizer = optimizer};
    return &batch_;
}

}  // namespace altgrad
