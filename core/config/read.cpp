#include "config/read.hpp"

#include "base/error.hpp"
#include "config/keys.hpp"
#include "config/overrides.hpp"
#include "config/resolve.hpp"
#include "config/toml.hpp"

namespace altgrad {

Pipeline read_pipeline(const std::filesystem::path& file, std::span<const std::string> overrides,
                       const Catalog& catalog) {
    return resolve_pipeline(with_overrides(parse_toml_file(file), parse_overrides(overrides)),
                            catalog);
}

std::string to_toml(const Pipeline& pipeline) {
    Pipeline copy = pipeline;  // keys bind to settings that they could change
    Node file = write_table(pipeline_keys(copy));
    Node& stages = file.add("stage", {.kind = Node::Kind::list});
    for (Stage& stage : copy.stages) {
        stages.children.push_back(write_table(stage_keys(stage)));
    }
    return toml_document(file);
}

Architecture architecture_for(const ModelSettings& model, const Schema& schema) {
    const bool regression = schema.task == Task::regression;
    Architecture architecture{
        .widths = {schema.input_count()},
        .activation = model.activation,
        .output = model.output.value_or(regression ? Output::linear : Output::softmax),
        .bias = model.bias};
    architecture.widths.insert(architecture.widths.end(), model.hidden.begin(), model.hidden.end());
    architecture.widths.push_back(schema.outputs.size());

    if (regression && architecture.output != Output::linear) {
        throw InputError("regression needs output = \"linear\" in [model], not {:?}",
                         name_of(architecture.output));
    }
    if (regression && model.targets) {
        throw InputError(
            "\"targets\" in [model] is for classes, and this is regression: remove it");
    }
    if (!regression && architecture.output == Output::linear) {
        architecture.targets = model.targets.value_or(std::array{-1.0F, 1.0F});
    }
    return architecture;
}

}  // namespace altgrad
