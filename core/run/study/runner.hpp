// Runs what a study still lacks, side by side.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "run/study/plan.hpp"

namespace altgrad {

struct StudyProgress {
    std::size_t total = 0;  // runs and trials that were left to do
    std::size_t ended = 0;
    double under_way = 0;  // the sum of the running ones' fractions
};

struct StudyObserver {
    std::function<void(const StudyProgress&)> progress;  // many times a second; may be empty
    std::function<void(const Slot&, const StudyProgress&)> ended;
};

// The caller holds open_study_folder's lock. A run's failure is recorded, and the rest go on.
// Throws Interrupted once the workers have saved after stop_requested(). If tuning finds another
// winner than the one whose runs are there, they are left as they are, and it returns the refusal.
std::optional<std::string> run_study(StudyPlan& plan, std::span<const std::string> worker_command,
                                     const StudyObserver& observer);

}  // namespace altgrad
