// The values of a trainer's own options.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace altgrad {

using OptionValue = std::variant<bool, std::int64_t, double, std::string>;
using OptionValues = std::map<std::string, OptionValue>;  // one left out takes its default

}  // namespace altgrad
