#include "run/conformance/setting.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "config/architecture.hpp"
#include "plugin/instance.hpp"

namespace altgrad::conformance {
namespace {

using Hidden = std::vector<std::size_t>;

constexpr std::array activations{Activation::tanh, Activation::relu, Activation::sigmoid,
                                 Activation::leaky_relu, Activation::identity};

constexpr std::array<std::pair<Task, Output>, 4> objectives{
    {{Task::classification, Output::softmax},
     {Task::classification, Output::sigmoid},
     {Task::classification, Output::linear},
     {Task::regression, Output::linear}}};

Schema schema_of(const Setting& setting) {
    const auto unscaled = [](std::size_t count) {
        return Scaling{std::vector<float>(count, 0), std::vector<float>(count, 1)};
    };
    return {.task = setting.task,
            .input_scaling = unscaled(setting.inputs),
            .target_scaling = unscaled(setting.outputs),
            .outputs = std::vector<std::string>(setting.outputs)};
}

void require_trainable(const Trainer& trainer, const Setting& setting) {
    check_trainable(trainer, setting.options, setting.architecture(),
                    {setting.task, setting.samples});
}

std::vector<OptionValue> values_to_try(const Option& option) {
    std::vector<OptionValue> values(option.choices.begin(), option.choices.end());
    if (const bool* is_on = std::get_if<bool>(&option.default_value)) {
        values.emplace_back(!*is_on);
    } else if (std::holds_alternative<double>(option.default_value)) {
        for (const std::optional<Bound>& end : {option.min, option.max}) {
            values.emplace_back(end ? end->value : NAN);
        }
    } else if (std::holds_alternative<std::int64_t>(option.default_value) && option.min) {
        // Not a count's upper end, which may take any time.
        const double least = std::ceil(option.min->value) + (option.min->excluded ? 1 : 0);
        values.emplace_back(static_cast<std::int64_t>(std::clamp(least, -0x1p53, 0x1p53)));
    }
    std::erase_if(values, [&](const OptionValue& value) {
        return !option.accepts(value) || value == option.default_value;
    });
    return values;
}

std::vector<Setting> that_suit(const Trainer& trainer, std::vector<Setting> settings) {
    std::erase_if(settings, [&](const Setting& setting) { return !setting.suits(trainer); });
    return settings;
}

}  // namespace

std::string Setting::describe() const {
    const Architecture shape = architecture();
    std::string text = fmt::format(
        "a {} {} network with a {} output{}{}, {} {}samples in batches of {}",
        fmt::join(shape.widths, "-"), name_of(shape.activation), name_of(shape.output),
        shape.bias ? "" : " and no biases", task == Task::regression ? ", in regression" : "",
        samples, is_blank ? "all-zero " : "", batch);
    text += dropout > 0 ? ", with dropout" : "";
    for (const auto& [name, value] : options) {
        text += ", " + name;
        text += std::visit([](const auto& held) { return fmt::format(" = {}", held); }, value);
    }
    return text;
}

Architecture Setting::architecture() const {
    return architecture_for(model, schema_of(*this));
}

bool Setting::suits(const Trainer& trainer) const {
    try {
        require_trainable(trainer, *this);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

Samples Setting::make_samples(std::uint64_t draw) const {
    struct Memory {
        Matrix inputs;
        Matrix targets;
        std::vector<std::int32_t> labels;
    };
    const auto memory = std::make_shared<Memory>(Matrix(inputs, samples), Matrix(outputs, samples),
                                                 std::vector<std::int32_t>(samples));
    Matrix centres(inputs, outputs);
    const View points = memory->inputs.edit();
    if (!is_blank) {
        Stream(seed).keyed("centres").normal(centres.edit(), 0, 0.4F);
        Stream(seed).keyed("noise").keyed(draw).normal(points, 0, 0.4F);
    }
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const std::size_t cluster = is_blank ? 0 : sample % outputs;
        memory->labels[sample] = static_cast<std::int32_t>(cluster);
        memory->targets.edit()(cluster, sample) = 1;
        std::ranges::transform(points.column(sample), centres.values().column(cluster),
                               points.column(sample).begin(), std::plus());
    }
    std::vector<std::uint32_t> rows(samples);
    std::iota(rows.begin(), rows.end(), 0);
    return {{memory, {}, points, memory->labels, memory->targets.values()},
            std::move(rows),
            std::make_shared<const Schema>(schema_of(*this))};
}

Setting usual_setting(const Trainer& trainer) {
    Setting setting;
    for (const bool bias : {true, false}) {
        for (const Hidden& hidden :
             {Setting().model.hidden, Hidden{33}, Hidden{33, 33}, Hidden{}}) {
            for (const auto& [task, output] : objectives) {
                for (const Activation activation : activations) {
                    setting.task = task;
                    setting.model = {hidden, activation, output, bias};
                    if (setting.suits(trainer)) {
                        return setting;
                    }
                }
            }
        }
    }
    require_trainable(trainer, {});  // for its reason
    return {};
}

std::vector<Setting> odd_shapes(const Trainer& trainer, const Setting& usual) {
    std::vector<Setting> settings;
    const auto another = [&]() -> Setting& { return settings.emplace_back(usual); };
    for (const std::size_t batch : {1, 7, 1000}) {
        another().batch = batch;
    }
    for (const std::size_t samples : {1, 3, 33}) {
        another().samples = samples;
    }
    for (const Hidden& hidden : {Hidden{}, Hidden{1}, Hidden{130}, Hidden{3, 40, 2, 19}}) {
        another().model.hidden = hidden;
    }
    another().inputs = 1;
    another().outputs = 2;
    another().outputs = 37;
    another().model.bias = !usual.model.bias;
    for (const Activation activation : activations) {
        another().model.activation = activation;
    }
    for (const auto& [task, output] : objectives) {
        another().task = task;
        settings.back().model.output = output;
    }
    Setting& one_target = another();
    one_target.task = Task::regression;
    one_target.model.output = Output::linear;
    one_target.outputs = 1;
    if (trainer.level == Level::signal) {
        another().dropout = 0.25;
    }
    return that_suit(trainer, std::move(settings));
}

std::vector<Setting> odd_options(const Trainer& trainer, const Setting& usual) {
    std::vector<Setting> settings;
    for (const Option& option : trainer.options) {
        for (const OptionValue& value : values_to_try(option)) {
            settings.emplace_back(usual).options[option.name] = value;
        }
    }
    return that_suit(trainer, std::move(settings));
}

}  // namespace altgrad::conformance
