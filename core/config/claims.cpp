#include "config/claims.hpp"

#include <fmt/ranges.h>

#include "config/grid.hpp"

namespace altgrad {

void Claims::add(const Override& change, const std::string& how) {
    for (const KeyPath& key : keys_set_by(*file_, change)) {
        if (const std::string& first = ways_.emplace(key, how).first->second; first != how) {
            change.value.key_place.refuse(
                fmt::format("{} is both {} and {}", fmt::join(key, "."), first, how));
        }
    }
}

void Claims::add_axes(std::span<const Override> axes, const std::string& how) {
    for (const Override& axis : axes) {
        for (const Point& point : points_of({&axis, 1})) {
            add(point.front(), how);
        }
    }
}

}  // namespace altgrad
