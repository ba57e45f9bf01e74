// Splitting rows and fitting a scaling to them.
#include <catch2/catch_approx.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "data/scaling.hpp"
#include "fixtures.hpp"

namespace altgrad::testing {

using Catch::Approx;

TEST_CASE("a split takes every row once and each class's share to within a row") {
    std::mt19937 random(2);
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        std::vector<std::int32_t> labels(100 + (random() % 300));
        std::ranges::generate(labels, [&] { return (random() % 4) * (random() % 2); });
        const DataSettings settings{.validation = 0.1, .split_seed = seed};
        const Split split = split_rows({.labels = labels}, settings, true);

        Rows joined = split.train;
        joined.insert(joined.end(), split.validation.begin(), split.validation.end());
        joined.insert(joined.end(), split.test.begin(), split.test.end());
        std::ranges::sort(joined);
        CHECK(joined == all_rows(labels.size()));
        for (const std::int32_t label : {0, 1, 2, 3}) {
            const auto held = std::ranges::count(split.test, label,
                                                 [&](std::uint32_t row) { return labels[row]; });
            CHECK(std::abs((5 * held) - std::ranges::count(labels, label)) <= 5);
        }
        CHECK(split_rows({.labels = labels}, {.split_seed = seed}, true).test == split.test);
        CHECK(split_rows({.labels = labels}, {.split_seed = seed + 1}, true).test != split.test);
    }
}

TEST_CASE("a class of one row stays in training, and too few rows are refused") {
    const std::vector<std::int32_t> labels{0, 1, 2, 3, 3, 3, 3, 3, 3, 3};
    const Split split = split_rows({.labels = labels}, {.validation = 0.5}, false);
    CHECK(split.validation.size() == 5);
    CHECK(split.validation.front() >= 3);
    CHECK_THROWS_WITH(split_rows({.labels = labels}, {.validation = 0.01}, false),
                      "10 rows are too few to hold out 1% of them as a validation set");
}

TEST_CASE("a regression's test set has a fifth of each decile") {
    std::vector<float> targets;
    for (const std::uint32_t row : all_rows(100)) {
        targets.push_back(static_cast<float>(row * row));
    }
    const Rows test = split_rows({.targets = {targets.data(), 1, 100}}, {}, true).test;
    REQUIRE(test.size() == 20);
    for (std::size_t index = 0; index < test.size(); ++index) {
        CHECK(test[index] / 10 == index / 2);
    }
}

TEST_CASE("columns are scaled on the rows given, and a constant one becomes 0") {
    const std::vector<float> values{1, 0.1F, 1e7, 3, 0.1F, 1e7 + 2, 8, 0.1F, 1e7 + 4, 99, 99, 99};
    const auto fit = [&](Scale scale) {
        return fit_input_scaling({.floats = {values.data(), 3, 4}}, {0, 1, 2}, scale, 0);
    };
    CHECK(fit(Scale::unit) == Scaling{{1, 0.1F, 1e7}, {1 / 7.0F, 0, 0.25}});
    CHECK(fit(Scale::symmetric) == Scaling{{4.5, 0.1F, 1e7 + 2}, {2 / 7.0F, 0, 0.5}});
    CHECK(fit(Scale::none) == Scaling{{0, 0, 0}, {1, 1, 1}});
    const Scaling standard = fit(Scale::standard);
    CHECK(standard.offset == std::vector<float>{4, 0.1F, 1e7 + 2});
    CHECK(standard.factor[0] == Approx(std::sqrt(3 / 26.0)));
    CHECK(standard.factor[1] == 0);
    CHECK(standard.factor[2] == Approx(std::sqrt(3 / 8.0)));
    CHECK(fit_target_scaling({values.data(), 3, 4}, {0, 1, 2}).factor[1] == 1);
}

TEST_CASE("an image's pixels share one range, and each plane one mean and deviation") {
    const std::vector<std::uint8_t> pixels{0, 0, 10, 30, 0, 16, 10, 30};
    const Records images{.bytes = {pixels.data(), 4, 2}};
    CHECK(fit_input_scaling(images, {0, 1}, Scale::symmetric, 2) ==
          Scaling{std::vector<float>(4, 15), std::vector<float>(4, 1 / 15.0F)});
    const Scaling standard = fit_input_scaling(images, {0, 1}, Scale::standard, 2);
    CHECK(standard.offset == std::vector<float>{4, 4, 20, 20});
    CHECK(standard.factor[0] == Approx(1 / std::sqrt(48.0)));
    CHECK(standard.factor[3] == Approx(0.1));
}

TEST_CASE("a schema comes back from JSON text bit for bit, and a faulty one is refused") {
    const Schema schema{.task = Task::regression,
                        .input_scaling = {{0.1F, 1e-30F, -3e30F}, {1 / 3.0F, 0, 7}},
                        .target_scaling = {{5}, {0.3F}},
                        .outputs = {"prix"},
                        .columns = {{"âge", 0.7F}, {"town", 0, {"", "a\"b"}}},
                        .labels = {"prix"},
                        .header = {"âge", "town", "prix"}};
    const nlohmann::json json = nlohmann::json::parse(schema_to_json(schema).dump());
    CHECK(schema_from_json(json) == schema);
    for (const char* patch :
         {R"({"task": "x"})", R"({"outputs": 3})", R"({"labels": []})", R"({"columns": null})",
          R"({"input_scaling": {"factor": [1]}})", R"({"target_scaling": {"factor": [0]}})",
          R"({"columns": [{"name": "a", "mean": 0, "categories": []}]})"}) {
        nlohmann::json faulty = json;
        faulty.merge_patch(nlohmann::json::parse(patch));
        CHECK_THROWS_WITH(schema_from_json(faulty), ContainsSubstring("its schema"));
    }
}

}  // namespace altgrad::testing
