// What every trainer must do.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "run/conformance/trial.hpp"

namespace altgrad::conformance {

struct Subject {
    // Starts a trial, and says so, in case it is the last thing that the process does.
    Trial start(const Setting& setting) const {
        announce(setting);
        return {trainer, setting};
    }

    const Trainer& trainer;
    Setting usual;
    std::function<void(const Setting&)> announce;
};

struct Check {
    std::string_view name;
    std::string (*run)(const Subject&);  // returns what it saw, or throws Fault or PluginError
    std::string_view advice;
};

// The others are pointless if the first fails.
std::span<const Check> trainer_checks();

}  // namespace altgrad::conformance
