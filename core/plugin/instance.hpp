// One live instance of a trainer: the host's side of every call into a plugin.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "compute/random.hpp"
#include "model/schema.hpp"
#include "model/state.hpp"
#include "plugin/trainer.hpp"

namespace altgrad {

// A batch as the host has it. A view without data is one that the plugin is not shown.
struct Batch {
    std::vector<ConstView> activations;  // layers + 1, from the inputs on
    std::vector<ConstView> errors;       // one a layer
    ConstView targets;
    std::span<const std::int32_t> labels;  // empty in regression
    float scale = 1;
    std::uint64_t epoch = 0;
};

// Where a plugin's reports go. Any may be left empty.
struct Listener {
    std::function<void(std::string_view name, double value)> metric;
    std::function<bool(double fraction)> progress;  // false cancels the call: Interrupted

    // Each gradient that a layer's weights descend: left right', or left if right has no data.
    std::function<void(std::size_t layer, ConstView left, ConstView right)> gradient;
};

// What a trainer is told about the data, and a solver's way to it.
struct Problem {
    Task task = Task::classification;
    std::size_t samples = 0;
    std::function<const Batch&(std::size_t layer, std::size_t first, std::size_t count)> read;
};

// Throws InputError with the trainer's reason if it can't train this.
void check_trainable(const Trainer& trainer, const OptionValues& options,
                     const Architecture& architecture, const Problem& problem);

// The bytes that a trainer says it allocates for itself, for a model that it can train.
double own_memory(const Trainer& trainer, const OptionValues& options,
                  const Architecture& architecture, const Problem& problem);

// Its message names the trainer and its library.
struct PluginError : RunError {
    PluginError(const Trainer& trainer, std::string why)
        : RunError("trainer \"{}\" ({}) failed: {}", trainer.id, trainer.library.path.string(),
                   why),
          reason(std::move(why)) {}

    std::string reason;
};

class Services;

// A plugin's failure is thrown as a PluginError.
class Instance {
public:
    // `state` outlives this, and nothing else replaces its parts meanwhile.
    Instance(const Trainer& trainer, const OptionValues& options, TrainingState& state,
             Problem problem, Stream stream, Listener listener);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    const Trainer& trainer() const { return trainer_; }

    void signal(const Batch& batch, std::size_t layer, View out);
    void step(const Batch& batch, View scores);
    std::uint64_t solve(std::uint64_t pass);  // returns how many passes there are
    void after_step(const Batch& batch);
    void predict(ConstView inputs, View scores);

    // The stage's optimizer, at its scheduled rate, for the steps that follow.
    void use_optimizer(const OptimizerSettings& optimizer);

    bool is_frozen(std::size_t layer) const;

    // One step on a layer, at the rate that the trainer set for it.
    void learn(std::size_t layer, ConstView error, ConstView input);

private:
    template <class Call>
    void call(const Call& into_plugin);
    void destroy();

    const Trainer& trainer_;
    std::unique_ptr<Services> services_;
    void* self_ = nullptr;
};

}  // namespace altgrad
