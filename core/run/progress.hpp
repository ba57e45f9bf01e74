// How far a run has come. With its TrainingState, this is all that a checkpoint holds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/state.hpp"
#include "run/result.hpp"

namespace altgrad {

// The stage under way. It starts afresh with each.
struct StageProgress {
    std::size_t epochs = 0;  // or passes, that have their line in metrics.jsonl
    std::size_t passes = 0;  // a solver's in all, once it has said

    // The epoch whose weights the stage would end with: the latest, or under `patience` the best.
    std::size_t kept_epoch = 0;
    Evaluation kept;

    double seconds = 0;
    double train_seconds = 0;

    // Since the last line.
    double epoch_seconds = 0;
    double epoch_train_seconds = 0;
    std::map<std::string, double> reported;
};

struct Progress {
    std::vector<StageResult> finished;
    StageProgress stage;
    double seconds = 0;
    std::uint64_t metrics_bytes = 0;
};

struct RunState {
    Progress progress;
    TrainingState training;
    std::optional<TrainingState> best;  // of the kept epoch under `patience`; without moments
};

// The progress, with the state's step and running tally.
std::string progress_to_text(const RunState& state);
void progress_from_text(std::string_view text, RunState& state);  // throws InputError

}  // namespace altgrad
