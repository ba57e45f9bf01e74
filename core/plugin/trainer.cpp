#include "plugin/trainer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/checksum.hpp"
#include "base/files.hpp"

namespace altgrad {

std::string Option::expectation() const {
    if (std::holds_alternative<bool>(default_value)) {
        return "true or false";
    }
    if (std::holds_alternative<std::string>(default_value)) {
        return choices.empty() ? "text"
                               : fmt::format("one of \"{}\"", fmt::join(choices, "\", \""));
    }
    std::string words =
        std::holds_alternative<double>(default_value) ? "a number" : "a whole number";
    if (min) {
        words += fmt::format(" {} {}", min->excluded ? "above" : "of at least", min->value);
    }
    if (max) {
        const char* const at_most = min ? "at most" : "of at most";
        words += fmt::format("{} {} {}", min ? " and" : "", max->excluded ? "below" : at_most,
                             max->value);
    }
    return words;
}

bool Option::accepts(const OptionValue& value) const {
    if (value.index() != default_value.index()) {
        return false;
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        return choices.empty() || std::ranges::find(choices, *text) != choices.end();
    }
    const double number = as_number(value);
    return std::isfinite(number) &&
           (!min || (min->excluded ? number > min->value : number >= min->value)) &&
           (!max || (max->excluded ? number < max->value : number <= max->value));
}

double as_number(const OptionValue& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::is_arithmetic_v<T>) {
                return static_cast<double>(held);
            } else {
                return 0.0;
            }
        },
        value);
}

std::string Library::checksum() const {
    return altgrad::checksum(read_file(path));
}

}  // namespace altgrad
