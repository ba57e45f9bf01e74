#include "model/network.hpp"

#include <utility>

#include "compute/product.hpp"

namespace altgrad {

Network::Network(Architecture shape) : architecture(std::move(shape)) {
    for (std::size_t layer = 0; layer < architecture.layer_count(); ++layer) {
        const std::size_t outputs = architecture.widths[layer + 1];
        layers.push_back({Matrix(outputs, architecture.widths[layer]),
                          architecture.bias ? Matrix(outputs, 1) : Matrix()});
    }
}

void Network::forward(std::size_t layer, ConstView input, View out) const {
    const bool is_hidden = layer + 1 < layers.size();
    multiply({layers[layer].weights, input,
              Store{.out = Panels::dense(out),
                    .bias = architecture.bias ? layers[layer].bias.packed().data : nullptr,
                    .activation = is_hidden ? architecture.activation : Activation::identity}});
}

}  // namespace altgrad
