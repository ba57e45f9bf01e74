// One stage's trainer at work on a model: a batch or a pass at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "config/pipeline.hpp"
#include "data/samples.hpp"
#include "model/state.hpp"
#include "plugin/instance.hpp"
#include "run/forward_pass.hpp"

namespace altgrad {

// It keeps nothing of its own that matters: a new one on a copy of the state carries on with the
// same bits. `stage`, `train` and `state` must outlive it.
class Learner {
public:
    Learner(const Stage& stage, std::uint64_t seed, const Samples& train, TrainingState& state,
            Listener listener = {});

    std::uint64_t steps_per_epoch() const;

    // Signal and step levels: learns from batch number state.step, adds it to state.running
    // (which starts afresh with each epoch) and counts the step. True if that ended an epoch.
    bool train_batch();

    // The update alone, from these samples: no step is counted, and nothing is called after it.
    void learn_from(std::span<const std::uint32_t> picks, std::uint64_t epoch);

    // Solver level: makes pass number state.step and counts it. Returns how many there are.
    std::uint64_t solve_pass();

    // For a Scorer.
    Instance& instance() { return instance_; }

private:
    std::span<const std::uint32_t> next_picks(std::uint64_t epoch);
    ConstView count_batch(ConstView scores);
    void signal_step();
    Problem problem();
    const Batch& read(std::size_t layer, std::size_t first, std::size_t count);

    const Stage& stage_;
    const Samples& train_;
    TrainingState& state_;
    Stream stream_;
    ForwardPass pass_;
    std::vector<std::uint32_t> order_;
    std::uint64_t ordered_epoch_ = UINT64_MAX;
    std::vector<Buffer> errors_;
    Buffer outputs_;
    Instance instance_;
};

}  // namespace altgrad
