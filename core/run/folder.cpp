#include "run/folder.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <array>
#include <ctime>

#include "base/text.hpp"
#include "config/read.hpp"

namespace altgrad {
namespace {

// The result first: if clearing is cut short, what is left is a run that has not finished.
constexpr std::array owned_files = {run_files::result,     run_files::report,  run_files::model,
                                    run_files::checkpoint, run_files::metrics, run_files::config,
                                    run_files::predictions};

std::vector<fs::path> owned_paths(const fs::path& folder) {
    std::vector<fs::path> paths;
    for (const std::string_view name : owned_files) {
        paths.push_back(folder / name);
        paths.push_back((folder / name) += ".part");
    }
    return paths;
}

void require_nothing_in_the_way(const fs::path& folder) {
    if (fs::exists(folder) && !fs::is_directory(folder)) {
        throw InputError("{} is a file; --out takes a folder", folder.string());
    }
    for (const fs::path& path : owned_paths(folder)) {
        // The second look is for a run that has started here since the first.
        if (fs::exists(fs::symlink_status(path)) && !fs::exists(folder / run_files::identity)) {
            throw InputError(
                "{} is in the way, and no run of altgrad's wrote it; choose another --out",
                path.string());
        }
    }
}

// Only a record that reads as altgrad's shows that the files beside it are altgrad's.
Identity recorded_identity(const fs::path& folder) {
    try {
        return read_identity(folder / run_files::identity);
    } catch (const InputError& error) {
        throw InputError(
            "{}\nThis is no run that altgrad can carry on or replace; choose another --out.",
            error.what());
    }
}

Plan start_afresh(const Job& job, const fs::path& folder) {
    const fs::path& initial = job.pipeline.model.init.file;
    for (const fs::path& path : owned_paths(folder)) {
        std::error_code missing;
        if (job.initial && fs::equivalent(path, initial, missing)) {
            throw InputError("this run starts from {}, and would replace it; choose another --out",
                             initial.string());
        }
    }
    return Plan::start;
}

[[noreturn]] void refuse(const fs::path& folder, const Changes& changes) {
    std::vector<std::string> lines = changes.inputs;
    lines.insert(lines.end(), changes.libraries.begin(), changes.libraries.end());
    throw InputError(
        "{} holds a different run:\n  {}\nChoose another --out, or add --on-change redo to replace "
        "that run{}.",
        folder.string(), fmt::join(lines, "\n  "),
        changes.inputs.empty() ? ", or --on-change keep to accept its work so far" : "");
}

Plan decide(const Job& job, const Identity& identity, const Destination& destination) {
    const fs::path& folder = destination.folder;
    require_nothing_in_the_way(folder);
    if (!fs::exists(folder / run_files::identity)) {
        return start_afresh(job, folder);
    }
    const Changes changes = changes_between(recorded_identity(folder), identity);
    if (destination.force) {
        return start_afresh(job, folder);
    }
    if (!changes.inputs.empty() || !changes.libraries.empty()) {
        if (destination.on_change == OnChange::redo) {
            return start_afresh(job, folder);
        }
        if (destination.on_change == OnChange::refuse || !changes.inputs.empty()) {
            refuse(folder, changes);
        }
    }
    if (fs::exists(folder / run_files::result)) {
        return Plan::finished;
    }
    return fs::exists(folder / run_files::checkpoint) ? Plan::carry_on : start_afresh(job, folder);
}

}  // namespace

Plan plan_for(const Job& job, const Destination& destination) {
    return decide(job, identity_of(job), destination);
}

bool create_folder(const fs::path& folder) {
    std::error_code error;
    const bool created = fs::create_directories(folder, error);
    if (error) {
        throw InputError("can't create the folder {}: {}", folder.string(), error.message());
    }
    return created;
}

fs::path new_run_folder(std::string_view name) {
    const std::time_t now = std::time(nullptr);
    const std::string stem =
        fmt::format("runs/{}-{:%Y%m%d-%H%M%S}", folder_name(name), *std::localtime(&now));
    fs::path folder = stem;
    for (int number = 2; !create_folder(folder); ++number) {
        folder = fmt::format("{}-{}", stem, number);
    }
    return folder;
}

Descriptor lock_folder(const fs::path& folder, bool is_shared) {
    std::optional<Descriptor> lock =
        (is_shared ? try_shared_lock : try_lock)(folder / run_files::lock);
    if (!lock) {
        throw FolderBusy("another run is using {}; wait for it, or choose another --out",
                         folder.string());
    }
    return std::move(*lock);
}

void clear_run(const fs::path& folder) {
    if (!fs::exists(folder / run_files::identity)) {
        return;
    }
    recorded_identity(folder);
    const Descriptor lock = lock_folder(folder);
    for (const fs::path& path : owned_paths(folder)) {
        fs::remove(path);
    }
    fs::remove(folder / run_files::identity);
}

RunFolder::RunFolder(const Job& job, const Destination& destination)
    : path_(destination.folder), identity_(identity_of(job)) {
    require_nothing_in_the_way(path_);
    create_folder(path_);
    lock_ = lock_folder(path_);
    plan_ = decide(job, identity_, destination);
    for (const fs::path& path : owned_paths(path_)) {
        if (plan_ == Plan::start || (plan_ == Plan::carry_on && path.extension() == ".part")) {
            fs::remove(path);
        }
    }
    // A finished run stays on record as the old library's, even under `keep`.
    if (plan_ != Plan::finished) {
        write_identity(path_ / run_files::identity, identity_);
        write_file(path_ / run_files::config, to_toml(job.pipeline));
    }
}

}  // namespace altgrad
