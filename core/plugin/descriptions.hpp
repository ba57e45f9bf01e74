// The network and a batch, laid out as the C interface shows them.
#pragma once

#include <altgrad/plugin.h>

#include <vector>

#include "plugin/instance.hpp"

namespace altgrad {

// Both hold pointers to their own members, so neither can be copied.

class NetworkDescription {
public:
    // With shapes only: the owner of the numbers fills in each tensor's `storage`.
    NetworkDescription(const Architecture& architecture, const Problem& problem);
    NetworkDescription(const NetworkDescription&) = delete;

    const ag_network* get() const { return &network_; }
    ag_tensor& weights(std::size_t layer) { return parts_[layer].weights; }
    ag_tensor& bias(std::size_t layer) { return parts_[layer].bias; }

private:
    struct Part {
        ag_tensor weights;
        ag_tensor bias;
        ag_layer layer;
    };

    std::vector<Part> parts_;
    std::vector<const ag_layer*> layers_;
    ag_network network_;
};

class BatchDescription {
public:
    explicit BatchDescription(std::size_t layers)
        : tensors_(2 * layers + 1), pointers_(tensors_.size()) {}
    BatchDescription(const BatchDescription&) = delete;

    // Valid until the next call.
    const ag_batch* describe(const Batch& batch, std::uint64_t step, const ag_optimizer* optimizer);

private:
    std::vector<ag_tensor> tensors_;  // the activations, then the errors
    std::vector<const ag_tensor*> pointers_;
    ag_tensor targets_{};
    ag_batch batch_{};
};

}  // namespace altgrad
