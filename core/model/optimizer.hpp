// Gradient descent with PyTorch's formulas and defaults, and its learning-rate schedules.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "compute/matrix.hpp"
#include "compute/update.hpp"

namespace altgrad {

enum class OptimizerKind { sgd, adam, adamw, rmsprop };
constexpr auto names_of(OptimizerKind /*unused*/) {
    return Names<4>{"sgd", "adam", "adamw", "rmsprop"};
}

struct OptimizerSettings {
    static OptimizerSettings defaults(OptimizerKind kind);

    OptimizerKind kind = OptimizerKind::adam;
    double lr = 1e-3;
    double weight_decay = 0;
    double momentum = 0;   // sgd, rmsprop
    double beta1 = 0.9;    // adam, adamw
    double beta2 = 0.999;  // adam, adamw; rmsprop's alpha
    double eps = 1e-8;     // adam, adamw, rmsprop
};

enum class ScheduleKind { constant, step, linear, cosine };
constexpr auto names_of(ScheduleKind /*unused*/) {
    return Names<4>{"constant", "step", "linear", "cosine"};
}

// The rate is constant within an epoch.
struct Schedule {
    // What multiplies the rate in `epoch` (from 0) of `epochs`.
    double multiplier(std::size_t epoch, std::size_t epochs) const;

    ScheduleKind kind = ScheduleKind::constant;
    std::vector<std::size_t> at;  // step: times `factor` after each of these epochs
    double factor = 0.1;
    std::size_t start = 0;  // linear, cosine: fall after this many epochs...
    double end = 0;         // ...towards this share of the rate
};

// A matrix that descends. Its moments are entries of `moments`, named after it and made on first
// use, so they are saved with the rest.
class Parameter {
public:
    Parameter(std::string name, Matrix& values, Tensors& moments)
        : name_(std::move(name)), values_(values), moments_(moments) {}

    void descend(const OptimizerSettings& settings, ConstView gradient);

    // The gradient is left right'.
    void descend(const OptimizerSettings& settings, ConstView left, ConstView right);

    const std::string& name() const { return name_; }
    Matrix& values() const { return values_; }

private:
    Update next_update(const OptimizerSettings& settings);
    Matrix& moment(Matrix*& cached, const char* suffix, std::size_t rows, std::size_t cols,
                   Dtype dtype);

    std::string name_;
    Matrix& values_;
    Tensors& moments_;
    Matrix* first_ = nullptr;
    Matrix* second_ = nullptr;
    Matrix* steps_ = nullptr;
};

}  // namespace altgrad
