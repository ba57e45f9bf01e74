#include "report/ranking.hpp"

#include <algorithm>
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
            auto settings = read_identity(run->folder / run_files::identity).settings;
            splits.emplace(settings["data.split_seed"],
                           ranking.on_validation ? settings["data.validation"] : "");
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
    std::vector<Ranking> all;
    const auto ranking_for = [&](const Outcome& outcome) {
        return std::ranges::find(all, data_of(outcome), [](const Ranking& ranking) {
            return data_of(*ranking.outcomes.front());
        });
    };
    std::vector<const Outcome*> unfinished;
    for (const Outcome& outcome : results.outcomes) {
        const RunStatus* run = outcome.first_finished();
        if (run == nullptr) {
            unfinished.push_back(&outcome);
        } else if (const auto ranking = ranking_for(outcome); ranking != all.end()) {
            ranking->outcomes.push_back(&outcome);
        } else {
            all.push_back({.data_name = run->result->data_name,
                           .score = run->result->figures().test.accuracy ? "accuracy" : "r2",
                           .outcomes = {&outcome}});
        }
    }
    Ranking nameless{.score = "accuracy"};
    for (const Outcome* outcome : unfinished) {
        const auto ranking = ranking_for(*outcome);
        (ranking == all.end() ? nameless : *ranking).outcomes.push_back(outcome);
    }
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
