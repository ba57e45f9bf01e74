#include "run/conformance/checks.hpp"
#include "base/text.hpp"

#include <malloc.h>

#include <array>

#include "run/conformance/fences.hpp"

namespace altgrad::conformance {
namespace {

// Two epochs and a half of the usual setting, whose last batch is a short one.
constexpr std::uint64_t steps_compared = 25;
constexpr std::uint64_t steps_tried = 3;

void require_same(const Trial::Fingerprint& expected, Trial& trial, std::string_view when) {
    const Trial::Fingerprint found = trial.fingerprint();
    const auto [first, second] = std::ranges::mismatch(expected, found);
    if (first != expected.end()) {
        throw Fault("{} came out differently {}", first->first, when);
    }
}

Trial::Fingerprint undisturbed(const Subject& subject) {
    Trial trial = subject.start(subject.usual);
    trial.advance(steps_compared);
    return trial.fingerprint();
}

void try_each(const Subject& subject, std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
        Trial trial = subject.start(setting);
        trial.advance(steps_tried);
        trial.require_finite();
    }
}

std::string runs(const Subject& subject) {
    subject.start(subject.usual).advance(steps_tried);
    return "on " + subject.usual.describe();
}

std::string declares(const Subject& subject) {
    if (subject.trainer.summary.empty()) {
        throw Fault("it has no summary");
    }
    for (const Option& option : subject.trainer.options) {
        if (option.help.empty()) {
            throw Fault("option \"{}\" has no help", option.name);
        }
    }
    const std::vector<Setting> settings = odd_options(subject.trainer, subject.usual);
    try_each(subject, settings);
    return fmt::format("{} declared, {} tried", subject.trainer.options.size(),
                       counted(settings.size(), "other value"));
}

// At the signal level the last layer learns whatever the signal is, and would hide a dead one.
void require_hidden_layers_moved(Trial& trial, const Network& before) {
    for (std::size_t layer = 0; layer + 1 < before.layers.size(); ++layer) {
        if (!trial.learner().instance().is_frozen(layer) &&
            std::ranges::equal(before.layers[layer].weights.values(),
                               trial.state().network.layers[layer].weights.values())) {
            throw Fault("layer {} never changed: its signal is zero", layer);
        }
    }
}

// Halfway from a blind guess to perfection: rules differ too much to ask for more.
std::string learns(const Subject& subject) {
    constexpr std::uint64_t epochs = 30;
    Trial trial = subject.start(subject.usual);
    const Network before = trial.state().network;
    trial.advance_epochs(epochs);
    if (subject.trainer.level == Level::signal) {
        require_hidden_layers_moved(trial, before);
    }
    const Figures figures = trial.test();
    const double chance = 1 / static_cast<double>(subject.usual.outputs);
    const bool classifies = figures.accuracy.has_value();
    const double skill = classifies ? (*figures.accuracy - chance) / (1 - chance)
                                    : 1 - (figures.loss / (chance * (1 - chance)));
    std::string seen = classifies
                           ? fmt::format("{:.0f}% right on new samples, where chance is {:.0f}%",
                                         100 * *figures.accuracy, 100 * chance)
                           : fmt::format("R2 {:.2f} on new samples", skill);
    if (std::isnan(skill) || skill < 0.5) {
        throw Fault("only {}", seen);
    }
    return seen;
}

std::string repeats(const Subject& subject) {
    // glibc fills new memory with this byte's complement, which shows up a read before a write.
    ::mallopt(M_PERTURB, 0xC1);
    const Trial::Fingerprint expected = undisturbed(subject);
    ::mallopt(M_PERTURB, 0xC2);
    Trial again = subject.start(subject.usual);
    again.advance(steps_compared);
    require_same(expected, again, "in a second run with the same seed");
    return "one seed gives the same bits twice";
}

std::string isolates(const Subject& subject) {
    const Trial::Fingerprint expected = undisturbed(subject);
    Setting different = subject.usual;
    ++different.seed;
    Trial trial = subject.start(subject.usual);
    {
        Trial other = subject.start(different);
        for (std::uint64_t step = 1; step < steps_compared; ++step) {
            other.advance(1);
            trial.advance(1);
        }
    }
    trial.advance(1);
    require_same(expected, trial, "beside a second instance");
    return "a second instance changes nothing";
}

std::string resumes(const Subject& subject) {
    const Trial::Fingerprint expected = undisturbed(subject);
    Trial trial = subject.start(subject.usual);
    for (std::uint64_t step = 0; step < steps_compared; ++step) {
        trial.restore();
        trial.advance(1);
    }
    trial.restore();
    require_same(expected, trial, "when restored after each step");
    return "saving and restoring after each step changes nothing";
}

std::string takes_odd_shapes(const Subject& subject) {
    const std::vector<Setting> settings = odd_shapes(subject.trainer, subject.usual);
    try_each(subject, settings);
    return fmt::format("{} models and batch sizes, down to 1", settings.size());
}

std::string keeps_to_buffers(const Subject& subject) {
    const Trainer watched = fenced(subject.trainer);
    const Subject stand_in{watched, subject.usual, subject.announce};
    {
        Trial trial = stand_in.start(subject.usual);
        trial.advance(steps_compared);
        trial.test();
    }
    Setting single = subject.usual;
    single.batch = 1;
    stand_in.start(single).advance(steps_tried);
    return "it writes all of its results and nothing else";
}

std::string stays_finite(const Subject& subject) {
    Setting blank = subject.usual;
    blank.is_blank = true;
    for (const Setting& setting : {subject.usual, blank}) {
        Trial trial = subject.start(setting);
        for (std::uint64_t step = 0; step < steps_compared; ++step) {
            trial.advance(1);
            trial.require_finite();
        }
    }
    return "no NaN, even on all-zero samples of one class";
}

constexpr std::array<Check, 9> checks{{
    {"runs", runs,
     "Samples are columns: a layer's weights are width x inputs, and its error width x samples."},
    {"options", declares,
     "Give the trainer a summary and each option a line of help. Narrow an option's range to the "
     "values that work."},
    {"learns", learns,
     "The host subtracts the gradient, so a signal points uphill; --gradient shows its angle. If "
     "Adam at 0.001 does not suit the rule, declare an optimizer that does."},
    {"repeats", repeats,
     "Draw random numbers from the host's streams, write memory before reading it, and keep "
     "nothing in static variables."},
    {"instances", isolates,
     "Keep everything in the instance or in the host's state, and nothing in static variables."},
    {"resumes", resumes,
     "Keep all that outlasts a step in the host's state, and fill that only when it is new. Map a "
     "tensor anew in each call, and take the step's number from the batch."},
    {"shapes", takes_odd_shapes,
     "Take every size from the network and the batch, whose sample count varies. A model may lack "
     "biases or hidden layers. Refuse in check() what the rule can't train."},
    {"buffers", keeps_to_buffers,
     "Element (r, c) is at r + c * rows. Overwrite the whole result, copy a batch's matrix before "
     "changing it, and map with AG_WRITE to write."},
    {"finite", stays_finite,
     "Guard each division, logarithm and square root: a norm or a variance can be 0, and a class "
     "can have no samples."},
}};

}  // namespace

std::span<const Check> trainer_checks() {
    return checks;
}

}  // namespace altgrad::conformance
