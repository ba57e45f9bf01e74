// Accuracy, confusion, RMSE and R2 against sums done by hand.
#include "run/figures.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

using namespace altgrad;
using Catch::Approx;

TEST_CASE("a confusion matrix has a row for each true class") {
    const Schema schema{.outputs = {"a", "b"}};
    const std::vector<float> scores{2, 0, 2, 0, 0, 2};
    const std::vector<float> targets{1, 0, 0, 1, 0, 1};
    const std::vector<std::int32_t> labels{0, 1, 1};
    Measurement measurement(schema, Output::softmax);
    measurement.add({.targets = {targets.data(), 2, 3}, .labels = labels}, {scores.data(), 2, 3});

    const Figures figures = measurement.figures();
    CHECK(figures.confusion == std::vector<std::vector<std::uint64_t>>{{1, 0}, {1, 1}});
    CHECK(figures.predicted == std::vector{0, 0, 1});
    CHECK(figures.accuracy == 2.0 / 3);
    CHECK(figures.loss == Approx(std::log(1 + std::exp(-2)) + (2.0 / 3)));
    CHECK_FALSE(figures.rmse);
}

TEST_CASE("regression is judged in the targets' own units, over all chunks") {
    // The first target is 100, 110, 120, 130 and is missed by 5 each time; the second is constant.
    const Schema schema{.task = Task::regression,
                        .target_scaling = {{100, 7}, {0.1F, 1}},
                        .outputs = {"price", "constant"}};
    const std::vector<float> targets{0, 0, 1, 0, 2, 0, 3, 0};
    const std::vector<float> scores{0.5, 0, 0.5, 0, 2.5, 0, 2.5, 0};
    Measurement measurement(schema, Output::linear);
    measurement.add({.targets = {targets.data(), 2, 1}}, {scores.data(), 2, 1});
    measurement.add({.targets = {&targets[2], 2, 3}}, {&scores[2], 2, 3});

    const Figures figures = measurement.figures();
    CHECK(figures.targets.at(0).rmse == Approx(5));
    CHECK(figures.targets.at(0).r2 == Approx(1 - (100.0 / 500)));
    CHECK(figures.targets.at(1).r2 == 1);
    CHECK(figures.r2.value() == Approx(0.9));
    CHECK_FALSE(figures.accuracy);
}
