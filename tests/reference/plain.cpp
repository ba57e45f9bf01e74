#include "reference/plain.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

namespace altgrad::reference {
namespace {

mat sigmoid_of(const mat& z) {
    return 1 / (1 + arma::exp(-z));
}

// A product of f32 numbers is good to about 1e-6 and a few steps compound that; storing a weight
// costs 6e-8 of its own size at each step, however little it moves.
void check_moved_alike(const mat& start, const mat& actual, const mat& expected) {
    const double moved = arma::norm(expected - start, "fro");
    CHECK(arma::norm(actual - expected, "fro") <=
          (2e-4 * moved) + (3e-7 * arma::norm(start, "fro")));
}

}  // namespace

mat softmax_of(const mat& z) {
    mat powers = arma::exp(z);
    return powers.each_row() / arma::sum(powers, 0);
}

Plain::Plain(const Rig& rig)
    : architecture(rig.state.network.architecture), optimizer(rig.stage.optimizer) {
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        w.push_back(rig.weights(layer));
        b.push_back(rig.bias(layer));
    }
    for (const auto& entry : rig.state.trainer) {
        state[entry.first] = rig.tensor(entry.first);
    }
}

mat Plain::f(const mat& z) const {
    switch (architecture.activation) {
        case Activation::tanh:
            return arma::tanh(z);
        case Activation::sigmoid:
            return sigmoid_of(z);
        default:
            return z % slope(z);
    }
}

mat Plain::slope(const mat& z) const {
    mat positive = arma::conv_to<mat>::from(z > 0);
    switch (architecture.activation) {
        case Activation::tanh:
            return 1 / arma::square(arma::cosh(z));
        case Activation::sigmoid:
            return sigmoid_of(z) % sigmoid_of(-z);
        case Activation::relu:
            return positive;
        case Activation::leaky_relu:
            return 0.01 + 0.99 * positive;
        default:
            return arma::ones(arma::size(z));
    }
}

mat Plain::z_of(std::size_t layer, const mat& input) const {
    return (w[layer] * input) + arma::repmat(b[layer], 1, input.n_cols);
}

Pass Plain::forward(const mat& x, const std::vector<mat>& masks) const {
    Pass pass{{x}, {}};
    for (std::size_t layer = 0; layer <= last(); ++layer) {
        pass.z.push_back(z_of(layer, pass.a.back()));
        pass.a.push_back(layer == last() ? pass.z.back() : f(pass.z.back()));
        if (layer < masks.size()) {
            pass.a.back() %= masks[layer];
        }
    }
    return pass;
}

double Plain::loss(const mat& z, const mat& y) const {
    switch (architecture.output) {
        case Output::softmax:
            return -arma::accu(y % arma::log(softmax_of(z)));
        case Output::sigmoid:
            return -arma::accu(y % arma::log(sigmoid_of(z)) + (1 - y) % arma::log(sigmoid_of(-z)));
        default:
            return arma::accu(arma::square(z - y)) / static_cast<double>(z.n_rows);
    }
}

mat Plain::residual(const mat& z, const mat& y) const {
    switch (architecture.output) {
        case Output::softmax:
            return softmax_of(z) - y;
        case Output::sigmoid:
            return sigmoid_of(z) - y;
        default:
            return z - y;
    }
}

mat Plain::output_error(const mat& z, const PlainBatch& batch) const {
    const bool squared = architecture.output == Output::linear;
    return batch.r * (squared ? 2 / static_cast<double>(z.n_rows) : 1) * residual(z, batch.y);
}

void Plain::learn(std::size_t layer, const mat& error, const mat& input, double rate) {
    OptimizerSettings settings = optimizer;
    settings.lr *= rate;
    descend(w[layer], error * input.t(), settings);
    if (architecture.bias) {
        descend(b[layer], arma::sum(error, 1), settings);
    }
}

// The algorithms in PyTorch's documentation of torch.optim.
void Plain::descend(mat& values, const mat& gradient, const OptimizerSettings& settings) {
    const mat zeros(arma::size(values));
    Moments& kept = moments_.try_emplace(&values, Moments{zeros, zeros}).first->second;
    const mat decay = settings.weight_decay * values;
    const bool decoupled = settings.kind == OptimizerKind::adamw;
    const mat g = decoupled ? gradient : mat(gradient + decay);
    kept.second = settings.beta2 * kept.second + (1 - settings.beta2) * arma::square(g);
    ++kept.steps;
    mat direction;
    if (settings.kind == OptimizerKind::sgd) {
        direction = kept.first = settings.momentum * kept.first + g;
    } else if (settings.kind == OptimizerKind::rmsprop) {
        direction = kept.first =
            settings.momentum * kept.first + g / (arma::sqrt(kept.second) + settings.eps);
    } else {
        kept.first = settings.beta1 * kept.first + (1 - settings.beta1) * g;
        const mat mean = kept.first / (1 - std::pow(settings.beta1, kept.steps));
        const mat variance = kept.second / (1 - std::pow(settings.beta2, kept.steps));
        direction = mean / (arma::sqrt(variance) + settings.eps) + (decoupled ? decay : zeros);
    }
    pending_.emplace_back(&values, values - settings.lr * direction);
}

void Plain::apply() {
    for (auto& [values, next] : pending_) {
        *values = next;
    }
    pending_.clear();
}

mat finite_differences(mat& values, const std::function<double()>& loss) {
    constexpr double step = 1e-6;
    mat gradient(arma::size(values));
    for (arma::uword index = 0; index < values.n_elem; ++index) {
        const double centre = values[index];
        values[index] = centre + step;
        const double above = loss();
        values[index] = centre - step;
        gradient[index] = (above - loss()) / (2 * step);
        values[index] = centre;
    }
    return gradient;
}

std::vector<mat> learn_by_signal(Plain& plain, const PlainBatch& batch, const Signal& signal,
                                 const std::vector<double>& rates) {
    const Pass pass = plain.forward(batch.x);
    std::vector<mat> errors(plain.w.size());
    errors.back() = plain.output_error(pass.z.back(), batch);
    for (std::size_t layer = plain.last(); layer-- > 0;) {
        errors[layer] =
            signal(layer, errors[layer + 1], errors.back()) % plain.slope(pass.z[layer]);
    }
    for (std::size_t layer = 0; layer <= plain.last(); ++layer) {
        plain.learn(layer, errors[layer], pass.a[layer], rates.empty() ? 1 : rates[layer]);
    }
    return errors;
}

void backpropagate(Plain& plain, const PlainBatch& batch) {
    learn_by_signal(plain, batch, [&](std::size_t layer, const mat& above, const mat&) -> mat {
        return plain.w[layer + 1].t() * above;
    });
}

void check_steps(Rig& rig, const Rule& rule, const std::vector<double>& rates) {
    const std::size_t batches = rig.learner().steps_per_epoch();
    const Plain start(rig);
    Plain plain(rig);
    const mat inputs = arma::conv_to<mat>::from(rig.inputs);
    for (std::size_t step = 0; step < 7; ++step) {
        rig.train(1);
        const std::size_t epoch = step / batches;
        const std::size_t first = step % batches * rig.stage.batch;
        const std::size_t count = std::min<std::size_t>(rig.stage.batch, inputs.n_cols - first);
        const double r = rig.stage.reduction == Reduction::sum ? 1 : 1 / static_cast<double>(count);
        plain.optimizer.lr = rig.stage.optimizer.lr * (rates.empty() ? 1 : rates.at(epoch));
        rule(plain, {inputs.cols(first, first + count - 1),
                     rig.targets().cols(first, first + count - 1), r, epoch, rig.draws});
        plain.apply();
    }
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        CAPTURE(rig.stage.trainer->id, plain.architecture.widths, layer);
        check_moved_alike(start.w[layer], rig.weights(layer), plain.w[layer]);
        check_moved_alike(start.b[layer], rig.bias(layer), plain.b[layer]);
    }
    for (const auto& [name, values] : plain.state) {
        CAPTURE(rig.stage.trainer->id, plain.architecture.widths, name);
        check_moved_alike(start.state.at(name), rig.tensor(name), values);
    }
}

std::vector<Setup> awkward_setups(Activation activation) {
    std::vector<Setup> setups{
        {},
        {.widths = {3, 17, 1, 6, 2}, .output = Output::sigmoid, .batch = 1},
        {.widths = {9, 4}},
        {.widths = {50, 97, 3},
         .output = Output::linear,
         .bias = false,
         .samples = 70,
         .batch = 31},
        {.widths = {4, 9, 8, 2}, .output = Output::linear, .task = Task::regression},
    };
    for (Setup& setup : setups) {
        setup.activation = activation;
    }
    return setups;
}

}  // namespace altgrad::reference
