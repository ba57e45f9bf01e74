#include "config/architecture.hpp"

#include "base/error.hpp"

namespace altgrad {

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
