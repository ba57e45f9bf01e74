// Keeps a run's times, which add up over all the processes that have worked on it.
#pragma once

#include <chrono>
#include <utility>

#include "run/progress.hpp"

namespace altgrad {

class Stopwatch {
public:
    // Seconds since it was made, or since the last lap.
    double lap() {
        const auto before = std::exchange(start_, std::chrono::steady_clock::now());
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class StageClock {
public:
    explicit StageClock(Progress& progress) : progress_(progress) {}

    // Each books the time since the last call to either.
    void book_training() {
        const double seconds = book_other();
        progress_.stage.train_seconds += seconds;
        progress_.stage.epoch_train_seconds += seconds;
    }

    double book_other() {
        const double seconds = stopwatch_.lap();
        progress_.seconds += seconds;
        progress_.stage.seconds += seconds;
        progress_.stage.epoch_seconds += seconds;
        since_saved += seconds;
        since_shown += seconds;
        return seconds;
    }

    double since_saved = 0;
    double since_shown = 1;  // a stage shows at once

private:
    Progress& progress_;
    Stopwatch stopwatch_;
};

}  // namespace altgrad
