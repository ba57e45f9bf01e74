#include "report/metrics.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace altgrad {
namespace {

std::vector<Metric> make_metrics() {
    using Part = const Figures* (*)(const Evaluation&);
    using Figure = std::optional<double> (*)(const Figures&);
    const std::array<std::pair<std::string, Part>, 3> parts{{
        {"train", [](const Evaluation& all) { return &all.train; }},
        {"validation",
         [](const Evaluation& all) { return all.validation ? &*all.validation : nullptr; }},
        {"test", [](const Evaluation& all) { return &all.test; }},
    }};
    const std::array<std::pair<std::string, Figure>, 4> figures{{
        {"_accuracy", [](const Figures& part) { return part.accuracy; }},
        {"_loss", [](const Figures& part) { return std::optional(part.loss); }},
        {"_rmse", [](const Figures& part) { return part.rmse; }},
        {"_r2", [](const Figures& part) { return part.r2; }},
    }};
    std::vector<Metric> all;
    for (const auto& part : parts) {
        for (const auto& figure : figures) {
            all.push_back({part.first + figure.first, [select = part.second, read = figure.second](
                                                          const Evaluation& evaluation) {
                               const Figures* found = select(evaluation);
                               return found != nullptr ? read(*found) : std::nullopt;
                           }});
        }
    }
    return all;
}

std::optional<double> value_of(const RunResult& result, std::string_view name) {
    if (name == "seconds") {
        return result.seconds;
    }
    if (name == "train_seconds") {
        return std::accumulate(
            result.stages.begin(), result.stages.end(), 0.0,
            [](double sum, const StageResult& stage) { return sum + stage.train_seconds; });
    }
    return std::ranges::find(metrics(), name, &Metric::name)->of(result.figures());
}

}  // namespace

const std::vector<Metric>& metrics() {
    static const std::vector<Metric> all = make_metrics();
    return all;
}

std::optional<Estimate> estimate(const Outcome& outcome, std::string_view name) {
    std::vector<double> values;
    for (const RunResult* result : outcome.finished()) {
        if (const auto value = value_of(*result, name)) {
            values.push_back(*value);
        }
    }
    return estimate(values);
}

}  // namespace altgrad
