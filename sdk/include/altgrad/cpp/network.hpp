// What a trainer is shown: the network, and a batch of samples.
#pragma once

#include <altgrad/cpp/tensor.hpp>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace ag {

// Z = weights * input + bias, then the activation.
struct Layer {
    std::uint32_t index;  // from 0
    std::uint64_t inputs;
    std::uint64_t width;
    ag_activation activation;
    Tensor weights;  // width x inputs
    Tensor bias;     // width x 1; false without biases
};

// Lives as long as the trainer, which may keep a reference to it.
class Network {
public:
    Network(const ag_host* host, const ag_network& network) : network_(network) {
        for (std::uint32_t index = 0; index < network.layer_count; ++index) {
            const ag_layer& layer = *network.layers[index];
            layers_.push_back({index, layer.inputs, layer.outputs, layer.activation,
                               Tensor(host, layer.weights), Tensor(host, layer.bias)});
        }
    }

    std::span<const Layer> layers() const { return layers_; }
    std::span<const Layer> hidden() const { return layers().first(layers_.size() - 1); }
    const Layer& layer(std::size_t index) const {
        if (index >= layers_.size()) {
            throw std::out_of_range("there is no layer " + std::to_string(index) +
                                    ": the last is " + std::to_string(last().index));
        }
        return layers_[index];
    }
    const Layer& after(const Layer& earlier) const { return layer(earlier.index + 1); }
    const Layer& last() const { return layers_.back(); }

    std::uint64_t inputs() const { return layers_.front().inputs; }
    std::uint64_t outputs() const { return last().width; }
    std::uint64_t samples() const { return network_.samples; }
    bool classifies() const { return network_.task == AG_CLASSIFICATION; }
    ag_activation activation() const { return network_.activation; }
    float target_off() const { return network_.target_off; }
    float target_on() const { return network_.target_on; }

private:
    const ag_network& network_;
    std::vector<Layer> layers_;
};

// Samples, one a column, valid during one call. plugin.h says which matrices each level gets.
class Batch {
public:
    explicit Batch(std::size_t layers) : activations_(layers + 1), errors_(layers) {}

    const Batch& show(const ag_batch& batch) {
        batch_ = &batch;
        return *this;
    }

    std::uint64_t samples() const { return batch_->samples; }
    std::uint64_t step() const { return batch_->step; }
    std::uint64_t epoch() const { return batch_->epoch; }

    // r: 1 / samples under reduction = "mean", else 1.
    float scale() const { return batch_->scale; }

    // The stage's, at this step's scheduled rate.
    ag_optimizer optimizer() const {
        ag_optimizer copy = *present(batch_->optimizer, "an optimizer");
        copy.struct_size = sizeof(ag_optimizer);  // a later host's may be larger
        return copy;
    }

    const arma::fmat& targets() const { return targets_.over(*batch_->targets); }
    std::span<const std::int32_t> labels() const {
        return {present(batch_->labels, "class labels"), samples()};
    }

    const arma::fmat& inputs() const { return activation(0); }
    const arma::fmat& input(const Layer& layer) const { return activation(layer.index); }
    const arma::fmat& output(const Layer& layer) const { return activation(layer.index + 1); }

    // D: the error at a layer's Z, with f' and r in it. The last layer's is E.
    const arma::fmat& error(const Layer& layer) const { return error_at(layer.index); }
    const arma::fmat& output_error() const { return error_at(errors_.size() - 1); }

private:
    template <class T>
    static const T* present(const T* pointer, const char* what) {
        if (pointer == nullptr) {
            throw std::logic_error(std::string("the batch does not hold ") + what + " here");
        }
        return pointer;
    }

    const arma::fmat& activation(std::size_t index) const {
        return activations_.at(index).over(*present(batch_->activations[index], "that activation"));
    }

    const arma::fmat& error_at(std::size_t index) const {
        return errors_.at(index).over(*present(batch_->errors[index], "that layer's error"));
    }

    const ag_batch* batch_ = nullptr;
    mutable detail::View<float> targets_;
    mutable std::vector<detail::View<float>> activations_;
    mutable std::vector<detail::View<float>> errors_;
};

}  // namespace ag
