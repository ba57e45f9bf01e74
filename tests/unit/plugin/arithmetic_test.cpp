// The services that compute, against their formulas in plain loops.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "unit/plugin/desk.hpp"

using namespace altgrad;
using Catch::Matchers::WithinAbs;
using test::Dense;
using test::Desk;

namespace {

double applied(ag_activation f, double z) {
    const std::array<double, 5> by_kind{z, std::tanh(z), 1 / (1 + std::exp(-z)), std::max(z, 0.0),
                                        z > 0 ? z : 0.01 * z};
    return by_kind.at(f);
}

Dense applied(ag_activation f, const Dense& z) {
    return Dense::of(z.rows, z.cols, [&](auto row, auto col) {
        double total = 0;
        for (std::size_t other = 0; other < z.rows; ++other) {
            total += std::exp(z.at(other, col));
        }
        return f == AG_SOFTMAX ? std::exp(z.at(row, col)) / total : applied(f, z.at(row, col));
    });
}

double plain_loss(Output output, const Dense& z, const Dense& y) {
    const Dense p = applied(to_abi(output), z);
    double sum = 0;
    for (std::size_t index = 0; index < z.values.size(); ++index) {
        const double target = y.values[index];
        const double given = p.values[index];
        if (output == Output::linear) {
            sum += (given - target) * (given - target) / static_cast<double>(z.rows);
        } else {
            sum -= target * std::log(given);
            sum -= output == Output::sigmoid ? (1 - target) * std::log(1 - given) : 0;
        }
    }
    return sum;
}

}  // namespace

TEST_CASE_METHOD(Desk, "multiply takes any mix of held, dense and transposed tensors") {
    const std::uint32_t flags = GENERATE(0, 1, 2, 3);
    const unsigned which_are_held = GENERATE(0, 1, 2, 4, 7);
    const Dense a(35, 19, 1);
    const Dense b(19, 7, 2);
    const Dense before(35, 7, 3);
    std::array given{(flags & AG_TRANSPOSE_A) != 0 ? a.t() : a,
                     (flags & AG_TRANSPOSE_B) != 0 ? b.t() : b, before};
    std::array<const ag_tensor*, 3> tensors{};
    for (std::size_t index = 0; index < 3; ++index) {
        tensors[index] = given[index]();
        if ((which_are_held >> index & 1) != 0) {
            tensors[index] =
                held(std::to_string(index).c_str(), given[index].rows, given[index].cols);
            std::ranges::copy(given[index].values, map(tensors[index], AG_WRITE).data);
        }
    }
    services.end_call();
    REQUIRE(host->multiply(host, tensors[2], tensors[0], tensors[1], flags, 0.5, 1) == AG_OK);
    CHECK((which_are_held >= 4 ? numbers(tensors[2]) : given[2]).is_near(before.plus(0.5, a * b)));
}

TEST_CASE_METHOD(Desk, "multiply adds a lower triangle into f64") {
    Dense a(35, 9);
    std::vector<double> sums(35 * 35, 1e9);  // f32 would lose all that is added to this
    const ag_tensor out{sizeof out, AG_F64, 35, 35, sums.data(), nullptr};
    REQUIRE(host->multiply(host, &out, a(), a(), AG_TRANSPOSE_B | AG_LOWER, 1, 1) == AG_OK);
    const Dense expected = a * a.t();
    CHECK(Dense::of(35, 35, [&](auto row, auto col) {
              return row >= col ? sums[row + (col * 35)] - 1e9 : expected.at(row, col);
          }).is_near(expected));
}

TEST_CASE_METHOD(Desk, "forward adds a dense bias, or none, and activates") {
    const ag_activation f = GENERATE(0, 1, 2, 3, 4, 5);
    Dense input(19, 5, 1);
    Dense bias(35, 1, 2);
    Dense out(35, 5, 3);
    const Dense product = numbers(weights(0)) * input;
    REQUIRE(host->forward(host, out(), weights(0), nullptr, input(), f) == AG_OK);
    CHECK(out.is_near(applied(f, product)));
    REQUIRE(host->forward(host, out(), weights(0), bias(), input(), f) == AG_OK);
    const Dense biases = Dense::of(35, 5, [&](auto row, auto) { return bias.at(row, 0); });
    CHECK(out.is_near(applied(f, product.plus(1, biases))));
}

TEST_CASE_METHOD(Desk, "activate applies f, its slope and its inverse") {
    const ag_activation f = GENERATE(0, 1, 2, 3, 4);
    const Dense z(33, 3, 1);
    Dense outputs = z;
    REQUIRE(host->activate(host, outputs(), outputs(), f, AG_APPLY) == AG_OK);
    CHECK(outputs.is_near(applied(f, z)));

    const Dense error(33, 3, 2);
    Dense scaled = error;
    REQUIRE(host->activate(host, scaled(), outputs(), f, AG_DERIVATIVE) == AG_OK);
    CHECK(scaled.is_near(Dense::of(33, 3, [&](auto row, auto col) {
        const double at = z.at(row, col);
        return error.at(row, col) * (applied(f, at + 1e-6) - applied(f, at - 1e-6)) / 2e-6;
    })));
    if (f != AG_RELU) {
        REQUIRE(host->activate(host, outputs(), outputs(), f, AG_INVERSE) == AG_OK);
        CHECK(outputs.is_near(z));
    }
}

TEST_CASE("loss gives the model's loss and its slope, in place too") {
    const Output output = GENERATE(Output::softmax, Output::sigmoid, Output::linear);
    const Desk desk(output);
    const Dense z(3, 4);
    Dense targets = Dense::of(3, 4, [](auto row, auto col) { return row == col % 3; });
    Dense error = z;
    double value = 0;
    REQUIRE(desk.host->loss(desk.host, error(), targets(), 0.25, error(), &value) == AG_OK);
    CHECK_THAT(value, WithinAbs(0.25 * plain_loss(output, z, targets), 1e-5));
    for (std::size_t index = 0; index < z.values.size(); ++index) {
        std::array sides{z, z};
        sides[0].values[index] -= 0.01F;
        sides[1].values[index] += 0.01F;
        const double rise =
            plain_loss(output, sides[1], targets) - plain_loss(output, sides[0], targets);
        CHECK_THAT(error.values[index], WithinAbs(0.25 * rise / 0.02, 1e-4));
    }
}

TEST_CASE_METHOD(Desk, "learn descends weights and bias at the layer's rate") {
    const double rate = GENERATE(1, 0.5, 0);
    Dense error(35, 4, 1);
    Dense input(19, 4, 2);
    const Dense before = numbers(weights(0));
    const Dense gradient = (error * input.t()).plus(0.5, before);
    REQUIRE(host->set_rate(host, 0, rate) == AG_OK);
    services.use_optimizer({.kind = OptimizerKind::sgd, .lr = 0.1, .weight_decay = 0.5});
    REQUIRE(host->learn(host, 0, error(), input()) == AG_OK);
    CHECK(numbers(weights(0)).is_near(before.plus(-0.1 * rate, gradient)));
    const Dense steps = Dense::of(4, 1, [&](auto, auto) { return -0.1 * rate; });
    CHECK(Dense(state.network.layers[0].bias.values()).is_near(error * steps));
}

TEST_CASE_METHOD(Desk, "descend keeps a tensor's moments under an optimizer of the plugin's") {
    const ag_optimizer heavy{sizeof heavy, AG_SGD, 0.1, 0, 0.9};
    const ag_tensor* target = held("b", 17, 3);
    Dense left(17, 2, 1);
    Dense right(3, 2, 2);
    Dense second(17, 3, 3);
    const Dense zeros = numbers(target);
    REQUIRE(host->descend(host, target, left(), right(), &heavy) == AG_OK);
    REQUIRE(host->descend(host, target, second(), nullptr, &heavy) == AG_OK);
    CHECK(numbers(target).is_near(zeros.plus(-0.19, left * right.t()).plus(-0.1, second)));
}

TEST_CASE_METHOD(Desk, "a mapped tensor and its handle agree after any sequence of uses") {
    const ag_optimizer plain{sizeof plain, AG_SGD, 0.25};
    const ag_tensor* tensor = weights(0);
    Dense expected = numbers(tensor);
    Dense left(35, 2, 1);
    Dense right(19, 2, 2);
    Dense out(35, 2);
    View mapped;
    bool can_write = false;
    services.use_optimizer(optimizer_from_abi(&plain));
    std::mt19937 bits(7);  // NOLINT(bugprone-random-generator-seed): the same turns each time
    for (int turn = 0; turn < 600; ++turn) {
        const unsigned use = bits() % 9;
        CAPTURE(turn, use);
        if (use <= 1) {
            mapped = map(tensor, use == 0 ? AG_READ : AG_WRITE);
            can_write |= use == 1;
        } else if (use == 2 && can_write) {
            const std::size_t index = bits() % mapped.size();
            mapped.data[index] = expected.values[index] = 0.5;
        } else if (use == 3) {
            host->multiply(host, tensor, left(), right(), AG_TRANSPOSE_B, 0.25, 1);
            expected = expected.plus(0.25, left * right.t());
        } else if (use == 4) {
            turn % 2 == 0 ? host->learn(host, 0, left(), right())
                          : host->descend(host, tensor, left(), right(), &plain);
            expected = expected.plus(-0.25, left * right.t());
        } else if (use == 5) {
            host->activate(host, tensor, tensor, AG_TANH, AG_APPLY);
            expected = applied(AG_TANH, expected);
        } else if (use == 6) {
            host->multiply(host, out(), tensor, right(), 0, 1, 0);
            REQUIRE(out.is_near(expected * right));
        } else if (use == 7) {
            REQUIRE_FALSE(services.end_call().reason);
            mapped = {};
            can_write = false;
            state.network.forward(0, {right.values.data(), 19, 2}, {out.values.data(), 35, 2});
            const Dense biases = Dense(state.network.layers[0].bias.values()) *
                                 Dense::of(1, 2, [](auto, auto) { return 1; });
            REQUIRE(out.is_near(applied(AG_TANH, (expected * right).plus(1, biases))));
        }
        REQUIRE((mapped.data == nullptr || Dense(mapped).is_near(expected)));
    }
}
