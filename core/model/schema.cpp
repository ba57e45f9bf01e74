#include "model/schema.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace altgrad {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaling, offset, factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, mean, categories)

namespace {

void require(bool holds, std::string_view otherwise) {
    if (!holds) {
        throw InputError("its schema {}", otherwise);
    }
}

bool covers(const Scaling& scaling, std::size_t count) {
    const auto is_finite = [](float value) { return std::isfinite(value); };
    return scaling.offset.size() == count && scaling.factor.size() == count &&
           std::ranges::all_of(scaling.offset, is_finite) &&
           std::ranges::all_of(scaling.factor, is_finite);
}

void check(const Schema& schema) {
    const std::size_t targets = schema.task == Task::regression ? schema.outputs.size() : 0;
    require(schema.input_count() > 0 && !schema.outputs.empty(), "lacks inputs or outputs");
    require(covers(schema.input_scaling, schema.input_count()), "does not scale every input");
    require(covers(schema.target_scaling, targets) &&
                std::ranges::count(schema.target_scaling.factor, 0.0F) == 0,
            "does not scale every target");
    if (schema.columns.empty()) {
        return;
    }
    std::size_t inputs = 0;
    for (const Column& column : schema.columns) {
        require(std::isfinite(column.mean), "has a mean that is not finite");
        inputs += column.width();
    }
    require(inputs == schema.input_count(), "has columns that don't add up to its inputs");
    require(schema.labels.size() == std::max<std::size_t>(targets, 1), "lacks a label's column");
}

}  // namespace

nlohmann::json schema_to_json(const Schema& schema) {
    return {{"task", name_of(schema.task)},
            {"input_scaling", schema.input_scaling},
            {"target_scaling", schema.target_scaling},
            {"outputs", schema.outputs},
            {"columns", schema.columns},
            {"labels", schema.labels},
            {"header", schema.header}};
}

Schema schema_from_json(const nlohmann::json& json) {
    Schema schema;
    try {
        const auto task = from_name<Task>(json.at("task").get<std::string>());
        require(task.has_value(), "names an unknown task");
        schema.task = *task;
        json.at("input_scaling").get_to(schema.input_scaling);
        json.at("target_scaling").get_to(schema.target_scaling);
        json.at("outputs").get_to(schema.outputs);
        json.at("columns").get_to(schema.columns);
        json.at("labels").get_to(schema.labels);
        json.at("header").get_to(schema.header);
    } catch (const nlohmann::json::exception& error) {
        throw InputError("its schema is malformed: {}", error.what());
    }
    check(schema);
    return schema;
}

}  // namespace altgrad
