// The gradient and the optimizers against their definitions, and what every trainer must keep to.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "reference/plain.hpp"
#include "support/kernels.hpp"

using namespace altgrad;
using namespace altgrad::reference;

namespace {

// One plain step at a rate of 1 moves each tensor by its gradient.
void check_gradient(const Setup& setup, double dropout) {
    Rig rig("bp", setup);
    rig.stage.optimizer.lr = 1;
    rig.stage.dropout = dropout;
    Plain plain(rig);
    rig.train(1);

    std::vector<mat> masks;
    for (std::size_t layer = 1; dropout > 0 && layer < rig.layers(); ++layer) {
        masks.emplace_back(arma::conv_to<mat>::from(rig.layer_inputs.at(layer) != 0) /
                           (1 - dropout));
        REQUIRE(masks.back().min() == 0);
    }
    const mat x = arma::conv_to<mat>::from(rig.inputs);
    const mat y = rig.targets();
    const auto loss = [&] {
        return plain.loss(plain.forward(x, masks).z.back(), y) / static_cast<double>(x.n_cols);
    };
    // Rounding the weights to f32 costs 6e-8, of gradients that are as small as 1e-2.
    constexpr double tolerance = 1e-4;
    CHECK(std::abs(rig.state.running.loss() - loss()) < 1e-5);
    for (std::size_t l = 0; l < rig.layers(); ++l) {
        CAPTURE(l);
        const mat of_weights = finite_differences(plain.w[l], loss);
        const mat of_bias = finite_differences(plain.b[l], loss);
        CHECK(relative_error(plain.w[l] - rig.weights(l), of_weights) < tolerance);
        CHECK(relative_error(plain.b[l] - rig.bias(l), of_bias) < tolerance);
    }
}

}  // namespace

TEST_CASE("bp's gradient agrees with finite differences") {
    const auto activation = GENERATE(Activation::identity, Activation::tanh, Activation::sigmoid,
                                     Activation::relu, Activation::leaky_relu);
    const auto output = GENERATE(Output::softmax, Output::sigmoid, Output::linear);
    const double dropout = GENERATE(0.0, 0.3);
    CAPTURE(name_of(activation), name_of(output), dropout);
    check_gradient(
        {.widths = {4, 7, 5, 3}, .activation = activation, .output = output, .samples = 6},
        dropout);
}

TEST_CASE("bp takes the steps of its definition under every activation") {
    test::on_every_kernel([] {
        for (const Activation activation : {Activation::identity, Activation::sigmoid,
                                            Activation::relu, Activation::leaky_relu}) {
            CAPTURE(name_of(activation));
            Rig rig("bp", {.activation = activation});
            check_steps(rig, backpropagate);
        }
    });
}

TEST_CASE("each optimizer takes the steps of its definition") {
    using enum OptimizerKind;
    const std::vector<OptimizerSettings> optimizers{
        {.kind = sgd, .lr = 0.02},
        {.kind = sgd, .lr = 0.02, .weight_decay = 0.1},
        {.kind = sgd, .lr = 0.01, .weight_decay = 0.1, .momentum = 0.9},
        {.kind = adam, .lr = 0.01},
        {.kind = adam, .lr = 0.01, .weight_decay = 0.1, .beta1 = 0.7, .beta2 = 0.9, .eps = 1e-2},
        {.kind = adamw, .lr = 0.01, .weight_decay = 0.5},
        {.kind = rmsprop, .lr = 0.002, .beta2 = 0.99},
        {.kind = rmsprop,
         .lr = 0.002,
         .weight_decay = 0.1,
         .momentum = 0.8,
         .beta2 = 0.9,
         .eps = 1e-2},
    };
    test::on_every_kernel([&] {
        for (const OptimizerSettings& optimizer : optimizers) {
            for (const Reduction reduction : {Reduction::mean, Reduction::sum}) {
                CAPTURE(name_of(optimizer.kind), optimizer.weight_decay, name_of(reduction));
                Rig rig("bp");
                rig.stage.optimizer = optimizer;
                rig.stage.reduction = reduction;
                check_steps(rig, backpropagate);
            }
        }
    });
}

TEST_CASE("a network large enough to share among threads takes the same steps") {
    test::on_every_kernel([] {
        Rig rig("bp", {.widths = {131, 270, 83, 10}, .samples = 200, .batch = 97});
        rig.stage.optimizer.momentum = 0.5;
        check_steps(rig, backpropagate);
    });
}

TEST_CASE("a schedule scales each epoch's steps") {
    const auto check_schedule = [](const Schedule& schedule, const std::vector<double>& rates) {
        Rig rig("bp");
        rig.stage.epochs = 3;
        rig.stage.optimizer.momentum = 0.9;
        rig.stage.schedule = schedule;
        check_steps(rig, backpropagate, rates);
    };
    check_schedule({.kind = ScheduleKind::step, .at = {1, 2}, .factor = 0.5}, {1, 0.5, 0.25});
    check_schedule({.kind = ScheduleKind::linear}, {1, 2.0 / 3, 1.0 / 3});
    check_schedule({.kind = ScheduleKind::linear, .start = 1, .end = 0.2}, {1, 1, 0.6});
    check_schedule({.kind = ScheduleKind::cosine}, {1, 0.75, 0.25});
}

TEST_CASE("every trainer carries on from its state with the same bits") {
    for (const Trainer& trainer : catalog().trainers) {
        CAPTURE(trainer.id);
        const Setup setup{.activation = trainer.predicts() ? Activation::relu : Activation::tanh};
        const auto run = [&](bool restarts) {
            Rig rig(trainer.id, setup);
            rig.stage.optimizer = {.kind = OptimizerKind::adam, .lr = 0.01};
            rig.stage.shuffle = true;
            for (int step = 0; step < 5; ++step) {
                trainer.level == Level::solver ? void(rig.learner().solve_pass()) : rig.train(1);
                if (restarts) {
                    rig.restart();
                }
            }
            return rig.everything();
        };
        CHECK(relative_error(run(true), run(false)) == 0);
    }
}
