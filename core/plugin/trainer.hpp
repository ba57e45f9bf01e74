// A trainer as its plugin declared it, checked and in the host's own types.
#pragma once

#include <altgrad/plugin.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "model/optimizer.hpp"
#include "model/options.hpp"

namespace altgrad {

enum class Level { signal, step, solver };
constexpr auto names_of(Level /*unused*/) {
    return Names<3>{"signal", "step", "solver"};
}

double as_number(const OptionValue& value);  // 0 for text

struct Bound {
    double value;
    bool excluded;
};

struct Option {
    // What it takes, in words: "a number above 0", "one of "layer", "sweep"".
    std::string expectation() const;

    // Whether `value` is of this option's type and in its range.
    bool accepts(const OptionValue& value) const;

    std::string name;
    std::string help;
    OptionValue default_value;  // its alternative is the option's type
    std::optional<Bound> min;
    std::optional<Bound> max;
    std::vector<std::string> choices;
};

struct Library {
    std::filesystem::path path;
    std::string version;

    std::string checksum() const;
};

struct Trainer {
    std::string id;
    std::string summary;
    Level level = Level::signal;
    std::vector<Option> options;
    std::optional<OptimizerSettings> optimizer;  // the one that suits it
    Library library;

    // The plugin's tables at this host's size; what an older plugin lacks is null.
    ag_trainer calls{};
    ag_predictor predictor{};

    // Its model is not the plain forward pass.
    bool predicts() const { return predictor.predict != nullptr; }
};

}  // namespace altgrad
