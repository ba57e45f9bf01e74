// A network, its losses and its optimizers in double precision, written from their definitions
// with no thought for speed. Samples are columns.
#pragma once

#include <armadillo>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reference/rig.hpp"

namespace altgrad::reference {

using arma::mat;

mat softmax_of(const mat& z);

// Layer l has input a[l], and z[l] gives a[l + 1]. The last of `a` is the last Z itself.
struct Pass {
    std::vector<mat> a;
    std::vector<mat> z;
};

struct PlainBatch {
    mat x;
    mat y;
    double r;
    std::size_t epoch;
    std::map<std::string, std::vector<mat>> draws;  // those that the real trainer made
};

// Starts as a copy of a rig's numbers.
class Plain {
public:
    explicit Plain(const Rig& rig);

    std::size_t last() const { return w.size() - 1; }

    mat f(const mat& z) const;
    mat slope(const mat& z) const;
    mat z_of(std::size_t layer, const mat& input) const;
    Pass forward(const mat& x, const std::vector<mat>& masks = {}) const;

    double loss(const mat& z, const mat& y) const;   // summed over the samples
    mat residual(const mat& z, const mat& y) const;  // outputs - y
    mat output_error(const mat& z, const PlainBatch& batch) const;

    // These take effect at apply(), so that a whole step sees the numbers from before it.
    void learn(std::size_t layer, const mat& error, const mat& input, double rate = 1);
    void descend(mat& values, const mat& gradient, const OptimizerSettings& settings);
    void apply();

    Architecture architecture;
    OptimizerSettings optimizer;  // at the current epoch's rate
    std::vector<mat> w;
    std::vector<mat> b;
    std::map<std::string, mat> state;

private:
    struct Moments {
        mat first;
        mat second;
        double steps = 0;
    };

    std::map<const mat*, Moments> moments_;
    std::vector<std::pair<mat*, mat>> pending_;
};

// The gradient of `loss` in each element of `values`, by central differences.
mat finite_differences(mat& values, const std::function<double()>& loss);

using Rule = std::function<void(Plain&, const PlainBatch&)>;

// The rule whose error at hidden layer l is signal(l, D of the layer above, E) * f'. Returns the
// Ds.
using Signal = std::function<mat(std::size_t layer, const mat& above, const mat& output_error)>;
std::vector<mat> learn_by_signal(Plain& plain, const PlainBatch& batch, const Signal& signal,
                                 const std::vector<double>& rates = {});

void backpropagate(Plain& plain, const PlainBatch& batch);

// Takes seven steps, into a third epoch, with both, and checks that every tensor moved alike.
// `rates` has each epoch's share of the learning rate.
void check_steps(Rig& rig, const Rule& rule, const std::vector<double>& rates = {});

// The shapes that every gradient rule must cope with, under this activation.
std::vector<Setup> awkward_setups(Activation activation = Activation::tanh);

}  // namespace altgrad::reference
