// One stage from its start or a checkpoint to its end: epochs, evaluation, early stopping, saving.
#pragma once

#include <optional>

#include "run/alignment.hpp"
#include "run/journal.hpp"
#include "run/learner.hpp"
#include "run/observer.hpp"
#include "run/stage_clock.hpp"

namespace altgrad {

class StageRun {
public:
    StageRun(const Job& job, const Stage& stage, RunState& state, Journal& journal,
             const Observer& observer);

    // Adds the stage's result to the progress, and saves: the model after the last stage, else a
    // checkpoint. What it throws names the stage and the epoch.
    void run(bool is_last);

private:
    bool is_solver() const { return stage_.trainer->level == Level::solver; }
    std::uint64_t steps_per_epoch() const { return is_solver() ? 1 : learner_->steps_per_epoch(); }
    bool is_over() const;
    std::string position() const;

    void start_learner();
    void train_epoch();
    void solve_pass();
    void record_epoch();
    void measure_alignment(Epoch& epoch);
    void keep_if_best(const Epoch& epoch);
    StageResult conclude();
    void hand_over(bool is_last);

    Figures evaluate(const Samples& samples);
    Evaluation evaluate_held_out();

    // Called wherever the state is whole: shows progress, saves if that is due, and stops if asked.
    void pause(bool evaluating);
    void show(bool evaluating, double share_of_pass);
    void save();

    const Job& job_;
    const Stage& stage_;
    RunState& state_;
    StageProgress& progress_;
    Journal& journal_;
    const Observer& observer_;
    StageClock clock_;
    std::optional<Learner> learner_;
    std::optional<Alignment> alignment_;
    std::size_t epoch_ = 0;  // the one in hand, from 1; 0 before the first
    std::uint64_t saved_step_ = 0;
};

}  // namespace altgrad
