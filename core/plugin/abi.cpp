#include "plugin/abi.hpp"

#include <cmath>

namespace altgrad {

// The two sides number these alike.
static_assert(AG_TANH == int(Activation::tanh) && AG_SIGMOID == int(Activation::sigmoid) &&
              AG_RELU == int(Activation::relu) && AG_LEAKY_RELU == int(Activation::leaky_relu));
static_assert(names_of(Activation{}).size() == AG_SOFTMAX, "a new one can't take softmax's number");
static_assert(AG_ADAM == int(OptimizerKind::adam) && AG_ADAMW == int(OptimizerKind::adamw) &&
              AG_RMSPROP == int(OptimizerKind::rmsprop));
static_assert(AG_F64 == int(Dtype::f64) && AG_I64 == int(Dtype::i64));
static_assert(AG_LEVEL_STEP == int(Level::step) && AG_LEVEL_SOLVER == int(Level::solver));

ag_activation to_abi(Activation activation) {
    return static_cast<ag_activation>(activation);
}

ag_activation to_abi(Output output) {
    constexpr std::array<ag_activation, 3> by_output{AG_SOFTMAX, AG_SIGMOID, AG_IDENTITY};
    return by_output.at(static_cast<std::size_t>(output));
}

ag_optimizer to_abi(const OptimizerSettings& optimizer) {
    return {sizeof(ag_optimizer), static_cast<ag_optimizer_kind>(optimizer.kind),
            optimizer.lr,         optimizer.weight_decay,
            optimizer.momentum,   optimizer.beta1,
            optimizer.beta2,      optimizer.eps};
}

std::vector<ag_value> to_abi(const Trainer& trainer, const OptionValues& values) {
    std::vector<ag_value> result;
    for (const Option& option : trainer.options) {
        const auto given = values.find(option.name);
        const OptionValue& value = given != values.end() ? given->second : option.default_value;
        const auto* text = std::get_if<std::string>(&value);
        result.push_back({as_number(value), text != nullptr ? text->c_str() : nullptr});
    }
    return result;
}

Activation activation_from_abi(ag_activation activation) {
    if (activation == AG_SOFTMAX) {
        throw InputError("softmax has no element-wise derivative or inverse");
    }
    if (activation > AG_SOFTMAX) {
        throw InputError("there is no activation {}", activation);
    }
    return static_cast<Activation>(activation);
}

OptimizerSettings optimizer_from_abi(const ag_optimizer* foreign) {
    const ag_optimizer given =
        read_struct(foreign, offsetof(ag_optimizer, eps) + sizeof(double), "ag_optimizer");
    if (given.kind > AG_RMSPROP) {
        throw InputError("there is no optimizer of kind {}", given.kind);
    }
    OptimizerSettings settings =
        OptimizerSettings::defaults(static_cast<OptimizerKind>(given.kind));
    const auto take = [](const char* name, double value, double below) {
        if (std::isnan(value) || value < 0 || value >= below) {
            throw InputError("an optimizer's {} can't be {}", name, value);
        }
        return value;
    };
    settings.lr = take("lr", given.lr, HUGE_VAL);
    settings.weight_decay = take("weight_decay", given.weight_decay, HUGE_VAL);
    if (given.kind == AG_SGD || given.kind == AG_RMSPROP) {
        settings.momentum = take("momentum", given.momentum, HUGE_VAL);
    } else {
        settings.beta1 = take("beta1", given.beta1, 1);
    }
    if (given.kind != AG_SGD) {
        settings.beta2 = take("beta2", given.beta2, 1);
        settings.eps = take("eps", given.eps, HUGE_VAL);
    }
    return settings;
}

}  // namespace altgrad
