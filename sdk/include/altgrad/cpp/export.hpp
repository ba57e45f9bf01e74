// Turns a C++ class into a trainer of the C interface. A rule has
//
//     struct Options { ... };
//     static void declare(ag::Declaration<Options>&);
//     Rule(ag::Host&, const ag::Network&, const Options&);
//
// the one member of its level,
//
//     void signal(const ag::Batch&, const ag::Layer&, arma::fmat& out);
//     void step(const ag::Batch&, arma::fmat& scores);
//     void solve(std::uint64_t pass);
//
// and any of these:
//
//     static void check(const ag::Network&, const Options&);     // throws to refuse
//     static double memory(const ag::Network&, const Options&);  // its own bytes
//     void after_step(const ag::Batch&);
//     std::uint64_t passes() const;                              // a solver's; else 1
//     void predict(const arma::fmat& inputs, arma::fmat& scores);
//
// An exception from any of them ends the stage with its message.
#pragma once

#include <altgrad/cpp/declaration.hpp>
#include <altgrad/cpp/host.hpp>
#include <altgrad/cpp/network.hpp>
#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace ag {
namespace detail {

template <class Action, class Report>
ag_status guarded(const Action& action, const Report& report) noexcept {
    try {
        action();
        return AG_OK;
    } catch (const HostError& error) {
        return error.status;
    } catch (const std::exception& error) {
        // Armadillo's words for it don't say what is wrong.
        const bool is_misfit = std::strstr(error.what(), "size is fixed") != nullptr;
        report(is_misfit ? "it assigned another shape to one of the host's matrices (samples are "
                           "columns, and weights are width x inputs)"
                         : error.what());
    } catch (...) {
        report("it threw something that is not a std::exception");
    }
    return AG_ERROR;
}

template <class Rule>
class Instance {
public:
    using Options = typename Rule::Options;

    template <ag_level Level>
    static ag_trainer describe(const char* id) {
        ag_trainer trainer{};
        trainer.struct_size = sizeof(ag_trainer);
        trainer.level = Level;
        trainer.id = id;
        declaration().describe(trainer);
        trainer.create = create;
        trainer.destroy = [](void* self) { delete static_cast<Instance*>(self); };
        if constexpr (Level == AG_LEVEL_SIGNAL) {
            trainer.signal = signal;
        } else if constexpr (Level == AG_LEVEL_STEP) {
            trainer.step = step;
        } else {
            trainer.solve = solve;
        }
        trainer.check = check;
        if constexpr (requires { &Rule::memory; }) {
            trainer.memory = memory;
        }
        if constexpr (requires { &Rule::after_step; }) {
            trainer.after_step = [](void* self, const ag_batch* batch) {
                return call(self,
                            [&](Instance& it) { it.rule_.after_step(it.batch_.show(*batch)); });
            };
        }
        if constexpr (requires { &Rule::predict; }) {
            trainer.extension = [](const char* wanted) -> const void* {
                static constexpr ag_predictor predictor{sizeof(ag_predictor), predict};
                return std::string_view(wanted) == AG_EXTENSION_PREDICT ? &predictor : nullptr;
            };
        }
        return trainer;
    }

private:
    Instance(const ag_host* host, const ag_network& network, const ag_value* values)
        : services_(host),
          host_(host, network.layer_count),
          network_(host, network),
          options_(declaration().parse(values)),
          batch_(network.layer_count),
          rule_(host_, network_, options_) {}

    static const Declaration<Options>& declaration() {
        static const struct Declared : Declaration<Options> {
            Declared() { Rule::declare(*this); }
        } declared;
        return declared;
    }

    template <class Action>
    static ag_status call(void* self, const Action& action) {
        Instance& it = *static_cast<Instance*>(self);
        return guarded([&] { action(it); },
                       [&](const char* reason) { it.services_->set_error(it.services_, reason); });
    }

    static ag_status create(const ag_host* host, const ag_network* network, const ag_value* values,
                            void** self) {
        return guarded([&] { *self = new Instance(host, *network, values); },
                       [&](const char* reason) { host->set_error(host, reason); });
    }

    static ag_status check(const ag_network* network, const ag_value* values, char* reason,
                           std::size_t capacity) {
        return guarded(
            [&] {
                const Network shapes(nullptr, *network);
                [[maybe_unused]] const Options options = declaration().parse(values);
                if constexpr (requires { &Rule::check; }) {
                    Rule::check(shapes, options);
                }
            },
            [&](const char* text) { std::snprintf(reason, capacity, "%s", text); });
    }

    // An estimate that fails is no reason to refuse a run.
    static double memory(const ag_network* network, const ag_value* values) {
        double bytes = 0;
        guarded(
            [&] { bytes = Rule::memory(Network(nullptr, *network), declaration().parse(values)); },
            [](const char* /*reason*/) {});
        return bytes;
    }

    static ag_status signal(void* self, const ag_batch* batch, std::uint32_t layer,
                            const ag_tensor* out) {
        return call(self, [&](Instance& it) {
            it.rule_.signal(it.batch_.show(*batch), it.network_.layer(layer), it.out_.over(*out));
        });
    }

    static ag_status step(void* self, const ag_batch* batch, const ag_tensor* scores) {
        return call(self, [&](Instance& it) {
            it.rule_.step(it.batch_.show(*batch), it.out_.over(*scores));
        });
    }

    static ag_status solve(void* self, std::uint64_t pass, std::uint64_t* passes) {
        return call(self, [&](Instance& it) {
            it.rule_.solve(pass);
            if constexpr (requires { &Rule::passes; }) {
                *passes = it.rule_.passes();
            }
        });
    }

    static ag_status predict(void* self, const ag_tensor* inputs, const ag_tensor* scores) {
        return call(self, [&](Instance& it) {
            it.rule_.predict(std::as_const(it.in_.over(*inputs)), it.out_.over(*scores));
        });
    }

    const ag_host* services_;
    Host host_;
    const Network network_;
    const Options options_;
    Batch batch_;
    View<float> in_;
    View<float> out_;
    Rule rule_;
};

template <std::size_t Count>
class Plugin {
public:
    explicit Plugin(const std::array<ag_trainer, Count>& trainers) : trainers_(trainers) {
        for (std::size_t index = 0; index < Count; ++index) {
            pointers_[index] = &trainers_[index];
        }
    }

    const ag_plugin* descriptor() const { return &descriptor_; }

private:
    std::array<ag_trainer, Count> trainers_;
    std::array<const ag_trainer*, Count> pointers_{};
    ag_plugin descriptor_{sizeof(ag_plugin),
                          AG_VERSION_MAJOR,
                          AG_VERSION_MINOR,
                          AG_VERSION_MINOR,
                          AG_PLUGIN_VERSION,
                          pointers_.data(),
                          Count};
};

}  // namespace detail

template <class Rule>
ag_trainer signal_trainer(const char* id) {
    return detail::Instance<Rule>::template describe<AG_LEVEL_SIGNAL>(id);
}

template <class Rule>
ag_trainer step_trainer(const char* id) {
    return detail::Instance<Rule>::template describe<AG_LEVEL_STEP>(id);
}

template <class Rule>
ag_trainer solver_trainer(const char* id) {
    return detail::Instance<Rule>::template describe<AG_LEVEL_SOLVER>(id);
}

}  // namespace ag

// Exports a library's trainers: AG_PLUGIN(ag::signal_trainer<Mine>("mine"), ...)
#define AG_PLUGIN(...)                                                       \
    const ag_plugin* ag_plugin_v1() {                                        \
        try {                                                                \
            static const ag::detail::Plugin plugin(std::array{__VA_ARGS__}); \
            return plugin.descriptor();                                      \
        } catch (...) {                                                      \
            return nullptr;                                                  \
        }                                                                    \
    }
