// Loads libraries, of which any may be broken. A library is never unloaded.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plugin/trainer.hpp"

namespace altgrad {

struct Loaded {
    std::filesystem::path path;
    std::vector<Trainer> trainers;
    std::optional<std::string> refusal;
};

inline constexpr std::chrono::seconds time_to_load{10};

// Tries them in a child process first: a file cut short crashes the system's loader, and a
// library's initializers can do anything.
std::vector<Loaded> load_libraries(std::span<const std::filesystem::path> paths,
                                   std::chrono::milliseconds limit = time_to_load);

// The names that a library exports, bar the entry point.
std::vector<std::string> stray_exports(const std::filesystem::path& path);

}  // namespace altgrad
