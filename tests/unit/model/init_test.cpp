#include "model/init.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>
#include <numeric>

using namespace altgrad;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

TEST_CASE("orthogonal weights are orthonormal along their shorter side") {
    const Network network = random_network({{33, 70, 70, 5}}, {InitKind::orthogonal}, 1);
    for (const Layer& layer : network.layers) {
        const ConstView w = layer.weights.values();
        const auto at = [&](std::size_t along, std::size_t which) {
            return w.rows >= w.cols ? w(along, which) : w(which, along);
        };
        const std::size_t count = std::min(w.rows, w.cols);
        double worst = 0;
        for (std::size_t pair = 0; pair < count * count; ++pair) {
            double dot = pair / count == pair % count ? -1 : 0;
            for (std::size_t along = 0; along < std::max(w.rows, w.cols); ++along) {
                dot += at(along, pair / count) * at(along, pair % count);
            }
            worst = std::max(worst, std::abs(dot));
        }
        CHECK(worst < 1e-5);
    }
}

TEST_CASE("orthogonal weights favour no sign, as a bare QR's would") {
    int positive = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        positive += random_network({{3, 3}}, {}, seed).layers[0].weights.values()(0, 0) > 0 ? 1 : 0;
    }
    CHECK_THAT(positive, WithinAbs(200, 50));
}

TEST_CASE("each other init has the range and the spread of its definition") {
    const auto check = [](const InitSettings& init, double mean_square, double highest) {
        const Network network = random_network({{300, 100}}, init, 1);
        const ConstView w = network.layers[0].weights.values();
        CHECK_THAT(std::inner_product(w.begin(), w.end(), w.begin(), 0.0) / 30'000,
                   WithinRel(mean_square, 0.04));
        CHECK(std::ranges::max(w) < highest);
        CHECK(std::ranges::count(network.layers[0].bias.values(), 0) == 100);
    };
    check({InitKind::xavier}, 2.0 / 400, std::sqrt(6.0 / 400));
    check({InitKind::he}, 2.0 / 300, std::sqrt(6.0 / 300));
    check({InitKind::fan_in}, 1.0 / 900, std::sqrt(1.0 / 300));
    check({.kind = InitKind::uniform, .low = 0, .high = 2}, 4.0 / 3, 2);
    check({.kind = InitKind::normal, .deviation = 0.05}, 0.0025, 0.3);
}
