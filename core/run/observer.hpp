// What a run tells whoever shows its progress.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "run/job.hpp"
#include "run/progress.hpp"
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

// All but `epoch` and `evaluating`, after this many epochs or passes.
Activity activity_of(const Job& job, const Stage& stage, const RunState& state, double epochs_done);

// Any may be left empty.
struct Observer {
    std::function<void(const Activity&)> activity;  // about ten times a second
    std::function<void(const Epoch&)> epoch;
    std::function<void(const StageResult&)> stage;  // also those that a checkpoint holds
};

}  // namespace altgrad
