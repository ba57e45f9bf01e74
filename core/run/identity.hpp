// What makes one run the same as another: all that its result depends on, bar the machine.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/job.hpp"

namespace altgrad {

struct Identity {
    std::map<std::string, std::string> settings;  // by their keys in --set

    // Checksums. They stand for the paths, so files may move.
    std::string data;
    std::string initial_model;
    std::map<std::string, std::string> libraries;  // by trainer

    bool operator==(const Identity&) const = default;
};

Identity identity_of(const Job& job);

struct Changes {
    std::vector<std::string> inputs;  // a line each: settings, data, the initial model
    std::vector<std::string> libraries;
};

Changes changes_between(const Identity& before, const Identity& now);

void write_identity(const std::filesystem::path& file, const Identity& identity);
Identity read_identity(const std::filesystem::path& file);  // throws InputError

}  // namespace altgrad
