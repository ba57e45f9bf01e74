#include "report/ranking.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "base/text.hpp"

namespace altgrad {
namespace {

// The checksum of its data; empty until one of its runs has started.
std::string data_of(const Outcome& outcome) {
    const auto& runs = outcome.status.runs;
    const auto started = std::ranges::find_if_not(runs, &std::string::empty, &RunStatus::data);
    return started == runs.end() ? "" : started->data;
}

// The outcomes on one data set. A checksum covers the columns in use, so it settles whether two
// belong together only if they use the same ones; else the file's name and the classes must do.
struct DataSet {
    DataSet(const Outcome& outcome, const RunStatus& run)
        : ranking{.data_name = run.result->data_name,
                  .score = run.result->figures().test.accuracy ? "accuracy" : "r2",
                  .outcomes = {&outcome}} {
        const Setting* path = find_setting(outcome.variant.varied, "data.train");
        source = {path != nullptr ? path->value : ranking.data_name, run.result->outputs};
        auto settings = settings_of(run);
        checksums[settings["data.features"] + "/" + settings["data.categorical"]] = run.data;
    }

    bool has(const std::string& checksum) const {
        return std::ranges::count(checksums | std::views::values, checksum) > 0;
    }

    bool takes(const DataSet& lone) const {
        const auto& [columns, checksum] = *lone.checksums.begin();
        return has(checksum) || (source == lone.source && !checksums.contains(columns));
    }

    Ranking ranking;
    std::pair<std::string, std::vector<std::string>> source;
    std::map<std::string, std::string> checksums;  // by the choice of columns
};

std::vector<DataSet> data_sets(const Results& results) {
    std::vector<DataSet> sets;
    for (const Outcome& outcome : results.outcomes) {
        if (const RunStatus* run = outcome.first_finished()) {
            DataSet lone(outcome, *run);
            const auto set =
                std::ranges::find_if(sets, [&](const DataSet& one) { return one.takes(lone); });
            if (set == sets.end()) {
                sets.push_back(std::move(lone));
            } else {
                set->ranking.outcomes.push_back(&outcome);
                set->checksums.merge(lone.checksums);
            }
        }
    }
    return sets;
}

// Two folders may each have a train.csv, and one file may be read in two ways.
void tell_names_apart(std::vector<Ranking>& all) {
    const auto rename_alike = [&](const auto& name_for) {
        std::multiset<std::string> names;
        std::ranges::transform(all, std::inserter(names, names.end()), &Ranking::data_name);
        for (Ranking& ranking : all) {
            if (names.count(ranking.data_name) > 1) {
                ranking.data_name = name_for(ranking.data_name, *ranking.outcomes.front());
            }
        }
    };
    rename_alike([](const std::string& name, const Outcome& first) {
        const Setting* path = find_setting(first.variant.varied, "data.train");
        return path != nullptr ? path->value : name;
    });
    rename_alike([](const std::string& name, const Outcome& first) {
        return fmt::format("{}, as in {}", name, first.name);
    });
}

void sort_best_first(Ranking& ranking) {
    ranking.on_validation = std::ranges::all_of(ranking.outcomes, [](const Outcome* outcome) {
        const auto finished = outcome->finished();
        return finished.empty() || finished.front()->figures().validation.has_value();
    });
    std::ranges::stable_sort(ranking.outcomes, {}, [&](const Outcome* outcome) {
        const auto score = estimate(*outcome, ranking.split() + "_" + ranking.score);
        return std::tuple(!score, outcome->failed() > 0, score ? -score->mean : 0);
    });
}

bool is_scored_on_unlike_rows(const Ranking& ranking) {
    std::set<std::pair<std::string, std::string>> splits;
    for (const Outcome* outcome : ranking.outcomes) {
        if (const RunStatus* run = outcome->first_finished()) {
            auto settings = settings_of(*run);
            if (ranking.on_validation) {
                splits.emplace(settings["data.split_seed"], settings["data.validation"]);
            } else if (!settings.contains("data.source")) {  // which has a test set of its own
                splits.emplace(settings["data.split_seed"], "");
            }
        }
    }
    return splits.size() > 1;
}

bool mixes_builds(const Outcome& outcome) {
    std::set<std::string> builds;
    for (const RunResult* result : outcome.finished()) {
        std::string checksums;
        for (const auto& [trainer, plugin] : result->plugins) {
            checksums += plugin.checksum;
        }
        builds.insert(checksums);
    }
    return builds.size() > 1;
}

}  // namespace

std::vector<Ranking> rankings(const Results& results) {
    std::vector<DataSet> sets = data_sets(results);
    Ranking nameless{.score = "accuracy"};
    for (const Outcome& outcome : results.outcomes) {
        if (outcome.first_finished() == nullptr) {
            const auto set = std::ranges::find_if(
                sets, [&](const DataSet& one) { return one.has(data_of(outcome)); });
            (set == sets.end() ? nameless : set->ranking).outcomes.push_back(&outcome);
        }
    }
    std::vector<Ranking> all;
    std::ranges::transform(sets, std::back_inserter(all), &DataSet::ranking);
    tell_names_apart(all);
    std::ranges::for_each(all, sort_best_first);
    if (!nameless.outcomes.empty()) {
        all.push_back(nameless);
    }
    return all;
}

std::vector<std::string> caveats_of(const Ranking& ranking) {
    std::vector<std::string> caveats;
    if (is_scored_on_unlike_rows(ranking)) {
        caveats.emplace_back("The variants hold out different rows.");
    }
    for (const Outcome* outcome : ranking.outcomes) {
        if (const std::size_t failed = outcome->failed_trials(); failed > 0) {
            caveats.push_back(fmt::format("The search for {} is short of {} that failed.",
                                          outcome->name, counted(failed, "trial")));
        }
        if (mixes_builds(*outcome)) {
            caveats.push_back(
                fmt::format("The seeds of {} ran on different builds of a plugin.", outcome->name));
        }
    }
    return caveats;
}

}  // namespace altgrad
