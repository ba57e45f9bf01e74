// What the rules of this family share.
#pragma once

#include <altgrad/plugin.hpp>

// e = outputs - Y at the last layer's Z, without the factors of the loss's own gradient.
// `error` may be `scores`.
inline void output_residual(const ag::Host& host, const ag::Network& net, const ag::Batch& batch,
                            const arma::fmat& scores, arma::fmat& error) {
    host.activate(error, scores, net.last().activation);
    error -= batch.targets();
}

// A layer's input, where each hidden layer's output is the member `output` of its entry.
template <class Layers>
const arma::fmat& input_of(const ag::Layer& layer, const arma::fmat& inputs, const Layers& layers) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the inputs last the whole step
    return layer.index == 0 ? inputs : layers[layer.index - 1].output;
}
