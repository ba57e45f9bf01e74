#include "config/read.hpp"

#include "config/keys.hpp"
#include "config/overrides.hpp"
#include "config/resolve.hpp"
#include "config/toml.hpp"

namespace altgrad {
namespace {

// By value, since keys bind to settings that they could change.
Node write_pipeline(Pipeline pipeline) {
    Node file = write_table(pipeline_keys(pipeline));
    Node& stages = file.add("stage", {.kind = Node::Kind::list});
    for (Stage& stage : pipeline.stages) {
        stages.add(std::to_string(stage.number), write_table(stage_keys(stage)));
    }
    return file;
}

void flatten(const Node& node, const std::string& key, std::map<std::string, std::string>& flat) {
    if (!node.is_table() && key != "stage") {
        flat[key] = toml_value(node);
        return;
    }
    for (const Node& child : node.children) {
        flatten(child, key + '.' + child.key, flat);
    }
}

}  // namespace

Pipeline read_pipeline(const std::filesystem::path& file, std::span<const std::string> overrides,
                       const Catalog& catalog) {
    return resolve_pipeline(with_overrides(parse_toml_file(file), parse_overrides(overrides)),
                            catalog);
}

std::string to_toml(const Pipeline& pipeline) {
    return toml_document(write_pipeline(pipeline));
}

Pipeline from_toml(std::string text, const Catalog& catalog) {
    return resolve_pipeline(with_overrides(parse_toml({"config.toml", std::move(text)}), {}),
                            catalog);
}

std::map<std::string, std::string> flat_settings(const Pipeline& pipeline) {
    std::map<std::string, std::string> settings;
    const Node file = write_pipeline(pipeline);
    for (const Node& entry : file.children) {
        flatten(entry, entry.key, settings);
    }
    return settings;
}

}  // namespace altgrad
