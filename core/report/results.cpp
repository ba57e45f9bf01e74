#include "report/results.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "run/folder.hpp"

namespace altgrad {
namespace {

bool has_results(const fs::path& folder) {
    return fs::exists(folder / study_files::layout) || fs::exists(folder / run_files::identity);
}

std::vector<fs::path> result_folders(std::span<const fs::path> given) {
    std::vector<fs::path> folders;
    std::set<fs::path> seen;
    for (const fs::path& folder : given) {
        if (!fs::is_directory(folder)) {
            throw InputError("there is no folder {}", folder.string());
        }
        std::set<fs::path> found{folder};
        if (!has_results(folder)) {
            found = {fs::directory_iterator(folder), {}};
            std::erase_if(found, [](const fs::path& inner) { return !has_results(inner); });
        }
        if (found.empty()) {
            throw InputError("{} holds no run or study of altgrad's", folder.string());
        }
        std::ranges::copy_if(found, std::back_inserter(folders), [&](const fs::path& path) {
            return seen.insert(fs::canonical(path)).second;
        });
    }
    return folders;
}

fs::path own_name(const fs::path& folder) {
    return fs::canonical(folder).filename();
}

// One of a study's runs goes by the name of its variant.
std::string label_of(const fs::path& folder, bool is_unique) {
    const fs::path variant = fs::canonical(folder).parent_path();
    if (fs::exists(variant.parent_path() / study_files::layout)) {
        return variant.parent_path().filename() / variant.filename();
    }
    return is_unique ? own_name(folder) : folder;
}

void add_study(Results& results, const fs::path& folder, const StudyLayout& layout,
               const std::string& prefix) {
    for (const Variant& variant : layout.variants) {
        results.outcomes.push_back(
            {prefix + variant.name, variant, inspect_variant(folder, variant, layout.seeds)});
    }
    results.retired += std::ranges::count_if(
        layout.retired, [&](const std::string& run) { return fs::exists(folder / run); });
}

std::string trainers_of(const RunStatus& run) {
    std::vector<std::string> ids;
    for (const StageResult& stage : run.result ? run.result->stages : std::vector<StageResult>()) {
        ids.push_back(stage.trainer);
    }
    return fmt::to_string(fmt::join(ids, ", "));
}

void add_run(std::vector<Outcome>& singles, const fs::path& folder, const std::string& label) {
    const Identity identity = read_identity(folder / run_files::identity);
    const Fingerprint fingerprint = fingerprint_of(identity);
    RunStatus run = inspect_run(folder, std::stoull(identity.settings.at("seed")), fingerprint);
    auto outcome = std::ranges::find_if(singles, [&](const Outcome& other) {
        return other.winner()->fingerprint == fingerprint &&
               std::ranges::count(other.status.runs, run.seed, &RunStatus::seed) == 0;
    });
    if (outcome == singles.end()) {
        const Variant variant{.name = label, .candidates = {{.fingerprint = fingerprint}}};
        outcome = singles.insert(singles.end(), {label, variant, {.chosen = 0}});
    }
    if (run.result) {
        outcome->variant.candidates.front().trainers = trainers_of(run);
    }
    outcome->status.runs.push_back(std::move(run));
}

void add_keys(std::vector<std::string>& keys, std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
        if (std::ranges::count(keys, setting.key) == 0) {
            keys.push_back(setting.key);
        }
    }
}

}  // namespace

const Candidate* Outcome::winner() const {
    return status.chosen ? &variant.candidates[*status.chosen] : nullptr;
}

std::string Outcome::trainers() const {
    return variant.candidates[status.chosen.value_or(0)].trainers;
}

std::vector<const RunResult*> Outcome::finished() const {
    std::vector<const RunResult*> results;
    for (const RunStatus& run : status.runs) {
        if (run.result) {
            results.push_back(&*run.result);
        }
    }
    return results;
}

const RunStatus* Outcome::first_finished() const {
    const auto run = std::ranges::find(status.runs, Status::finished, &RunStatus::status);
    return run == status.runs.end() ? nullptr : &*run;
}

std::size_t Outcome::failed() const {
    return std::ranges::count_if(status.runs, &RunStatus::has_failed);
}

std::size_t Outcome::failed_trials() const {
    return std::ranges::count(status.trials, Status::failed, &RunStatus::status);
}

std::size_t Outcome::pending() const {
    return std::ranges::count_if(status.runs, &RunStatus::is_pending);
}

std::vector<std::string> Results::varied_keys() const {
    std::vector<std::string> keys;
    for (const Outcome& outcome : outcomes) {
        add_keys(keys, outcome.variant.varied);
    }
    return keys;
}

std::vector<std::string> Results::tuned_keys() const {
    std::vector<std::string> keys;
    for (const Outcome& outcome : outcomes) {
        add_keys(keys, outcome.variant.candidates.front().tuned);
    }
    return keys;
}

Results load_results(std::span<const fs::path> given) {
    const std::vector<fs::path> folders = result_folders(given);
    std::multiset<fs::path> own_names;
    std::ranges::transform(folders, std::inserter(own_names, own_names.end()), own_name);
    Results results;
    std::vector<Outcome> singles;
    std::vector<std::string> names;
    for (const fs::path& folder : folders) {
        const std::string label = label_of(folder, own_names.count(own_name(folder)) == 1);
        const auto layout = read_layout(folder);
        if (layout) {
            add_study(results, folder, *layout, folders.size() > 1 ? label + "/" : "");
        } else {
            add_run(singles, folder, label);
        }
        if (names.empty() || names.back() != label) {
            names.push_back(layout && folders.size() == 1 ? layout->name : label);
        }
    }
    std::ranges::move(singles, std::back_inserter(results.outcomes));
    results.name = fmt::to_string(fmt::join(names, ", "));
    return results;
}

std::map<std::string, std::string> settings_of(const RunStatus& run) {
    return read_identity(run.folder / run_files::identity).settings;
}

std::vector<Epoch> epochs_of(const RunStatus& run) {
    std::vector<Epoch> epochs;
    if (run.result) {
        unless_damaged([&] { epochs = read_epochs(run.folder); });
    }
    return epochs;
}

const Setting* find_setting(std::span<const Setting> settings, std::string_view key) {
    const auto found = std::ranges::find(settings, key, &Setting::key);
    return found == settings.end() ? nullptr : &*found;
}

}  // namespace altgrad
