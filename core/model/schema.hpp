// What a model's inputs and outputs mean. It is fitted on training rows and saved with the model.
#pragma once

#include <algorithm>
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
    std::vector<float> factor;  // 0 for an input that never varied in training

    // For targets, whose factor is never 0.
    double unscaled(std::size_t index, float scaled) const {
        return (static_cast<double>(scaled) / factor[index]) + offset[index];
    }

    bool operator==(const Scaling&) const = default;
};

// A table's column. Numbers are one input; text is an input for each category.
struct Column {
    std::string name;
    float mean = 0;                       // numbers: stands in for an empty cell
    std::vector<std::string> categories;  // text: "" is the category of empty cells

    std::size_t width() const { return std::max<std::size_t>(categories.size(), 1); }

    bool operator==(const Column&) const = default;
};

struct Schema {
    Task task = Task::classification;
    Scaling input_scaling;             // an entry for each input
    Scaling target_scaling;            // regression: an entry for each output
    std::vector<std::string> outputs;  // the classes in order, or the targets' names

    // Tables only.
    std::vector<Column> columns;      // those that make the inputs, in order
    std::vector<std::string> labels;  // the column of classes, or the targets' columns
    std::vector<std::string> header;  // all that the training file had, for files without one

    std::size_t input_count() const { return input_scaling.offset.size(); }

    bool operator==(const Schema&) const = default;
};

nlohmann::json schema_to_json(const Schema& schema);
Schema schema_from_json(const nlohmann::json& json);  // throws InputError

}  // namespace altgrad
