// PEPITA, predictive coding, target propagation and Forward-Forward against their definitions.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "reference/plain.hpp"
#include "run/scorer.hpp"
#include "support/kernels.hpp"

using namespace altgrad;
using namespace altgrad::reference;
using Catch::Matchers::ContainsSubstring;

namespace {

// At dropout = 0.25.
void pepita(Plain& plain, const PlainBatch& batch) {
    std::vector<mat> masks(plain.last());
    for (std::size_t l = 0; l < plain.last(); ++l) {
        masks[l] = arma::conv_to<mat>::from(batch.draws.at("dropout").at(l) >= 0.25) / 0.75;
    }
    const Pass first = plain.forward(batch.x, masks);
    const mat e = plain.residual(first.z.back(), batch.y);
    const Pass second = plain.forward(batch.x + plain.state.at("projection") * e, masks);
    for (std::size_t l = 0; l < plain.last(); ++l) {
        plain.learn(l, batch.r * (first.a[l + 1] - second.a[l + 1]), second.a[l]);
    }
    plain.learn(plain.last(), batch.r * plain.residual(second.z.back(), batch.y),
                second.a[plain.last()]);
}

// At steps = 5.
void pc(Plain& plain, const PlainBatch& batch) {
    std::vector<mat> v = plain.forward(batch.x).z;
    std::vector<mat> d(v.size());
    const auto input = [&](std::size_t l) { return l == 0 ? batch.x : plain.f(v[l - 1]); };
    const auto find_errors = [&] {
        for (std::size_t l = 0; l <= plain.last(); ++l) {
            const mat u = plain.z_of(l, input(l));
            d[l] = l == plain.last() ? plain.residual(u, batch.y) : mat(u - v[l]);
        }
    };
    for (int step = 0; step < 5; ++step) {
        find_errors();
        for (std::size_t l = 0; l < plain.last(); ++l) {
            v[l] += 0.1 * (d[l] - (plain.w[l + 1].t() * d[l + 1]) % plain.slope(v[l]));
        }
    }
    find_errors();
    for (std::size_t l = 0; l <= plain.last(); ++l) {
        plain.learn(l, batch.r * d[l], input(l));
    }
}

// The literal form, which subtracts targets from outputs.
void dtp(Plain& plain, const PlainBatch& batch) {
    const Pass pass = plain.forward(batch.x);
    mat target = pass.z.back() - 0.0017 * plain.residual(pass.z.back(), batch.y);
    for (std::size_t l = plain.last();; --l) {
        const mat gap = 2 * batch.r * (pass.a[l + 1] - target);
        plain.learn(l, l == plain.last() ? gap : mat(gap % plain.slope(pass.z[l])), pass.a[l]);
        if (l == 0) {
            return;
        }
        mat& q = plain.state.at("feedback." + std::to_string(l - 1));
        mat& c = plain.state.at("feedback_bias." + std::to_string(l - 1));
        const auto g = [&](const mat& h) -> mat {
            return arma::tanh(q * h + arma::repmat(c, 1, h.n_cols));
        };
        target = pass.a[l] + g(target) - g(pass.a[l + 1]);

        const mat h = pass.a[l] + batch.draws.at("noise").at(plain.last() - l);
        const mat up = l == plain.last() ? plain.z_of(l, h) : plain.f(plain.z_of(l, h));
        const mat error = 2 * (g(up) - h) % (1 - arma::square(g(up))) /
                          (0.084 * 0.084 * static_cast<double>(h.n_elem));
        const OptimizerSettings adam{.lr = 2e-3, .eps = 7.5e-6};
        plain.descend(q, error * up.t(), adam);
        plain.descend(c, arma::sum(error, 1), adam);
    }
}

mat normalized(const mat& a) {
    return a.each_row() / (arma::sqrt(arma::mean(arma::square(a), 0)) + 1e-8);
}

// Forward-Forward's pass: a[l] is layer l's normalized input, and z[l] its activity.
Pass labelled_pass(const Plain& plain, const mat& x, const mat& labels) {
    const bool appends = plain.state.contains("label");
    mat input = appends ? mat(arma::join_cols(x, labels)) : x;
    if (!appends) {
        input.head_rows(labels.n_rows) = labels;
    }
    Pass pass{{normalized(input)}, {}};
    for (std::size_t l = 0; l < plain.last(); ++l) {
        mat z = plain.z_of(l, pass.a[l].head_rows(plain.w[l].n_cols));
        if (l == 0 && appends) {
            z += plain.state.at("label") * pass.a[0].tail_rows(labels.n_rows);
        }
        pass.z.push_back(plain.f(z));
        pass.a.push_back(normalized(pass.z[l]));
    }
    return pass;
}

// Right labels, then wrong ones.
Pass contrasting_pass(const Plain& plain, const mat& x, const mat& y, const mat& draws) {
    mat wrong(arma::size(y));
    for (arma::uword n = 0; n < y.n_cols; ++n) {
        wrong((y.col(n).index_max() + 1 + static_cast<arma::uword>(draws[n])) % y.n_rows, n) = 1;
    }
    return labelled_pass(plain, arma::join_rows(x, x), arma::join_rows(y, wrong));
}

arma::rowvec belief(const mat& activity) {
    const auto width = static_cast<double>(activity.n_rows);
    return 1 / (1 + arma::exp(width - arma::sum(arma::square(activity), 0)));
}

mat readout_features(const Plain& plain, const mat& x) {
    const arma::uword classes = plain.w.back().n_rows;
    const Pass pass = labelled_pass(plain, x, arma::ones(classes, x.n_cols) / double(classes));
    mat features;
    for (std::size_t l = plain.last() == 1 ? 1 : 2; l <= plain.last(); ++l) {
        features = arma::join_cols(features, pass.a[l]);
    }
    return features;
}

// At peer = 2.
void ff(Plain& plain, const PlainBatch& batch) {
    const arma::uword n = batch.x.n_cols;
    const Pass pass = contrasting_pass(plain, batch.x, batch.y, batch.draws.at("wrong").at(0));
    const arma::rowvec t = arma::join_rows(arma::ones(1, n), arma::zeros(1, n));
    for (std::size_t l = 0; l < plain.last(); ++l) {
        const mat& a = pass.z[l];
        mat& m = plain.state.at("activity." + std::to_string(l));
        m = 0.9 * m + 0.1 * arma::mean(a.head_cols(n), 1);
        const mat pull = 0.2 * batch.r * 2 * (m - arma::mean(m.as_col())) / double(a.n_rows);
        const mat d = batch.r * (a.each_row() % (belief(a) - t)) + pull * t;
        plain.learn(l, d, pass.a[l].head_rows(plain.w[l].n_cols));
        if (l == 0 && plain.state.contains("label")) {
            plain.descend(plain.state.at("label"), d * pass.a[0].tail_rows(batch.y.n_rows).t(),
                          plain.optimizer);
        }
    }
    OptimizerSettings faster = plain.optimizer;
    faster.lr *= 10;
    faster.weight_decay *= 10;
    const mat features = readout_features(plain, batch.x);
    mat& readout = plain.state.at("readout");
    plain.descend(readout, batch.r * (softmax_of(readout * features) - batch.y) * features.t(),
                  faster);
}

void check_rule(const std::string& id, const Rule& rule, const Setup& setup, double lr,
                const OptionValues& options = {}) {
    Rig rig(id, setup, options);
    rig.stage.optimizer = {
        .kind = OptimizerKind::sgd, .lr = lr, .weight_decay = 1e-5, .momentum = 0.5};
    check_steps(rig, rule);
}

}  // namespace

TEST_CASE("each step rule takes the steps of its definition") {
    test::on_every_kernel([] {
        for (const Setup& setup : awkward_setups()) {
            check_rule("pepita", pepita, setup, 0.02, {{"gain", 0.5}, {"dropout", 0.25}});
            check_rule("pc", pc, setup, 0.05, {{"steps", 5}});
            check_rule("dtp", dtp, setup, 10);
        }
        for (const char* label : {"append", "overwrite"}) {
            for (Setup setup : {Setup{}, Setup{.widths = {9, 17, 2}, .bias = false, .batch = 1},
                                Setup{.widths = {20, 12, 19, 7, 3}}}) {
                setup.activation = Activation::relu;
                check_rule("ff", ff, setup, 0.02, {{"label", label}, {"peer", 2.0}});
            }
        }
    });
}

TEST_CASE("pepita's hidden gradients are zero without a projection, whatever is dropped") {
    Rig rig("pepita", {}, {{"dropout", 0.5}});
    rig.learner();
    rig.restart();
    assign(rig.state.trainer.at("projection"), arma::zeros(7, 5));
    rig.train(1);
    CHECK(arma::any(rig.layer_inputs.at(1).as_col() == 0));
    CHECK(rig.gradients.at(0).is_zero());
    CHECK(rig.gradients.at(1).is_zero());
    CHECK_FALSE(rig.gradients.at(2).is_zero());
}

TEST_CASE("one step of pc gives the last hidden layer bp's gradient, times the rate") {
    Rig rig("pc", {}, {{"steps", 1}, {"rate", 0.25}});
    Rig bp("bp");
    rig.train(1);
    bp.train(1);
    CHECK(relative_error(rig.gradients.at(1), 0.25 * bp.gradients.at(1)) < 1e-5);
    CHECK(rig.gradients.at(0).is_zero());
    CHECK_THAT(rig.refusal(), ContainsSubstring("options = { steps = 2 }"));
}

TEST_CASE("dtp moves no weight when the outputs are right, whatever its inverses are") {
    Rig rig("dtp", {.output = Output::linear, .samples = 1}, {{"gain", 5.0}});
    assign(rig.state.network.layers[2].weights, arma::zeros(5, 18));
    assign(rig.state.network.layers[2].bias, rig.targets());
    rig.train(1);
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        CHECK(rig.gradients.at(layer).is_zero());
    }
}

TEST_CASE("without peers, ff descends each layer's own binary cross-entropy") {
    Rig rig("ff", {.widths = {6, 7, 5, 3}, .activation = Activation::relu, .samples = 6},
            {{"label", GENERATE("append", "overwrite")}, {"peer", 0.0}});
    rig.learner();
    Plain plain(rig);
    rig.train(1);
    const mat x = arma::conv_to<mat>::from(rig.inputs);
    for (std::size_t layer = 0; layer < plain.last(); ++layer) {
        const mat expected = finite_differences(plain.w[layer], [&] {
            const arma::rowvec p = belief(
                contrasting_pass(plain, x, rig.targets(), rig.draws.at("wrong")[0]).z[layer]);
            return -(arma::accu(arma::log(p.head(6))) + arma::accu(arma::log(1 - p.tail(6)))) / 12;
        });
        CHECK(relative_error(rig.gradients.at(layer), expected) < 1e-5);
    }
}

TEST_CASE("ff predicts through its readout, from a neutral label") {
    Rig rig("ff", {.activation = Activation::relu}, {{"label", GENERATE("append", "overwrite")}});
    rig.train(3);
    const Plain plain(rig);
    Scorer scorer(rig.state.network, &rig.learner().instance());
    const mat scores = in_f64(scorer.scores({rig.inputs.memptr(), 7, 23}));
    const mat features = readout_features(plain, arma::conv_to<mat>::from(rig.inputs));
    CHECK(relative_error(scores, plain.state.at("readout") * features) < 1e-5);
}

TEST_CASE("ff refuses a model that it can't train, with the line to add") {
    const auto refusal = [](Setup setup, const OptionValues& options = {}) {
        setup.activation = Activation::relu;
        return Rig("ff", setup, options).refusal();
    };
    CHECK(refusal({}).empty());
    CHECK_THAT(Rig("ff").refusal(), ContainsSubstring("activation = \"relu\""));
    CHECK_THAT(refusal({.widths = {7, 5}}), ContainsSubstring("hidden = ["));
    CHECK_THAT(refusal({.output = Output::linear}), ContainsSubstring("output = \"softmax\""));
    CHECK_THAT(refusal({.task = Task::regression}), ContainsSubstring("trainer = \"bp\""));
    CHECK_THAT(refusal({.widths = {5, 9, 5}}, {{"label", "overwrite"}}),
               ContainsSubstring("label = \"append\""));
}
