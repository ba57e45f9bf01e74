#include "config/json_schema.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "config/keys.hpp"

namespace altgrad {
namespace {

using nlohmann::json;

json json_of(const Node& node) {
    if (node.kind == Node::Kind::scalar) {
        return std::visit([](const auto& value) { return json(value); }, node.scalar);
    }
    json list = json::array();
    for (const Node& item : node.children) {
        list.push_back(json_of(item));
    }
    return list;
}

json scalar_schema(const Option& option) {
    constexpr std::array types{"boolean", "integer", "number", "string"};  // as in OptionValue
    json schema{{"type", types.at(option.default_value.index())}};
    if (option.min) {
        schema[option.min->excluded ? "exclusiveMinimum" : "minimum"] = option.min->value;
    }
    if (option.max) {
        schema[option.max->excluded ? "exclusiveMaximum" : "maximum"] = option.max->value;
    }
    if (!option.choices.empty()) {
        schema["enum"] = option.choices;
    }
    return schema;
}

json either(json one, json other) {
    return {{"anyOf", json::array({std::move(one), std::move(other)})}};
}

json key_schema(const Key& key);

json table_schema(const Keys& keys) {
    json schema{{"type", "object"}};
    for (const Key& key : keys) {
        schema["properties"][key.option.name] = key_schema(key);
        schema["additionalProperties"] = false;
    }
    return schema;
}

json value_schema(const Key& key) {
    if (!key.fields.empty()) {
        // A word may stand for the table: one of its own, or its kind.
        const Option& first = key.fields.front().option;
        const Option& word = first.name == "kind" ? first : key.option;
        return word.choices.empty() ? table_schema(key.fields)
                                    : either(scalar_schema(word), table_schema(key.fields));
    }
    if (!key.write) {
        return table_schema({});
    }
    json item = scalar_schema(key.option);
    if (!key.list) {
        return item;
    }
    json list{{"type", "array"},
              {"items", item},
              {"minItems", key.list->min},
              {"maxItems", key.list->max}};
    return key.list->brackets_optional ? either(item, list) : list;
}

json key_schema(const Key& key) {
    json schema = value_schema(key);
    schema["description"] = key.option.help;
    const auto value = key.used && key.write ? key.write() : std::nullopt;
    if (value && key.option.name != "name" && (!value->is_list() || !value->children.empty())) {
        schema["default"] = json_of(*value);
    }
    return schema;
}

// What a stage with this trainer may hold, beyond what holds for all.
json trainer_rule(const Trainer& trainer) {
    Stage stage{.trainer = &trainer};
    json properties;
    for (const Key& key : stage_keys(stage)) {
        if (!key.used) {
            properties[key.option.name] = false;
        } else if (key.option.name == "options") {
            properties["options"] = table_schema(key.fields);
            properties["options"]["additionalProperties"] = false;
        }
    }
    json rule;
    rule["if"]["properties"]["trainer"]["const"] = trainer.id;
    rule["then"]["properties"] = properties;
    return rule;
}

json stage_schema(const Catalog& catalog) {
    const Trainer any;
    Stage stage{.trainer = &any};
    json schema = table_schema(stage_keys(stage));
    schema["required"] = {"trainer"};
    json& id = schema["properties"]["trainer"];
    id.erase("default");
    for (const Trainer& trainer : catalog.trainers) {
        id["oneOf"].push_back({{"const", trainer.id}, {"description", trainer.summary}});
        schema["allOf"].push_back(trainer_rule(trainer));
    }
    return schema;
}

}  // namespace

std::string json_schema(const Catalog& catalog) {
    Pipeline pipeline;
    std::vector<std::uint64_t> seeds;
    Keys keys = pipeline_keys(pipeline);
    keys.push_back(table_key("study", "Many runs from this file", study_keys(seeds)));

    json schema = table_schema(keys);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "altgrad pipeline";
    schema["required"] = {"data", "stage"};
    schema["properties"]["stage"] = {{"description", "Trainers that work on the model in turn"},
                                     {"type", "array"},
                                     {"minItems", 1},
                                     {"items", stage_schema(catalog)}};
    return schema.dump(2, ' ', false, json::error_handler_t::replace);
}

}  // namespace altgrad
