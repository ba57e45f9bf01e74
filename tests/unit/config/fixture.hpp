// Hand-made trainers, and pipelines read from text.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "config/overrides.hpp"
#include "config/read.hpp"
#include "config/resolve.hpp"
#include "config/toml.hpp"

namespace altgrad::test {

using Catch::Matchers::ContainsSubstring;
using Sets = std::vector<std::string>;

inline const Catalog& catalog() {
    static const Catalog made = [] {
        Catalog result;
        result.trainers = {
            {.id = "bp"},
            {.id = "dfa",
             .options = {{.name = "gain", .default_value = 1.0, .min = Bound{0, true}}}},
            {.id = "own-way", .level = Level::step},
            {.id = "solver",
             .level = Level::solver,
             .options =
                 {{.name = "passes", .default_value = std::int64_t{1}, .min = Bound{1, false}},
                  {.name = "order", .default_value = "layer", .choices = {"layer", "sweep"}}}},
            {.id = "stepper",
             .level = Level::step,
             .optimizer =
                 OptimizerSettings{.kind = OptimizerKind::sgd, .lr = 0.25, .momentum = 0.5}},
        };
        result.trainers[2].predictor.predict = [](void*, const ag_tensor*, const ag_tensor*) {
            return ag_status{};
        };
        return result;
    }();
    return made;
}

inline Node parse(const std::string& text) {
    return parse_toml({"mine.toml", text, "/project"});
}

inline Pipeline read(const std::string& text, const Sets& sets = {}) {
    return resolve_pipeline(with_overrides(parse(text), parse_overrides(sets)), catalog());
}

// Four lines, the last of which is `trainer = "ID"`.
inline std::string one_stage(const std::string& trainer, const std::string& more = "") {
    return "[data]\nsource = \"digits\"\n[[stage]]\ntrainer = \"" + trainer + "\"\n" + more;
}

template <class Action>
std::string refusal_of(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

inline std::string refusal(const std::string& text, const Sets& sets = {}) {
    return refusal_of([&] { read(text, sets); });
}

// The notes made while it lives.
struct Notes {
    ~Notes() { redirect_notes(before); }

    std::vector<std::string> lines;
    NoteSink before = redirect_notes([this](std::string_view line) { lines.emplace_back(line); });
};

}  // namespace altgrad::test
