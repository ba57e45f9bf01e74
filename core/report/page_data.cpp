#include "report/page_data.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/version.hpp"
#include "report/summary.hpp"
#include "run/folder.hpp"
#include "run/json.hpp"

namespace altgrad {
namespace {

// Five digits are more than a figure can show, and a third of the bytes.
double shortened(double value) {
    return std::strtod(fmt::format("{:.5g}", value).c_str(), nullptr);
}

// A list for each quantity, with an entry for each epoch that has it.
Json history_json(std::span<const Epoch> epochs) {
    Json json{{"stage", Json::array()}};
    for (const Epoch& epoch : epochs) {
        const std::size_t index = json["stage"].size();
        json["stage"][index] = epoch.stage;
        json["seconds"][index] = shortened(epoch.train_seconds);
        for (const Metric& metric : metrics()) {
            if (const auto value = metric.of(epoch.figures)) {
                json[metric.name][index] = shortened(*value);
            }
        }
        for (const auto& [layer, degrees] : epoch.alignment) {
            json["alignment_" + layer][index] = shortened(degrees);
        }
    }
    return json;
}

Json stages_json(const RunResult& result) {
    Json stages = Json::array();
    for (const StageResult& stage : result.stages) {
        Json& json = stages.emplace_back(Json{{"number", stage.number}, {"name", stage.name}});
        if (stage.optimizer && stage.lr) {
            json["optimizer"] = *stage.optimizer;
            json["lr"] = *stage.lr;
        }
    }
    return stages;
}

Json summed_confusion(std::span<const RunResult* const> runs) {
    std::vector<std::vector<std::uint64_t>> sum;
    for (const RunResult* run : runs) {
        const auto& counts = run->figures().test.confusion;
        sum.resize(std::max(sum.size(), counts.size()));
        for (std::size_t row = 0; row < counts.size(); ++row) {
            sum[row].resize(std::max(sum[row].size(), counts[row].size()));
            std::ranges::transform(counts[row], sum[row], sum[row].begin(), std::plus());
        }
    }
    return sum;
}

// The settings of its runs, then where they ran.
Json settings_json(const Outcome& outcome) {
    Json json = settings_of(*outcome.first_finished());
    json.erase("seed");
    json.erase("name");
    const auto all_of = [&](auto member) {
        std::set<std::string> values;
        for (const RunResult* result : outcome.finished()) {
            values.insert(fmt::to_string(result->*member));
        }
        return fmt::to_string(fmt::join(values, ", "));
    };
    json.update({{"CPU", all_of(&RunResult::cpu)},
                 {"threads", all_of(&RunResult::threads)},
                 {"altgrad", all_of(&RunResult::version)}});
    return json;
}

void add_details(Json& json, const Outcome& outcome) {
    json["study"] = outcome.name.substr(0, outcome.name.size() - outcome.variant.name.size());
    json["varied"] = outcome.variant.varied;
    for (std::size_t index = 0; index < outcome.status.trials.size(); ++index) {
        json["trials"][index]["tuned"] = outcome.variant.candidates[index].tuned;
    }
    json["stages"] = Json::array();
    if (const RunStatus* first = outcome.first_finished()) {
        json["stages"] = stages_json(*first->result);
        json["widths"] = first->result->widths;
        json["settings"] = settings_json(outcome);
    }
    json["histories"] = Json::array();
    for (const RunStatus& run : outcome.status.runs) {
        if (const std::vector<Epoch> epochs = epochs_of(run); !epochs.empty()) {
            json["histories"].push_back(history_json(epochs));
        }
    }
    json["confusion"] = summed_confusion(outcome.finished());
}

// Their places among the variants.
Json places_json(const Results& results, std::span<const Outcome* const> outcomes) {
    Json places = Json::array();
    for (const Outcome* outcome : outcomes) {
        places.push_back(outcome - results.outcomes.data());
    }
    return places;
}

Json table_json(const PairTable& table) {
    Json cells = Json::array();
    for (const auto& [pair, mean] : table) {
        cells.push_back({pair.first, pair.second, shortened(mean.value())});
    }
    return cells;
}

Json comparison_json(const Results& results, const Compared& compared) {
    const auto& [comparison, similarity] = compared;
    Json weights = Json::array();
    std::ranges::transform(similarity.weights, std::back_inserter(weights), table_json);
    return {{"terms", comparison.terms},
            {"variants", places_json(results, comparison.outcomes)},
            {"cosine", table_json(similarity.cosine)},
            {"agreement", table_json(similarity.agreement)},
            {"weights", weights}};
}

Json ranking_json(const Results& results, const Findings& findings) {
    const Ranking& ranking = findings.ranking;
    Json json{{"data", ranking.data_name},
              {"score", ranking.score},
              {"split", ranking.split()},
              {"caveats", caveats_of(ranking)},
              {"variants", places_json(results, ranking.outcomes)},
              {"comparisons", Json::array()}};
    for (const Compared& compared : findings.compared) {
        json["comparisons"].push_back(comparison_json(results, compared));
    }
    if (const auto runs = ranking.outcomes.front()->finished(); !runs.empty()) {
        json["classes"] = runs.front()->outputs;
    }
    return json;
}

}  // namespace

std::string page_data(const Results& results, std::span<const Findings> findings) {
    Json json = Json::parse(summary_json(results));
    json["version"] = version();
    for (std::size_t index = 0; index < results.outcomes.size(); ++index) {
        add_details(json["variants"][index], results.outcomes[index]);
    }
    for (const Findings& one : findings) {
        json["rankings"].push_back(ranking_json(results, one));
    }
    return json_text(json);
}

}  // namespace altgrad
