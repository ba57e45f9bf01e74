// The one matrix product. What follows it (a bias, an activation, an optimizer's step) is done to
// each piece of the result while that is still in cache.
#pragma once

#include <variant>

#include "compute/elementwise.hpp"
#include "compute/matrix.hpp"
#include "compute/update.hpp"

namespace altgrad {

struct Operand {
    Operand(ConstView dense) : source(ConstPanels::dense(dense)) {}
    Operand(View dense) : Operand(ConstView(dense)) {}
    Operand(const Matrix& matrix) : source(matrix.packed()) {}  // only ever the left one

    Operand t() const {
        Operand other = *this;
        other.transposed = !transposed;
        return other;
    }

    std::size_t rows() const { return transposed ? source.cols : source.rows; }
    std::size_t cols() const { return transposed ? source.rows : source.cols; }

    ConstPanels source;
    bool transposed = false;
};

// out = f(alpha * product + beta * out + bias). With beta = 0, out is not read.
struct Store {
    Panels out;
    float alpha = 1;
    float beta = 0;
    const float* bias = nullptr;
    Activation activation = Activation::identity;
};

// out = alpha * product + beta * out, in f64.
struct StoreWide {
    BasicView<double> out;
    double alpha = 1;
    double beta = 0;
};

// With an Update, the product is the gradient.
using Outcome = std::variant<Store, StoreWide, Update>;

struct Product {
    Operand a;
    Operand b;
    Outcome outcome;
    bool lower = false;  // only the lower triangle is wanted; the rest becomes unspecified
};

// The shapes fit, and none is empty. Only the first product of a shape allocates.
void multiply(const Product& product);

}  // namespace altgrad
