#include "report/summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/metrics.hpp"
#include "run/json.hpp"

namespace altgrad {
namespace {

using Cells = std::vector<std::string>;

// Those that some finished run has.
std::vector<Metric> metrics_in(const Results& results) {
    std::vector<Metric> present;
    std::ranges::copy_if(metrics(), std::back_inserter(present), [&](const Metric& metric) {
        return std::ranges::any_of(results.outcomes, [&](const Outcome& outcome) {
            return estimate(outcome, metric.name).has_value();
        });
    });
    return present;
}

std::vector<std::string> estimated_names(const Results& results) {
    std::vector<std::string> names;
    std::ranges::transform(metrics_in(results), std::back_inserter(names), &Metric::name);
    names.insert(names.end(), {"seconds", "train_seconds"});
    return names;
}

Json settings_json(std::span<const Setting> settings) {
    Json json = Json::object();
    for (const Setting& setting : settings) {
        const bool is_number = setting.number && !setting.value.starts_with('[');
        json[setting.key] = is_number ? Json::parse(setting.value) : Json(setting.value);
    }
    return json;
}

Json run_json(const RunStatus& run) {
    Json json{{"seed", run.seed}, {"status", name_of(run.status)}};
    if (!run.failure.empty()) {
        json["reason"] = run.failure;
    }
    for (const Metric& metric : metrics()) {
        if (const auto value = run.result ? metric.of(run.result->figures()) : std::nullopt) {
            json[metric.name] = *value;
        }
    }
    return json;
}

Json estimate_json(const Estimate& found) {
    Json json{{"n", found.n}, {"mean", found.mean}, {"std", nullptr}, {"ci95", nullptr}};
    if (found.margin) {
        json["std"] = *found.deviation;
        json["ci95"] = {found.mean - *found.margin, found.mean + *found.margin};
    }
    return json;
}

Json outcome_json(const Outcome& outcome, std::span<const std::string> names) {
    Json json{{"variant", outcome.name},        {"name", outcome.variant.group},
              {"trainers", outcome.trainers()}, {"varied", settings_json(outcome.variant.varied)},
              {"n", outcome.finished().size()}, {"failed", outcome.failed()},
              {"missing", outcome.pending()}};
    if (const Candidate* winner = outcome.winner();
        winner != nullptr && outcome.variant.is_tuned()) {
        json["tuned"] = settings_json(winner->tuned);
        json["at_edge"] = winner->at_edge;
        json["failed_trials"] = outcome.failed_trials();
    }
    for (const std::string& name : names) {
        if (const auto found = estimate(outcome, name)) {
            json[name] = estimate_json(*found);
        }
    }
    std::ranges::transform(outcome.status.runs, std::back_inserter(json["runs"] = Json::array()),
                           run_json);
    for (std::size_t index = 0; index < outcome.status.trials.size(); ++index) {
        Json trial = run_json(outcome.status.trials[index]);
        trial["tuned"] = settings_json(outcome.variant.candidates[index].tuned);
        json["trials"].push_back(std::move(trial));
    }
    return json;
}

std::string number_cell(std::optional<double> value) {
    return value ? fmt::to_string(*value) : "";
}

std::string line_of(const Cells& cells) {
    return fmt::format("{}\n", fmt::join(cells, ","));
}

// The columns that say which outcome a row is of.
class Leading {
public:
    Leading(const Results& results, std::span<const Findings> findings)
        : varied_(results.varied_keys()), tuned_(results.tuned_keys()) {
        for (const auto& [ranking, compared] : findings) {
            for (const Outcome* outcome : ranking.outcomes) {
                data_[outcome] = ranking.data_name;
            }
        }
    }

    Cells heading(const Cells& rest) const {
        Cells cells{"variant", "name", "data"};
        std::ranges::transform(varied_, std::back_inserter(cells), csv_cell);
        for (const std::string& key : tuned_) {
            cells.push_back(csv_cell("tuned " + key));
        }
        cells.insert(cells.end(), rest.begin(), rest.end());
        return cells;
    }

    Cells row(const Outcome& outcome, const Cells& rest) const {
        Cells cells{csv_cell(outcome.name), csv_cell(outcome.variant.group),
                    csv_cell(data_.at(&outcome))};
        add(cells, varied_, outcome.variant.varied);
        add(cells, tuned_,
            outcome.winner() != nullptr ? outcome.winner()->tuned : std::span<const Setting>());
        cells.insert(cells.end(), rest.begin(), rest.end());
        return cells;
    }

private:
    static void add(Cells& cells, const Cells& keys, std::span<const Setting> settings) {
        for (const std::string& key : keys) {
            const Setting* setting = find_setting(settings, key);
            cells.push_back(setting != nullptr ? csv_cell(setting->value) : "");
        }
    }

    Cells varied_;
    Cells tuned_;
    std::map<const Outcome*, std::string> data_;
};

void add_estimate(Cells& cells, const std::optional<Estimate>& found) {
    const std::size_t end = cells.size() + 4;
    if (found) {
        cells.push_back(number_cell(found->mean));
    }
    if (found && found->margin) {
        cells.insert(cells.end(),
                     {number_cell(found->deviation), number_cell(found->mean - *found->margin),
                      number_cell(found->mean + *found->margin)});
    }
    cells.resize(end);
}

// A row for each outcome.
std::string summary_csv(const Results& results, const Leading& leading) {
    const std::vector<std::string> names = estimated_names(results);
    Cells heading =
        leading.heading({"trainers", "n", "failed", "missing", "at_edge", "failed_trials"});
    for (const std::string& name : names) {
        heading.insert(heading.end(),
                       {name + "_mean", name + "_std", name + "_ci95_low", name + "_ci95_high"});
    }
    std::string text = line_of(heading);
    for (const Outcome& outcome : results.outcomes) {
        Cells cells = leading.row(
            outcome,
            {csv_cell(outcome.trainers()), fmt::to_string(outcome.finished().size()),
             fmt::to_string(outcome.failed()), fmt::to_string(outcome.pending()),
             fmt::to_string(outcome.is_at_edge()), fmt::to_string(outcome.failed_trials())});
        for (const std::string& name : names) {
            add_estimate(cells, estimate(outcome, name));
        }
        text += line_of(cells);
    }
    return text;
}

// A row for each epoch of each finished run.
std::string curves_csv(const Results& results, const Leading& leading) {
    const std::vector<Metric> present = metrics_in(results);
    Cells heading =
        leading.heading({"seed", "stage", "stage_name", "trainer", "epoch", "seconds", "lr"});
    std::ranges::transform(present, std::back_inserter(heading), &Metric::name);
    std::string text = line_of(heading);
    for (const Outcome& outcome : results.outcomes) {
        for (const RunStatus& run : outcome.status.runs) {
            for (const Epoch& epoch : epochs_of(run)) {
                Cells cells =
                    leading.row(outcome, {fmt::to_string(run.seed), fmt::to_string(epoch.stage),
                                          csv_cell(epoch.name), csv_cell(epoch.trainer),
                                          fmt::to_string(epoch.number), number_cell(epoch.elapsed),
                                          number_cell(epoch.lr)});
                for (const Metric& metric : present) {
                    cells.push_back(number_cell(metric.of(epoch.figures)));
                }
                text += line_of(cells);
            }
        }
    }
    return text;
}

}  // namespace

std::string summary_json(const Results& results) {
    const std::vector<std::string> names = estimated_names(results);
    Json json{{"name", results.name}, {"variants", Json::array()}};
    for (const Outcome& outcome : results.outcomes) {
        json["variants"].push_back(outcome_json(outcome, names));
    }
    return json_text(json, 2) + "\n";
}

void write_summaries(const Results& results, std::span<const Findings> findings,
                     const fs::path& folder) {
    const Leading leading(results, findings);
    write_file(folder / study_files::curves, curves_csv(results, leading));
    write_file(folder / study_files::summary_csv, summary_csv(results, leading));
    write_file(folder / study_files::summary_json, summary_json(results));
}

}  // namespace altgrad
