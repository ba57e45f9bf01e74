#include "plugin/instance.hpp"

#include <array>
#include <utility>

#include "plugin/abi.hpp"
#include "plugin/running.hpp"
#include "plugin/services.hpp"

namespace altgrad {

void check_trainable(const Trainer& trainer, const OptionValues& options,
                     const Architecture& architecture, const Problem& problem) {
    if (trainer.calls.check == nullptr) {
        return;
    }
    const NetworkDescription network(architecture, problem);
    const Running running(trainer.library.path);
    std::array<char, 1024> reason{};
    if (trainer.calls.check(network.get(), to_abi(trainer, options).data(), reason.data(),
                            reason.size() - 1) != AG_OK) {
        throw InputError("trainer \"{}\" can't train this model: {}", trainer.id, reason.data());
    }
}

template <class Call>
void Instance::call(const Call& into_plugin) {
    const Running running(trainer_.library.path);
    const ag_status status = into_plugin();
    const std::optional<std::string> reason = services_->end_call();
    if (status == AG_CANCELLED && services_->was_cancelled()) {
        throw Interrupted("interrupted");
    }
    // A failed service counts even if the plugin went on: its result would be wrong.
    if (status != AG_OK || reason) {
        throw RunError("trainer \"{}\" ({}) failed: {}", trainer_.id,
                       trainer_.library.path.string(),
                       reason.value_or(fmt::format("it returned status {} and no reason", status)));
    }
}

Instance::Instance(const Trainer& trainer, const OptionValues& options, TrainingState& state,
                   Problem problem, Stream stream, Listener listener)
    : trainer_(trainer),
      services_(
          std::make_unique<Services>(state, std::move(problem), stream, std::move(listener))) {
    call([&] {
        return trainer.calls.create(services_->table(), services_->network(),
                                    to_abi(trainer, options).data(), &self_);
    });
    services_->mark_created();
}

Instance::~Instance() {
    const Running running(trainer_.library.path);
    trainer_.calls.destroy(self_);
}

void Instance::signal(const Batch& batch, std::size_t layer, View out) {
    const ag_tensor result = to_abi(out);
    call([&] {
        return trainer_.calls.signal(self_, services_->describe(batch),
                                     static_cast<std::uint32_t>(layer), &result);
    });
}

void Instance::step(const Batch& batch, View scores) {
    const ag_tensor result = to_abi(scores);
    call([&] { return trainer_.calls.step(self_, services_->describe(batch), &result); });
}

std::uint64_t Instance::solve(std::uint64_t pass) {
    std::uint64_t passes = 1;
    call([&] { return trainer_.calls.solve(self_, pass, &passes); });
    return passes;
}

void Instance::after_step(const Batch& batch) {
    if (trainer_.calls.after_step != nullptr) {
        call([&] { return trainer_.calls.after_step(self_, services_->describe(batch)); });
    }
}

void Instance::after_epoch(std::uint64_t epoch) {
    if (trainer_.calls.after_epoch != nullptr) {
        call([&] { return trainer_.calls.after_epoch(self_, epoch); });
    }
}

void Instance::predict(ConstView inputs, View scores) {
    const ag_tensor source = to_abi(inputs);
    const ag_tensor result = to_abi(scores);
    call([&] { return trainer_.predictor.predict(self_, &source, &result); });
}

void Instance::use_optimizer(const OptimizerSettings& optimizer) {
    services_->use_optimizer(optimizer);
}

bool Instance::is_frozen(std::size_t layer) const {
    return services_->is_frozen(layer);
}

void Instance::learn(std::size_t layer, ConstView error, ConstView input) {
    services_->learn_layer(layer, error, input);
}

}  // namespace altgrad
