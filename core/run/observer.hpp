// What a run tells whoever shows its progress.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "config/pipeline.hpp"
#include "run/result.hpp"

namespace altgrad {

// Where a stage is now.
struct Activity {
    const Stage* stage = nullptr;
    std::size_t epoch = 0;   // or pass, from 1
    std::size_t epochs = 0;  // 0 until a solver has said
    double fraction = 0;     // of the stage
    bool evaluating = false;
    std::optional<Figures> running;
    std::optional<double> samples_per_second;
    std::optional<double> seconds_left;  // in the stage
};

// Any may be left empty.
struct Observer {
    std::function<void(const Activity&)> activity;  // about ten times a second
    std::function<void(const Epoch&)> epoch;
    std::function<void(const StageResult&)> stage;  // also those that a checkpoint holds
};

}  // namespace altgrad
