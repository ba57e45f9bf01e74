// The vectorized functions against the standard library's, and the random streams' statistics.
#include "compute/elementwise.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "compute/random.hpp"
#include "support/kernels.hpp"

using namespace altgrad;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

View as_column(std::vector<float>& values) {
    return {values.data(), values.size(), 1};
}

double exact(Activation f, double z) {
    switch (f) {
        case Activation::tanh:
            return std::tanh(z);
        case Activation::sigmoid:
            return 1 / (1 + std::exp(-z));
        case Activation::relu:
            return std::max(z, 0.0);
        case Activation::leaky_relu:
            return z < 0 ? 0.01 * z : z;
        default:
            return z;
    }
}

// The mean of value^power.
double moment(const std::vector<float>& values, int power) {
    double sum = 0;
    for (const float value : values) {
        sum += std::pow(value, power);
    }
    return sum / static_cast<double>(values.size());
}

}  // namespace

TEST_CASE("activations, their derivatives and their inverses agree with the formulas") {
    const Activation f = GENERATE(Activation::identity, Activation::tanh, Activation::sigmoid,
                                  Activation::relu, Activation::leaky_relu);
    std::vector<float> z(37);
    Stream(1).uniform(as_column(z), -3, 3);
    z.insert(z.end(), {-1e30F, 1e30F, -200, 200, NAN});
    test::on_every_kernel([&] {
        std::vector<float> output(z.size());
        std::vector<float> slope(z.size(), 2);
        std::vector<float> back(z.size());
        activate(f, as_column(z), as_column(output));
        scale_by_derivative(f, as_column(output), as_column(slope));
        invert(f, as_column(output), as_column(back));
        CHECK(std::isnan(output.back()));
        for (std::size_t at = 0; at + 1 < z.size(); ++at) {
            const double wanted = exact(f, z[at]);
            CHECK_THAT(output[at], WithinRel(wanted, 1e-6) || WithinAbs(wanted, 1e-30));
        }
        for (std::size_t at = 0; at < 37; ++at) {
            CHECK_THAT(slope[at],
                       WithinAbs((exact(f, z[at] + 1e-6) - exact(f, z[at] - 1e-6)) / 1e-6, 1e-5));
            // At |z| = 3, tanh's inverse magnifies rounding a hundredfold.
            CHECK((f == Activation::relu || std::abs(back[at] - z[at]) < 1e-4));
        }
    });
}

TEST_CASE("an inverse is clipped where it would be infinite") {
    std::vector<float> values{-7, 1};
    invert(Activation::tanh, as_column(values), as_column(values));
    CHECK(values == std::vector<float>{-100, 100});
}

TEST_CASE("softmax is exact for scores whose exponentials overflow") {
    test::on_every_kernel([] {
        std::vector<float> scores{1000, 1001, -1000, 0, 0, 0};
        const View view{scores.data(), 3, 2};
        CHECK_THAT(softmax(view, view),
                   WithinAbs(1001 + std::log1p(std::exp(-1)) + std::log(3), 1e-6));
        CHECK_THAT(scores[1], WithinAbs(1 / (1 + std::exp(-1)), 1e-6));
        CHECK_THAT(scores[2], WithinAbs(0, 1e-30));
        CHECK_THAT(scores[5], WithinAbs(1.0 / 3, 1e-6));
    });
}

TEST_CASE("rows are summed, and bytes scaled, at a width that fills no vector") {
    std::vector<std::uint8_t> bytes(19);
    std::iota(bytes.begin(), bytes.end(), 237);
    const std::vector<float> offset(19, 240);
    const std::vector<float> factor(19, 0.5F);
    test::on_every_kernel([&] {
        std::vector<float> samples(19 * 7);
        const View view{samples.data(), 19, 7};
        for (std::size_t col = 0; col < 7; ++col) {
            scale_sample(bytes.data(), offset.data(), factor.data(), view.column(col));
        }
        std::vector<float> sums(19, NAN);
        sum_rows(view, sums);
        for (int row = 0; row < 19; ++row) {
            CHECK(sums[row] == 3.5 * (row - 3));
        }
    });
}

TEST_CASE("random numbers have their distribution's moments") {
    // Each bound is five standard errors.
    std::vector<float> values(100'001);
    Stream(3).normal(as_column(values), 0, 1);
    CHECK_THAT(moment(values, 1), WithinAbs(0, 0.016));
    CHECK_THAT(moment(values, 2), WithinAbs(1, 0.023));
    CHECK_THAT(moment(values, 4), WithinAbs(3, 0.16));
    Stream(3).uniform(as_column(values), 2, 4);
    CHECK_THAT(moment(values, 1), WithinAbs(3, 0.01));
    CHECK(std::ranges::min(values) >= 2);
    CHECK(std::ranges::max(values) < 4);
    Stream(3).dropout_mask(as_column(values), 0.2F);
    CHECK_THAT(moment(values, 1), WithinAbs(1, 0.008));
    CHECK_THAT(std::ranges::count(values, 0), WithinAbs(20'000, 640));
}

TEST_CASE("a stream depends on its keys and their order, and not on the thread count") {
    const auto draw = [](const Stream& stream, std::size_t threads = 1) {
        set_thread_count(threads);
        std::vector<float> values(30'000);
        stream.uniform(as_column(values), 0, 1);
        return values;
    };
    const Stream root(1);
    CHECK((draw(root.keyed("a").keyed(2), 5) == draw(root.keyed("a").keyed(2))));
    CHECK((draw(root.keyed(1).keyed(2)) != draw(root.keyed(2).keyed(1))));
    CHECK((draw(root.keyed("ab").keyed("c")) != draw(root.keyed("a").keyed("bc"))));
    CHECK((draw(root.keyed(2)) != draw(Stream(2).keyed(1))));
}

TEST_CASE("a shuffle makes every order about equally often") {
    std::vector<int> counts(9);
    for (std::uint64_t epoch = 0; epoch < 6000; ++epoch) {
        std::vector<std::uint32_t> items{0, 1, 2};
        Stream(1).keyed(epoch).shuffle(items);
        ++counts[(items[0] * 3) + items[1]];
    }
    for (int order = 0; order < 9; ++order) {
        CHECK_THAT(counts[order], order % 4 == 0 ? WithinAbs(0, 0) : WithinAbs(1000, 145));
    }
}
