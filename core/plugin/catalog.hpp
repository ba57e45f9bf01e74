// Finds the plugins, and holds their trainers.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/trainer.hpp"

namespace altgrad {

struct RefusedLibrary {
    std::filesystem::path path;
    std::string reason;
};

struct Catalog {
    const Trainer* find(std::string_view id) const;

    // Why `id` is not here: the nearest id, the trainers that are, the folders searched and the
    // libraries refused. Several lines.
    std::string explain_missing(std::string_view id) const;

    std::vector<Trainer> trainers;  // by id
    std::vector<RefusedLibrary> refused;
    std::vector<std::filesystem::path> folders;
};

// `chosen` (--plugin-dir), ALTGRAD_PLUGIN_PATH, the user's data folder, and the program's own.
std::vector<std::filesystem::path> plugin_folders(std::span<const std::filesystem::path> chosen);

// Loads every *.so in the folders. Two libraries with one id are an InputError.
Catalog load_catalog(std::vector<std::filesystem::path> folders);

}  // namespace altgrad
