// Subspace rotation and ridge regression against their literal forms, which hold every sample at
// once and take a pseudo-inverse and a full SVD. As in the paper, samples are rows there.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "reference/plain.hpp"

using namespace altgrad;
using namespace altgrad::reference;
using Catch::Matchers::ContainsSubstring;

namespace {

// The singular vectors of `m` that its rank determines, or those of the `count` largest values.
struct Determined {
    explicit Determined(const mat& m, arma::uword count = 0) {
        arma::vec values;
        arma::svd(u, values, v, m);
        const arma::uword rank = count > 0 ? count : arma::accu(values > 1e-7 * values.max());
        u = u.head_cols(rank).eval();
        v = v.head_cols(rank).eval();
    }

    mat u;
    mat v;
};

// polar(m), completed by what is nearest to the identity.
mat polar_nearest(const mat& m) {
    const Determined main(m);
    if (main.u.n_cols == m.n_cols) {
        return main.u * main.v.t();
    }
    const mat one = arma::eye(arma::size(m));
    const Determined rest((one - main.u * main.u.t()) * (one - main.v * main.v.t()),
                          m.n_cols - main.u.n_cols);
    return (main.u * main.v.t()) + (rest.u * rest.v.t());
}

// What is left of a repeated input after rounding to f32 is no direction of its own.
mat pinv_of_f32(const mat& a) {
    return arma::pinv(a, 1e-7 * arma::norm(a));
}

mat inverse_of(Activation activation, const mat& a) {
    mat z = a;
    if (activation == Activation::tanh) {
        z = arma::atanh(arma::clamp(a, -1, 1));
    } else if (activation == Activation::sigmoid) {
        z = 2 * arma::atanh((2 * arma::clamp(a, 0, 1)) - 1);
    } else if (activation == Activation::leaky_relu) {
        z = arma::min(a, 100 * a);
    }
    return arma::clamp(z, -100, 100);
}

// The matrix whose polar factor turns a layer on this side.
mat literal_matrix(const Plain& plain, const Rig& rig, std::size_t layer, char side, double ridge) {
    mat t = (2 * arma::conv_to<mat>::from(rig.targets() == 1).t()) - 1;
    for (std::size_t l = plain.last();; --l) {
        t.each_row() -= plain.b[l].t();
        if (l == layer) {
            break;
        }
        t = inverse_of(plain.architecture.activation, t * plain.w[l]);
    }
    mat a = plain.forward(arma::conv_to<mat>::from(rig.inputs)).a[layer].t();
    if (ridge > 0) {
        const double lambda = ridge * arma::accu(arma::square(a)) / static_cast<double>(a.n_cols);
        t = arma::join_cols(t, arma::zeros(a.n_cols, t.n_cols));
        a = arma::join_cols(a, std::sqrt(lambda) * arma::eye(a.n_cols, a.n_cols));
    }
    const mat w = plain.w[layer].t();
    return side == 'l' ? mat(pinv_of_f32(a) * t * w.t()) : mat(pinv_of_f32(a * w) * t);
}

void literal_sweep(Plain& plain, const Rig& rig, const std::string& sides, double ridge = 0) {
    for (std::size_t l = 0; l <= plain.last(); ++l) {
        for (const char side : sides) {
            const mat turn = polar_nearest(literal_matrix(plain, rig, l, side, ridge));
            plain.w[l] = side == 'l' ? mat(plain.w[l] * turn.t()) : mat(turn.t() * plain.w[l]);
        }
    }
}

// f32 inputs, through a least-squares problem whose condition number reaches a few thousand.
constexpr double tolerance = 2e-3;

void check_weights(const Rig& rig, const Plain& plain) {
    for (std::size_t layer = 0; layer < rig.layers(); ++layer) {
        CAPTURE(layer);
        CHECK(relative_error(rig.weights(layer), plain.w[layer]) < tolerance);
        CHECK(relative_error(rig.bias(layer), plain.b[layer]) == 0);
    }
}

struct Case {
    std::string name;
    Setup setup;
    std::function<void(Rig&)> prepare = [](Rig&) {};
};

const std::vector<Case>& cases() {
    static const std::vector<Case> all{
        {"several chunks", {.widths = {13, 21, 9, 4}, .samples = 2100}},
        {"no biases",
         {.widths = {12, 17, 3}, .output = Output::linear, .bias = false, .samples = 90}},
        {"no hidden layer", {.widths = {9, 4}, .samples = 50}},
        {"two classes", {.widths = {6, 11, 2}, .bias = false, .samples = 60}},
        {"more units than rows", {.widths = {30, 45, 3}, .samples = 14}},
        {"more classes than units", {.widths = {5, 3, 8}, .samples = 80}},
        {"leaky relu", {.widths = {8, 13, 3}, .activation = Activation::leaky_relu, .samples = 90}},
        {"a class with no rows",
         {.widths = {9, 14, 4}, .samples = 80},
         [](Rig& rig) { std::ranges::replace(rig.labels, 2, 0); }},
        {"constant, zero and repeated inputs",
         {.widths = {12, 15, 3}, .samples = 1100},
         [](Rig& rig) {
             rig.inputs.rows(0, 1).fill(-1);
             rig.inputs.row(5).zeros();
             rig.inputs.row(7) = 0.3F * rig.inputs.row(8) - rig.inputs.row(9);
         }},
    };
    return all;
}

}  // namespace

TEST_CASE("the nearest rotation agrees with the literal form") {
    const auto [id, sides] = GENERATE(table<std::string, std::string>(
        {{"lsra", "l"}, {"rsra", "r"}, {"lsra-rsra", "lr"}, {"rsra-lsra", "rl"}}));
    for (const Case& one : cases()) {
        CAPTURE(id, one.name);
        Rig rig(id, one.setup, {{"completion", "nearest"}});
        one.prepare(rig);
        Plain plain(rig);
        rig.solve();
        literal_sweep(plain, rig, sides);
        check_weights(rig, plain);
    }
}

TEST_CASE("a random rotation agrees with the literal form wherever that is determined") {
    const char side = GENERATE('l', 'r');
    for (const Case& one : cases()) {
        Rig rig(side == 'l' ? "lsra" : "rsra", one.setup);
        one.prepare(rig);
        Plain plain(rig);
        rig.solve();
        for (std::size_t l = 0; l <= plain.last(); ++l) {
            CAPTURE(side, one.name, l);
            const Determined m(literal_matrix(plain, rig, l, side, 0));
            const mat turned = rig.weights(l);
            CHECK((side == 'l'
                       ? relative_error(turned * m.u, plain.w[l] * m.v)
                       : relative_error(m.v.t() * turned, m.u.t() * plain.w[l])) < tolerance);
            CHECK(relative_error(arma::svd(turned), arma::svd(plain.w[l])) < 1e-5);
            plain.w[l] = turned;
        }
    }
}

TEST_CASE("a random completion looks like a uniformly drawn rotation") {
    const auto rotated = [](std::uint64_t seed) {
        Rig rig("lsra", {.widths = {101, 101, 3}, .samples = 150, .seed = seed});
        assign(rig.state.network.layers[0].weights, arma::eye(101, 101));
        rig.solve();
        return rig.weights(0);
    };
    // Such a rotation's trace is a unit normal, and its entries have a kurtosis of 2.94.
    const mat first = rotated(1);
    CHECK(std::abs(arma::trace(first)) < 5);
    CHECK(std::abs(arma::trace(first.t() * rotated(2))) < 5);
    CHECK(std::abs(arma::accu(arma::pow(first, 4)) - 2.94) < 0.25);
}

TEST_CASE("rotation follows its options") {
    Rig rig("rsra-lsra", {.widths = {8, 13, 3}, .samples = 70}, {{"completion", "nearest"}});
    Plain plain(rig);
    std::vector<std::string> sweeps{"rl"};
    double ridge = 0;
    SECTION("passes") {
        rig.stage.options["passes"] = 2;
        sweeps = {"rl", "rl"};
    }
    SECTION("interleave") {
        rig.stage.options["interleave"] = "sweep";
        sweeps = {"r", "l"};
    }
    SECTION("ridge") {
        rig.stage.options["ridge"] = ridge = 0.1;
    }
    SECTION("orthogonalize") {
        rig.stage.options["orthogonalize"] = true;
        for (mat& w : plain.w) {
            const Determined all(w);
            w = all.u * all.v.t();
        }
    }
    rig.solve();
    for (const std::string& sides : sweeps) {
        literal_sweep(plain, rig, sides, ridge);
    }
    check_weights(rig, plain);
}

TEST_CASE("solvers leave finite weights when there is nothing to learn from") {
    Rig rig(GENERATE("rsra-lsra", "ridge"),
            {.activation = GENERATE(Activation::tanh, Activation::sigmoid),
             .bias = GENERATE(true, false),
             .samples = GENERATE(1U, 200U)});
    SECTION("inputs of zero") {
        rig.inputs.zeros();
    }
    SECTION("weights of zero") {
        assign(rig.state.network.layers[1].weights, arma::zeros(18, 33));
    }
    rig.solve();
    CHECK(rig.everything().is_finite());
}

TEST_CASE("rotation refuses relu and regression, naming what to use instead") {
    CHECK_THAT(Rig("lsra", {.activation = Activation::relu}).refusal(),
               ContainsSubstring("activation = \"tanh\""));
    CHECK_THAT(Rig("rsra", {.task = Task::regression}).refusal(), ContainsSubstring("\"ridge\""));
    CHECK(Rig("lsra", {.widths = {7, 5}, .activation = Activation::relu}).refusal().empty());
}

TEST_CASE("ridge meets its normal equations, however the samples fall into chunks") {
    const Task task = GENERATE(Task::classification, Task::regression);
    const bool bias = GENERATE(true, false);
    const std::size_t samples = GENERATE(9, 1024, 2049);
    CAPTURE(bias, samples);
    Rig rig("ridge", {.output = Output::linear, .bias = bias, .task = task, .samples = samples},
            {{"ridge", 0.05}});
    const Plain start(rig);
    rig.solve();
    const Plain plain(rig);
    const Pass pass = plain.forward(arma::conv_to<mat>::from(rig.inputs));
    const mat residual = rig.targets() - pass.z.back();
    const mat a = bias ? mat(pass.a[2].each_col() - arma::mean(pass.a[2], 1)) : pass.a[2];
    const double lambda = 0.05 * arma::accu(arma::square(a)) / 18;
    CHECK(relative_error(residual * a.t(), lambda * plain.w[2]) < 1e-3);
    CHECK((!bias || arma::abs(arma::mean(residual, 1)).max() < 1e-5));
    CHECK(relative_error(plain.w[0], start.w[0]) + relative_error(plain.w[1], start.w[1]) == 0);
}

TEST_CASE("least squares keeps its precision on inputs with large offsets and unlike scales") {
    Rig rig("ridge", {.widths = {3, 2}, .samples = 3000}, {{"ridge", 0.0}});
    rig.inputs.row(0) += 2000;
    rig.inputs.row(1) *= 1e4F;
    rig.inputs.row(2) *= 1e-3F;
    rig.solve();
    const mat x = arma::join_cols(arma::conv_to<mat>::from(rig.inputs), arma::ones(1, 3000));
    const mat expected = arma::solve(x.t(), (2 * rig.targets() - 1).t()).t();
    const mat ratios = arma::join_rows(rig.weights(0), rig.bias(0)) / expected;
    CHECK(arma::abs(ratios - 1).max() < 1e-3);
}

TEST_CASE("least squares finds the small directions of a wide layer after a narrow one") {
    Rig rig("ridge", {.widths = {2, 40, 3}, .bias = false, .samples = 2000}, {{"ridge", 0.0}});
    const Plain start(rig);
    const mat a = start.forward(arma::conv_to<mat>::from(rig.inputs)).a[1];

    // Classes that follow a direction whose square is lost in f32, and well within f64.
    mat left;
    mat right;
    arma::vec values;
    arma::svd_econ(left, values, right, a);
    const arma::uword small = arma::find(values < 1e-4 * values[0], 1).eval()[0];
    REQUIRE(values[small] > 2e-5 * values[0]);
    for (arma::uword sample = 0; sample < a.n_cols; ++sample) {
        rig.labels[sample] = right(sample, small) > 0 ? 1 : 0;
    }
    rig.solve();
    const arma::vec wanted = 2 * rig.targets().row(1).t() - 1;
    const arma::vec fitted = a.t() * rig.weights(1).row(1).t();
    CHECK(arma::dot(fitted, right.col(small)) / arma::dot(wanted, right.col(small)) > 0.9);
}
