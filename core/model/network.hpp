// A dense network: its shape, its numbers and its forward pass.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/names.hpp"
#include "compute/elementwise.hpp"
#include "compute/matrix.hpp"

namespace altgrad {

// With cross-entropy, binary cross-entropy and mean squared error.
enum class Output { softmax, sigmoid, linear };
constexpr auto names_of(Output /*unused*/) {
    return Names<3>{"softmax", "sigmoid", "linear"};
}

struct Architecture {
    std::vector<std::size_t> widths;  // inputs, each hidden layer, outputs
    Activation activation = Activation::tanh;
    Output output = Output::softmax;
    bool bias = true;
    std::array<float, 2> targets{0, 1};  // a class's target in other samples, and in its own

    std::size_t layer_count() const { return widths.size() - 1; }
    std::size_t inputs() const { return widths.front(); }
    std::size_t outputs() const { return widths.back(); }

    bool operator==(const Architecture&) const = default;
};

struct Layer {
    Matrix weights;  // outputs x inputs
    Matrix bias;     // outputs x 1; 0 x 0 without biases
};

struct Network {
    Network() = default;
    explicit Network(Architecture shape);  // of zeros

    // One layer's output: f(Z) of a hidden layer, Z itself of the last.
    void forward(std::size_t layer, ConstView input, View out) const;

    Architecture architecture;
    std::vector<Layer> layers;
};

}  // namespace altgrad
