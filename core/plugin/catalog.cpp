#include "plugin/catalog.hpp"

#include <fmt/ranges.h>
#include <fmt/std.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "plugin/loader.hpp"

namespace altgrad {
namespace {

std::vector<fs::path> libraries_in(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        if (entry.path().extension() == ".so") {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

void add_trainers(Catalog& catalog, Loaded& library) {
    if (library.refusal) {
        catalog.refused.push_back({library.path, *library.refusal});
    }
    for (Trainer& trainer : library.trainers) {
        if (const Trainer* other = catalog.find(trainer.id)) {
            throw InputError(
                "two libraries offer the trainer \"{}\": {} and {}\nRemove one, or change its id.",
                trainer.id, other->library.path.string(), library.path.string());
        }
        catalog.trainers.push_back(std::move(trainer));
    }
}

}  // namespace

const Trainer* Catalog::find(std::string_view id) const {
    const auto found = std::ranges::find(trainers, id, &Trainer::id);
    return found != trainers.end() ? &*found : nullptr;
}

std::string Catalog::explain_missing(std::string_view id) const {
    std::vector<std::string> ids(trainers.size());
    std::ranges::transform(trainers, ids.begin(), &Trainer::id);
    std::string text;
    if (const auto nearest = nearest_name(id, ids)) {
        text = fmt::format("Did you mean \"{}\"?\n", *nearest);
    }
    text +=
        ids.empty() ? "No trainer was found." : fmt::format("Trainers: {}", fmt::join(ids, ", "));
    text += fmt::format("\nFolders searched: {}", fmt::join(folders, ", "));
    for (const RefusedLibrary& library : refused) {
        text += fmt::format("\nRefused {}: {}", library.path, library.reason);
    }
    return text;
}

std::vector<fs::path> plugin_folders(std::span<const fs::path> chosen) {
    std::vector<fs::path> folders;
    for (const fs::path& folder : chosen) {
        if (!fs::is_directory(folder)) {
            throw InputError("--plugin-dir {} is not a folder", folder);
        }
        folders.push_back(fs::absolute(folder).lexically_normal());
    }
    const char* const search_path = std::getenv("ALTGRAD_PLUGIN_PATH");
    std::istringstream entries(search_path != nullptr ? search_path : "");
    for (std::string entry; std::getline(entries, entry, ':');) {
        if (!entry.empty()) {  // which, in PATH, would mean the working directory
            folders.push_back(fs::absolute(expand_home(entry)).lexically_normal());
        }
    }
    if (const fs::path data = user_data_folder(); !data.empty()) {
        folders.push_back(data / "plugins");
    }
    folders.push_back(installation_folder() / "lib/altgrad");
    return folders;
}

Catalog load_catalog(std::vector<fs::path> folders) {
    Catalog catalog{.folders = std::move(folders)};
    std::vector<fs::path> paths;
    std::set<fs::path> seen;  // a folder named twice, or a link, is no second library
    for (const fs::path& folder : catalog.folders) {
        for (const fs::path& path : libraries_in(folder)) {
            std::error_code dangling;
            const fs::path real = fs::canonical(path, dangling);
            if (dangling || seen.insert(real).second) {
                paths.push_back(path);
            }
        }
    }
    for (Loaded& library : load_libraries(paths)) {
        add_trainers(catalog, library);
    }
    std::ranges::sort(catalog.trainers, {}, &Trainer::id);
    return catalog;
}

}  // namespace altgrad
