// The figures by which runs are compared.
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

}  // namespace altgrad
