#include "plugin/instance.hpp"

#include <array>
#include <cstdio>
#include <utility>

#include "plugin/abi.hpp"
#include "plugin/running.hpp"
#include "plugin/services.hpp"

namespace altgrad {

namespace {

// C++ written straight on the C header can let an exception out, against its rules.
template <class Call, class Report>
ag_status enter(const Trainer& trainer, const Call& into_plugin, const Report& report) {
    const Running running(trainer.library.path);
    try {
        return into_plugin();
    } catch (const std::exception& error) {
        report(error.what());
    } catch (...) {
        report("it threw something that is not a std::exception");
    }
    return AG_ERROR;
}

}  // namespace

void check_trainable(const Trainer& trainer, const OptionValues& options,
                     const Architecture& architecture, const Problem& problem) {
    if (trainer.calls.check == nullptr) {
        return;
    }
    const NetworkDescription network(architecture, problem);
    std::array<char, 1024> reason{};
    const std::size_t capacity = reason.size() - 1;  // so that it ends even if filled
    const ag_status status = enter(
        trainer,
        [&] {
            return trainer.calls.check(network.get(), to_abi(trainer, options).data(),
                                       reason.data(), capacity);
        },
        [&](const char* text) { std::snprintf(reason.data(), capacity, "%s", text); });
    if (status != AG_OK) {
        throw InputError("trainer \"{}\" can't train this model: {}", trainer.id,
                         reason.front() != '\0' ? reason.data() : "it gave no reason");
    }
}

double own_memory(const Trainer& trainer, const OptionValues& options,
                  const Architecture& architecture, const Problem& problem) {
    if (trainer.calls.memory == nullptr) {
        return 0;
    }
    const NetworkDescription network(architecture, problem);
    double bytes = 0;
    const auto ask = [&]() -> ag_status {
        bytes = trainer.calls.memory(network.get(), to_abi(trainer, options).data());
        return AG_OK;
    };
    enter(trainer, ask, [](const char* /*reason*/) {});  // a failed estimate refuses nothing
    return bytes > 0 ? bytes : 0;                        // NaN too
}

template <class Call>
void Instance::call(const Call& into_plugin) {
    const ag_status status =
        enter(trainer_, into_plugin, [&](const char* text) { services_->set_error(text); });
    // Both count even if the plugin returned AG_OK: its work may be half done.
    const auto [reason, was_cancelled] = services_->end_call();
    if (was_cancelled) {
        throw Interrupted("interrupted");
    }
    if (status != AG_OK || reason) {
        throw PluginError(
            trainer_, reason.value_or(fmt::format("it returned status {} and no reason", status)));
    }
}

Instance::Instance(const Trainer& trainer, const OptionValues& options, TrainingState& state,
                   Problem problem, Stream stream, Listener listener)
    : trainer_(trainer),
      services_(std::make_unique<Services>(trainer.id, state, std::move(problem), stream,
                                           std::move(listener))) {
    remember_for_crashes(trainer.library.path);
    ag_status status = AG_ERROR;
    try {
        call([&] {
            return status = trainer.calls.create(services_->table(), services_->network(),
                                                 to_abi(trainer, options).data(), &self_);
        });
    } catch (...) {
        if (status == AG_OK) {
            destroy();
        }
        throw;
    }
    services_->mark_created();
}

Instance::~Instance() {
    destroy();
}

void Instance::destroy() {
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
