// A trainer at work on one setting, through the same Learner as in a run.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "run/conformance/setting.hpp"
#include "run/figures.hpp"
#include "run/learner.hpp"

namespace altgrad::conformance {

// What is wrong with a trainer.
struct Fault : Error {
    using Error::Error;
};

class Trial {
public:
    Trial(const Trainer& trainer, const Setting& setting);

    // Takes this many batches, or as many of a solver's passes as there are.
    void advance(std::uint64_t steps);
    void advance_epochs(std::uint64_t epochs);

    // Goes on with a new instance and a copy of the state, as after a checkpoint.
    void restore();

    // The same with the stage changed by `edit`.
    void restore(const std::function<void(Stage&)>& edit);

    // On samples that it has not seen, and on those that it learns from.
    Figures test() { return measure(test_); }
    Figures score_training_set() { return measure(train_); }

    // Throws Fault if a weight, the trainer's state or the loss is NaN or infinite.
    void require_finite();

    // The bits of all that a run would save or report, by name.
    using Fingerprint = std::map<std::string, std::string>;
    Fingerprint fingerprint();

    TrainingState& state() { return state_; }
    Learner& learner() { return *learner_; }

private:
    Figures measure(const Samples& samples);

    std::map<std::string, const Matrix*> tensors() const;

    std::uint64_t seed_;
    Samples train_;
    Samples test_;
    Stage stage_;
    TrainingState state_;
    std::optional<Learner> learner_;
    std::uint64_t passes_ = 1;
};

}  // namespace altgrad::conformance
