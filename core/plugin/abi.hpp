// Translations between the C interface's types and the host's own.
#pragma once

#include <altgrad/plugin.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "compute/view.hpp"
#include "model/network.hpp"
#include "model/optimizer.hpp"
#include "plugin/trainer.hpp"

namespace altgrad {

// A plugin's struct at this host's size: fields that it lacks are zero, and those that it adds are
// left out. Throws InputError if it is missing, or ends before byte `least`.
template <class Struct>
Struct read_struct(const Struct* foreign, std::size_t least, std::string_view name) {
    if (foreign == nullptr) {
        throw InputError("an {} is NULL", name);
    }
    std::uint32_t size = 0;
    std::memcpy(&size, foreign, sizeof size);
    if (size < least) {
        throw InputError("an {0} has struct_size {1}: set it to sizeof({0})", name, size);
    }
    Struct copy{};
    std::memcpy(&copy, foreign, std::min<std::size_t>(size, sizeof copy));
    return copy;
}

inline ag_tensor to_abi(ConstView view) {
    return {
        sizeof(ag_tensor), AG_F32, view.rows, view.cols, const_cast<float*>(view.data), nullptr};
}

ag_activation to_abi(Activation activation);
ag_activation to_abi(Output output);
ag_optimizer to_abi(const OptimizerSettings& optimizer);

// A value for each declared option. Their text points into the two arguments.
std::vector<ag_value> to_abi(const Trainer& trainer, const OptionValues& values);

// These throw InputError on what the interface does not define.
Activation activation_from_abi(ag_activation activation);
OptimizerSettings optimizer_from_abi(const ag_optimizer* foreign);

}  // namespace altgrad
