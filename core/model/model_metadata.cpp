#include "model/model_metadata.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/checksum.hpp"

namespace altgrad {
namespace {

using nlohmann::json;

constexpr const char* format_key = "altgrad_format";
constexpr const char* checksum_key = "altgrad_checksum";
constexpr const char* attachment_key = "checkpoint";

std::string text_of(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

json architecture_to_json(const Architecture& architecture) {
    return {{"widths", architecture.widths},
            {"activation", name_of(architecture.activation)},
            {"output", name_of(architecture.output)},
            {"bias", architecture.bias},
            {"targets", architecture.targets}};
}

template <class Enum>
Enum read_name(const json& object, const char* key) {
    const std::string name = object.at(key);
    if (const auto value = from_name<Enum>(name)) {
        return *value;
    }
    throw InputError("its {} \"{}\" is unknown to this version of altgrad", key, name);
}

Architecture architecture_from_json(const json& object) {
    return {object.at("widths"), read_name<Activation>(object, "activation"),
            read_name<Output>(object, "output"), object.at("bias"), object.at("targets")};
}

json trainer_to_json(const TrainerRecord& trainer) {
    json options = json::object();
    for (const auto& [name, value] : trainer.options) {
        options[name] = std::visit([](const auto& held) { return json(held); }, value);
    }
    return {{"id", trainer.id}, {"options", options}, {"needed", trainer.needed}};
}

OptionValue option_from_json(const json& value) {
    if (value.is_boolean()) {
        return value.get<bool>();
    }
    if (value.is_number_integer()) {
        return value.get<std::int64_t>();
    }
    if (value.is_number()) {
        return value.get<double>();
    }
    return value.get<std::string>();
}

TrainerRecord trainer_from_json(const json& object) {
    TrainerRecord trainer{.id = object.at("id"), .needed = object.at("needed")};
    for (const auto& [name, value] : object.at("options").items()) {
        trainer.options.emplace(name, option_from_json(value));
    }
    return trainer;
}

std::string entry(const TensorFile& file, const char* key) {
    const auto found = file.metadata.find(key);
    return found == file.metadata.end() ? "" : found->second;
}

}  // namespace

std::string content_checksum(const TensorFile& file) {
    Checksum sum;
    const auto add = [&](std::string_view field) {
        sum.add(fmt::format("{}:", field.size())).add(field);
    };
    for (const auto& [key, value] : file.metadata) {
        if (key != checksum_key) {
            add(key);
            add(value);
        }
    }
    for (const auto& [name, tensor] : file.tensors) {
        add(name);
        add(fmt::format("{} {}", tensor.dtype, fmt::join(tensor.shape, " ")));
        add(tensor.bytes);
    }
    return sum.finish();
}

void write_metadata(TensorFile& file, const ModelMetadata& metadata) {
    file.metadata[format_key] = std::to_string(format_version);
    file.metadata["architecture"] = text_of(architecture_to_json(metadata.architecture));
    file.metadata["schema"] = text_of(schema_to_json(metadata.schema));
    file.metadata["trainer"] = text_of(trainer_to_json(metadata.trainer));
    if (!metadata.attached_text.empty()) {
        file.metadata[attachment_key] = metadata.attached_text;
    }
    file.metadata[checksum_key] = content_checksum(file);
}

std::optional<ModelMetadata> read_metadata(const TensorFile& file) {
    const std::string format = entry(file, format_key);
    if (format.empty() && !file.metadata.contains(checksum_key)) {
        return std::nullopt;
    }
    if (!format.empty() && format != std::to_string(format_version)) {
        throw InputError("it is in format {}, and this altgrad reads format {}; use a newer one",
                         format, format_version);
    }
    if (entry(file, checksum_key) != content_checksum(file)) {
        throw InputError("it is damaged: its checksum doesn't match its contents");
    }
    try {
        return ModelMetadata{architecture_from_json(json::parse(entry(file, "architecture"))),
                             schema_from_json(json::parse(entry(file, "schema"))),
                             trainer_from_json(json::parse(entry(file, "trainer"))),
                             entry(file, attachment_key)};
    } catch (const json::exception& error) {
        throw InputError("its metadata is damaged: {}", error.what());
    }
}

}  // namespace altgrad
