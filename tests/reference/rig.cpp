#include "reference/rig.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/log.hpp"

namespace altgrad::reference {
namespace {

View view_of(arma::fmat& matrix) {
    return {matrix.memptr(), matrix.n_rows, matrix.n_cols};
}

Scaling no_scaling(std::size_t count) {
    return {std::vector<float>(count, 0), std::vector<float>(count, 1)};
}

// The host's table of services, with `random` passing by a rig.
struct Tap : ag_host {
    const ag_host* real;
    Rig* rig;
};

ag_status tapped_random(const ag_host* host, const char* name, std::uint64_t draw,
                        std::uint32_t distribution, float a, float b, const ag_tensor* out) {
    const Tap& tap = *static_cast<const Tap*>(host);
    const ag_status status = tap.real->random(tap.real, name, draw, distribution, a, b, out);
    const View numbers{static_cast<float*>(out->data), out->rows, out->cols};
    if (tap.rig->rig_draw) {
        tap.rig->rig_draw(name, numbers);
    }
    tap.rig->draws[name].push_back(in_f64(numbers));
    return status;
}

}  // namespace

const Catalog& catalog() {
    static const NotesOnce advice;
    static const Catalog loaded = load_catalog({ALTGRAD_PLUGIN_DIR});
    return loaded;
}

arma::mat in_f64(ConstView view) {
    return arma::conv_to<arma::mat>::from(arma::fmat(view.data, view.rows, view.cols));
}

void assign(Matrix& matrix, const arma::mat& values) {
    REQUIRE(arma::size(values) == arma::size(matrix.rows(), matrix.cols()));
    std::ranges::transform(values, matrix.edit().data,
                           [](double value) { return static_cast<float>(value); });
}

double relative_error(const arma::mat& actual, const arma::mat& expected) {
    const double size = arma::norm(expected, "fro");
    return arma::norm(actual - expected, "fro") / (size > 0 ? size : 1);
}

Rig::Rig(const std::string& trainer, const Setup& setup, const OptionValues& options)
    : inputs(setup.widths.front(), setup.samples), setup_(setup) {
    REQUIRE(catalog().find(trainer) != nullptr);
    trainer_ = *catalog().find(trainer);
    stage.trainer = &trainer_;
    stage.options = options;
    stage.batch = setup.batch;
    stage.shuffle = false;
    stage.optimizer = OptimizerSettings::defaults(OptimizerKind::sgd);
    stage.optimizer.lr = 0.1;

    const Stream stream = Stream(setup.seed).keyed("rig");
    const float off = setup.output == Output::linear ? -1 : 0;
    state.network = Network({setup.widths, setup.activation, setup.output, setup.bias, {off, 1}});
    for (std::size_t index = 0; index < layers(); ++index) {
        Layer& layer = state.network.layers[index];
        const auto size = static_cast<float>(std::max(layer.weights.rows(), layer.weights.cols()));
        stream.keyed("weights").keyed(index).normal(layer.weights.edit(), 0, 1 / std::sqrt(size));
        stream.keyed("bias").keyed(index).normal(layer.bias.edit(), 0, 0.1F);
    }

    // Each class is a cloud around a centre of its own.
    const std::size_t classes = setup.widths.back();
    arma::fmat centres(inputs.n_rows, classes);
    values_.set_size(classes, setup.samples);
    stream.keyed("centres").normal(view_of(centres), 0, 0.7F);
    stream.keyed("inputs").normal(view_of(inputs), 0, 0.7F);
    stream.keyed("values").normal(view_of(values_), 0, 1);
    for (std::size_t sample = 0; sample < setup.samples; ++sample) {
        labels.push_back(static_cast<std::int32_t>(sample % classes));
        inputs.col(sample) += centres.col(sample % classes);
    }
}

void Rig::make_samples() {
    const std::size_t outputs = setup_.widths.back();
    auto schema = std::make_shared<Schema>();
    schema->task = setup_.task;
    schema->input_scaling = no_scaling(inputs.n_rows);
    schema->outputs.resize(outputs);
    Records records;
    records.floats = view_of(inputs);
    if (setup_.task == Task::classification) {
        records.labels = labels;
    } else {
        records.targets = view_of(values_);
        schema->target_scaling = no_scaling(outputs);
    }
    std::vector<std::uint32_t> rows(setup_.samples);
    std::iota(rows.begin(), rows.end(), 0);
    samples_ = Samples(records, rows, schema);
}

// `create` is a C function with no room for a context, so it finds its rig in a static.
void Rig::tap_draws() {
    static std::map<Rig*, Tap> taps;
    static Rig* creating = nullptr;
    creating = this;
    trainer_.calls.create = [](const ag_host* host, const ag_network* network,
                               const ag_value* options, void** self) {
        Tap& tap = taps[creating] = {*host, host, creating};
        tap.random = tapped_random;
        return catalog().find(creating->trainer_.id)->calls.create(&tap, network, options, self);
    };
}

Learner& Rig::learner() {
    if (!learner_) {
        make_samples();
        tap_draws();
        Listener listener;
        listener.gradient = [this](std::size_t layer, ConstView left, ConstView right) {
            layer_inputs[layer] = in_f64(right);
            gradients[layer] = in_f64(left) * layer_inputs[layer].t();
        };
        learner_.emplace(stage, setup_.seed, samples_, state, listener);
    }
    return *learner_;
}

void Rig::train(std::size_t steps) {
    Learner& started = learner();
    for (std::size_t step = 0; step < steps; ++step) {
        draws.clear();
        started.train_batch();
    }
}

void Rig::solve() {
    for (std::uint64_t passes = 1; state.step < passes;) {
        passes = learner().solve_pass();
    }
}

std::string Rig::refusal() const {
    try {
        check_trainable(trainer_, stage.options, state.network.architecture,
                        {setup_.task, setup_.samples});
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

arma::mat Rig::weights(std::size_t layer) const {
    return in_f64(state.network.layers.at(layer).weights.values());
}

arma::mat Rig::bias(std::size_t layer) const {
    return setup_.bias ? in_f64(state.network.layers.at(layer).bias.values())
                       : arma::mat(setup_.widths[layer + 1], 1);
}

arma::mat Rig::tensor(const std::string& name) const {
    return in_f64(state.trainer.at(name).values());
}

arma::mat Rig::targets() const {
    if (setup_.task == Task::regression) {
        return arma::conv_to<arma::mat>::from(values_);
    }
    const auto [off, on] = state.network.architecture.targets;
    arma::mat coded(setup_.widths.back(), labels.size(), arma::fill::value(off));
    for (std::size_t sample = 0; sample < labels.size(); ++sample) {
        coded(labels[sample], sample) = on;
    }
    return coded;
}

arma::vec Rig::everything() const {
    arma::vec all;
    for (std::size_t layer = 0; layer < layers(); ++layer) {
        all = arma::join_cols(all, weights(layer).as_col(), bias(layer));
    }
    for (const auto& entry : state.trainer) {
        all = arma::join_cols(all, tensor(entry.first).as_col());
    }
    return all;
}

}  // namespace altgrad::reference
