// Backpropagation, the optimizers and the feedback rules against their definitions.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "reference/plain.hpp"
#include "support/kernels.hpp"

using namespace altgrad;
using namespace altgrad::reference;

namespace {

std::string feedback(std::size_t layer) {
    return "feedback." + std::to_string(layer);
}

// A rule whose error goes back through matrix(layer), from the layer above or from the output.
std::vector<mat> chained(Plain& plain, const PlainBatch& batch,
                         const std::function<mat(std::size_t)>& matrix) {
    return learn_by_signal(plain, batch, [&](std::size_t l, const mat& above, const mat&) -> mat {
        return matrix(l) * above;
    });
}

std::vector<mat> fa(Plain& plain, const PlainBatch& batch) {
    return chained(plain, batch, [&](std::size_t l) { return plain.state.at(feedback(l)); });
}

std::vector<mat> dfa(Plain& plain, const PlainBatch& batch, const std::vector<double>& rates = {}) {
    return learn_by_signal(
        plain, batch,
        [&](std::size_t l, const mat&, const mat& e) -> mat {
            return plain.state.at(feedback(l)) * e;
        },
        rates);
}

void dfa_weighted(Plain& plain, const PlainBatch& batch) {
    const auto n = static_cast<double>(plain.w.size());
    const arma::vec roots = arma::sqrt(arma::linspace(1, n, plain.w.size()));
    dfa(plain, batch, arma::conv_to<std::vector<double>>::from(n * roots / arma::accu(roots)));
}

// B = magnitudes(layer) * sign(W')
Rule by_signs(const std::function<mat(Plain&, const PlainBatch&, std::size_t)>& magnitudes) {
    return [=](Plain& plain, const PlainBatch& batch) {
        chained(plain, batch, [&](std::size_t l) -> mat {
            return arma::abs(magnitudes(plain, batch, l)) % arma::sign(plain.w[l + 1].t());
        });
    };
}

void shallow(Plain& plain, const PlainBatch& batch) {
    const Pass pass = plain.forward(batch.x);
    plain.learn(plain.last(), plain.output_error(pass.z.back(), batch), pass.a[plain.last()]);
}

void kp(Plain& plain, const PlainBatch& batch) {
    const Pass pass = plain.forward(batch.x);
    const std::vector<mat> errors = fa(plain, batch);
    for (std::size_t l = 0; l < plain.last(); ++l) {
        plain.descend(plain.state.at(feedback(l)), pass.a[l + 1] * errors[l + 1].t(),
                      plain.optimizer);
    }
}

// At decay = 0.1 and rate = 0.5.
void weight_mirror(Plain& plain, const PlainBatch& batch) {
    fa(plain, batch);
    plain.apply();
    for (std::size_t l = 0; l < plain.last(); ++l) {
        const mat& noise = batch.draws.at("mirror").at(l);
        mat& b = plain.state.at(feedback(l));
        b = 0.9 * b + 0.5 * noise * plain.f(plain.z_of(l + 1, noise)).t();
    }
}

Rule drtp(Task task) {
    return [=](Plain& plain, const PlainBatch& batch) {
        const mat y = task == Task::regression ? batch.y : arma::conv_to<mat>::from(batch.y == 1);
        learn_by_signal(plain, batch, [&](std::size_t l, const mat&, const mat&) -> mat {
            return -batch.r * plain.state.at(feedback(l)) * y;
        });
    };
}

// At feedback_lr = 0.01 and feedback_decay = 0.1.
void dkp(Plain& plain, const PlainBatch& batch) {
    const Pass pass = plain.forward(batch.x);
    const mat e = dfa(plain, batch).back();
    const OptimizerSettings adam{.lr = 0.01 * std::pow(0.8, batch.epoch), .weight_decay = 0.1};
    for (std::size_t l = 0; l < plain.last(); ++l) {
        plain.descend(plain.state.at(feedback(l)), pass.a[l + 1] * e.t(), adam);
    }
}

void check_rule(const std::string& id, const Rule& rule, const Setup& setup,
                const OptionValues& options = {}) {
    Rig rig(id, setup, options);
    rig.stage.optimizer.momentum = 0.5;
    rig.stage.optimizer.weight_decay = 0.01;
    check_steps(rig, rule);
}

void copy_transposes_to_feedback(Rig& rig) {
    rig.learner();
    rig.restart();
    for (std::size_t layer = 0; layer + 1 < rig.layers(); ++layer) {
        assign(rig.state.trainer.at(feedback(layer)), rig.weights(layer + 1).t());
    }
}

}  // namespace

TEST_CASE("each signal rule takes the steps of its definition") {
    const Rule mean_sign = by_signs([](Plain& plain, const PlainBatch&, std::size_t l) {
        const mat size = arma::abs(plain.w[l + 1].t());
        return mat(arma::size(size), arma::fill::value(arma::mean(size.as_col())));
    });
    const Rule bare_sign = by_signs([](Plain& plain, const PlainBatch&, std::size_t l) -> mat {
        return arma::ones(plain.w[l + 1].n_cols, plain.w[l + 1].n_rows);
    });
    const Rule brsf = by_signs([](Plain&, const PlainBatch& batch, std::size_t l) -> mat {
        return batch.draws.at(feedback(l)).at(0).t();
    });
    const Rule frsf = by_signs(
        [](Plain& plain, const PlainBatch&, std::size_t l) { return plain.state.at(feedback(l)); });
    test::on_every_kernel([&] {
        for (const Setup& setup : awkward_setups()) {
            check_rule("bp", backpropagate, setup);
            check_rule("shallow", shallow, setup);
            check_rule("fa", fa, setup);
            check_rule("fa-sign", mean_sign, setup);
            check_rule("fa-sign", bare_sign, setup, {{"scale", "one"}});
            check_rule("brsf", brsf, setup);
            check_rule("frsf", frsf, setup);
            check_rule("kp", kp, setup);
            check_rule("weight-mirror", weight_mirror, setup,
                       {{"warmup", 0}, {"rows", 9}, {"decay", 0.1}, {"rate", 0.5}});
            check_rule(
                "dfa", [](Plain& plain, const PlainBatch& batch) { dfa(plain, batch); }, setup);
            check_rule("dfa-weighted", dfa_weighted, setup);
            check_rule("drtp", drtp(setup.task), setup);
            check_rule("dkp", dkp, setup, {{"feedback_lr", 0.01}, {"feedback_decay", 0.1}});
        }
    });
}

TEST_CASE("feedback starts Xavier-uniform, times the gain") {
    Rig rig(GENERATE("fa", "dfa", "frsf", "dtp"), {.widths = {3, 200, 40}}, {{"gain", 0.5}});
    rig.learner();
    const arma::vec drawn = rig.tensor("feedback.0").as_col() / (0.5 * std::sqrt(6.0 / 240));
    CHECK(arma::abs(drawn).max() <= 1 + 1e-6);
    // Of 8,000 draws, the mean and the variance stray by about 0.006 and 0.003.
    CHECK(std::abs(arma::mean(drawn)) < 0.03);
    CHECK(std::abs(arma::var(drawn) - (1.0 / 3)) < 0.02);
}

TEST_CASE("fa and frsf equal bp when their feedback is the transposed weights") {
    Rig rig(GENERATE("fa", "frsf"));
    Rig bp("bp");
    copy_transposes_to_feedback(rig);
    rig.train(1);
    bp.train(1);
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        CHECK(relative_error(rig.gradients.at(layer), bp.gradients.at(layer)) < 1e-6);
    }
}

TEST_CASE("brsf equals bp when it draws the weights' own magnitudes, and draws anew each step") {
    Rig rig("brsf");
    Rig bp("bp");
    rig.rig_draw = [&](const std::string& name, View numbers) {
        const std::size_t next = name == feedback(0) ? 1 : 2;
        std::ranges::copy(rig.state.network.layers[next].weights.values(), numbers.data);
    };
    rig.train(4);
    bp.train(4);
    CHECK(relative_error(rig.everything(), bp.everything()) < 1e-6);

    rig.rig_draw = {};
    rig.train(1);
    const mat first = rig.draws.at(feedback(0)).at(0);
    rig.train(1);
    CHECK(relative_error(rig.draws.at(feedback(0)).at(0), first) > 1);
}

TEST_CASE("a weight of zero sends no signal under a sign rule") {
    Rig rig(GENERATE("fa-sign", "brsf", "frsf"), {.widths = {4, 6, 3}});
    mat weights = rig.weights(1);
    weights.col(2).zeros();
    assign(rig.state.network.layers[1].weights, weights);
    rig.train(1);
    CHECK(rig.gradients.at(0).row(2).is_zero());
    CHECK_FALSE(rig.gradients.at(0).row(3).is_zero());
}

TEST_CASE("shallow keeps the hidden weights' bits under weight decay") {
    Rig rig("shallow");
    rig.stage.optimizer = {.kind = OptimizerKind::adamw, .lr = 0.1, .weight_decay = 0.5};
    const Plain start(rig);
    rig.train(5);
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        CHECK((rig.weights(layer) - start.w[layer]).is_zero() == (layer < start.last()));
        CHECK((rig.bias(layer) - start.b[layer]).is_zero() == (layer < start.last()));
    }
}

TEST_CASE("kp shrinks the gap between W and B' by the weight decay alone") {
    Rig rig("kp");
    rig.stage.optimizer.weight_decay = 0.5;
    rig.learner();
    const Plain start(rig);
    rig.train(5);
    for (std::size_t layer = 0; layer < start.last(); ++layer) {
        const mat gap = start.w[layer + 1] - start.state.at(feedback(layer)).t();
        CHECK(relative_error(rig.weights(layer + 1) - rig.tensor(feedback(layer)).t(),
                             std::pow(1 - (0.1 * 0.5), 5) * gap) < 1e-5);
    }
}

TEST_CASE("the weight mirror reads W' off a relu layer that is shown [I, -I]") {
    Rig rig("weight-mirror", {.widths = {4, 6, 3}, .activation = Activation::relu, .bias = false},
            {{"warmup", 3}, {"rows", 12}, {"decay", 1.0}, {"rate", 1.0}});
    rig.rig_draw = [](const std::string& name, View numbers) {
        if (name == "mirror") {
            const mat probes = arma::join_rows(arma::eye(6, 6), -arma::eye(6, 6));
            std::ranges::copy(arma::conv_to<arma::fmat>::from(probes), numbers.data);
        }
    };
    rig.learner();
    CHECK(rig.draws.at("mirror").size() == 3);
    CHECK(relative_error(rig.tensor(feedback(0)), rig.weights(1).t()) < 1e-6);
}

TEST_CASE("drtp's hidden gradients ignore all later weights") {
    Rig rig("drtp");
    Rig changed("drtp");
    assign(changed.state.network.layers[1].weights, -2 * rig.weights(1));
    assign(changed.state.network.layers[2].weights, 3 * rig.weights(2));
    rig.train(1);
    changed.train(1);
    CHECK(relative_error(changed.gradients.at(0), rig.gradients.at(0)) == 0);
    CHECK(relative_error(changed.gradients.at(1), rig.gradients.at(1)) > 0.1);
}

TEST_CASE("dkp's last feedback matrix descends the output weights' gradient") {
    Rig rig("dkp", {.widths = {7, 33, 5, 5}}, {{"feedback_lr", 1e-3}, {"feedback_decay", 0.0}});
    rig.stage.optimizer = {.kind = OptimizerKind::adam, .lr = 1e-3};
    copy_transposes_to_feedback(rig);
    const mat start = rig.weights(2);
    rig.train(3);
    CHECK(relative_error(rig.tensor(feedback(1)).t() - start, rig.weights(2) - start) < 1e-4);
}
