// A pipeline with every setting resolved and checked.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compute/settings.hpp"
#include "data/settings.hpp"
#include "model/init.hpp"
#include "model/network.hpp"
#include "model/optimizer.hpp"
#include "plugin/trainer.hpp"

namespace altgrad {

struct ModelSettings {
    std::vector<std::size_t> hidden{100};
    Activation activation = Activation::tanh;
    std::optional<Output> output;  // else softmax, or linear in regression
    bool bias = true;
    InitSettings init;
    std::optional<std::array<float, 2>> targets;  // linear output: else -1 and +1
};

enum class Reduction { mean, sum };
constexpr auto names_of(Reduction /*unused*/) {
    return Names<2>{"mean", "sum"};
}

inline constexpr std::size_t usual_epochs = 10;

struct Stage {
    std::size_t number = 1;  // its place in the file, disabled stages counted
    std::string name;
    bool enabled = true;
    const Trainer* trainer = nullptr;  // in the Catalog
    OptionValues options;

    // Signal and step levels.
    std::optional<std::size_t> epochs = usual_epochs;  // else prepare_job suits them to the data
    std::size_t batch = 64;
    bool shuffle = true;
    Reduction reduction = Reduction::mean;
    OptimizerSettings optimizer;
    Schedule schedule;
    std::optional<std::size_t> patience;

    double dropout = 0;  // signal level
};

struct Pipeline {
    std::string name;
    std::uint64_t seed = 1;
    double checkpoint_seconds = 30;
    DataSettings data;
    ModelSettings model;
    ComputeSettings compute;
    std::vector<Stage> stages;
    const Trainer* reference = nullptr;  // what alignment is measured against, if it is loaded
};

}  // namespace altgrad
