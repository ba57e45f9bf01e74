// The figures by which runs are compared, and the ranking.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/results.hpp"
#include "report/statistics.hpp"

namespace altgrad {

struct Metric {
    std::string name;  // "test_accuracy"
    std::function<std::optional<double>(const Evaluation&)> of;
};

// Accuracy, loss, rmse and r2, each on train, validation and test.
const std::vector<Metric>& metrics();

// Over the runs that finished. `name` is a metric's, "seconds" or "train_seconds".
std::optional<Estimate> estimate(const Outcome& outcome, std::string_view name);

// The outcomes on one data set, best first. Those with a failed run come after all with none.
struct Ranking {
    std::string data_name;
    std::string score;           // "accuracy", or "r2" in regression
    bool on_validation = false;  // if all of them have it; else on test
    std::vector<const Outcome*> outcomes;
};

// Outcomes with no finished run have no data set on record, and come last, in a nameless ranking.
std::vector<Ranking> rankings(const Results& results);

}  // namespace altgrad
