// The words that users write for an enum's values, listed once beside each enum:
//
//     constexpr auto names_of(Colour) { return Names<2>{"red", "green"}; }
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace altgrad {

template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

template <class Enum>
constexpr std::string_view name_of(Enum value) {
    return names_of(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    const auto names = names_of(Enum{});
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

// The candidate that `typed` is most likely a slip for, if any is close.
std::optional<std::string> nearest_name(std::string_view typed,
                                        std::span<const std::string> candidates);

}  // namespace altgrad
