// What a model's inputs and outputs mean. It is fitted on training rows and saved with the model.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "base/names.hpp"

namespace altgrad {

enum class Task { classification, regression };
constexpr auto names_of(Task /*unused*/) {
    return Names<2>{"classification", "regression"};
}

// scaled = (raw - offset) * factor
struct Scaling {
    std::vector<float> offset;
    std::vector<float> factor;
};

struct Schema {
    Task task = Task::classification;
    Scaling input_scaling;             // an entry for each input
    Scaling target_scaling;            // regression: an entry for each output
    std::vector<std::string> outputs;  // the classes in order, or the targets' names

    std::size_t input_count() const { return input_scaling.offset.size(); }
};

nlohmann::json schema_to_json(const Schema& schema);
Schema schema_from_json(const nlohmann::json& json);  // throws InputError

}  // namespace altgrad
