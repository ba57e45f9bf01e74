// How far a rule's updates point from backpropagation's: the field's usual diagnostic.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "config/pipeline.hpp"
#include "data/samples.hpp"
#include "model/state.hpp"

namespace altgrad {

// Whether `stage` can be compared with `reference`, which may be null. A solver has no updates to
// compare, and the reference's own angles are zero.
bool has_alignment(const Stage& stage, const Trainer* reference);

// Compares a stage's trainer with a signal-level one on a fixed batch, without the stage's dropout.
// Each takes one step on its own copy of the state, so measuring changes nothing.
class Alignment {
public:
    // `train` and the trainers must outlive it.
    Alignment(Stage stage, const Trainer& reference, std::uint64_t seed, const Samples& train);

    // Degrees by layer, from 0: between the signals D of the hidden layers, or for a step-level
    // rule between the gradients handed to the optimizer. A layer that is given none is left out.
    // Throws RunError if a trainer fails.
    std::map<std::size_t, double> angles(const TrainingState& state) const;

private:
    std::map<std::size_t, Matrix> updates(const Stage& stage, TrainingState state) const;

    Stage rule_;
    Stage reference_;
    std::uint64_t seed_;
    const Samples& train_;
    std::vector<std::uint32_t> picks_;
};

}  // namespace altgrad
