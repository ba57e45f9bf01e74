// The conformance suite. Each check has a process of its own, so a crash or a hang is a finding.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace altgrad::conformance {

struct Request {
    std::filesystem::path library;
    std::string trainer;  // else all
    bool wants_gradient = false;
    std::chrono::milliseconds limit;  // for each check
};

struct Finding {
    std::string trainer;  // empty for one on the library as a whole
    std::string check;
    bool passed = false;
    std::string detail;

    // Of a failure.
    std::string setting;
    std::string printed;  // by the plugin
    std::string advice;

    // Of the gradient: degrees for each layer, NaN where the update or the gradient is zero.
    std::vector<double> angles_at_first;
    std::vector<double> angles_later;
};

// Reports each finding as it is made. Throws InputError if there is no such file or trainer.
void examine(const Request& request, const std::function<void(const Finding&)>& report);

}  // namespace altgrad::conformance
