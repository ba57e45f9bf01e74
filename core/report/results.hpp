// The results in a run's folder, a study's, or several, in one form.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "run/study/state.hpp"

namespace altgrad {

// One setting over its seeds: a study's variant, or single runs that differ in their seed alone.
struct Outcome {
    // The candidate that its runs have; null while tuning has found no winner.
    const Candidate* winner() const;

    bool is_at_edge() const { return winner() != nullptr && !winner()->at_edge.empty(); }
    std::string trainers() const;  // "rsra-lsra, bp"
    std::vector<const RunResult*> finished() const;
    const RunStatus* first_finished() const;  // or null
    std::size_t failed() const;
    std::size_t failed_trials() const;  // not those that diverged
    std::size_t pending() const;

    std::string name;  // the variant's, after its study's folder if there are several
    Variant variant;
    VariantStatus status;  // a run's folder has its epochs, model and config.toml
};

struct Results {
    // In the order in which the studies list them.
    std::vector<std::string> varied_keys() const;
    std::vector<std::string> tuned_keys() const;

    std::string name;
    std::vector<Outcome> outcomes;
    std::size_t retired = 0;  // runs in the studies' folders that they no longer list
};

// Each folder is a run's or a study's, or has such folders in it. Throws InputError.
Results load_results(std::span<const fs::path> given);

// Of a run that has started, by their keys in --set. Throws InputError.
std::map<std::string, std::string> settings_of(const RunStatus& run);

// None if the run has not finished, or its record of them is damaged.
std::vector<Epoch> epochs_of(const RunStatus& run);

// The value of `key` among `settings`, or null.
const Setting* find_setting(std::span<const Setting> settings, std::string_view key);

}  // namespace altgrad
