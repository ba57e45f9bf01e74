#include "config/grid.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "config/key.hpp"
#include "config/toml.hpp"

namespace altgrad {
namespace {

std::string shown(const Node& value) {
    return value.text() != nullptr ? *value.text() : toml_value(value);
}

std::optional<double> number_in(const Node& value) {
    if (value.is_list() && value.children.size() == 1) {
        return number_in(value.children.front());
    }
    if (const auto* whole = std::get_if<std::int64_t>(&value.scalar)) {
        return static_cast<double>(*whole);
    }
    const auto* real = std::get_if<double>(&value.scalar);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

// Without brackets, quotes and spaces.
std::string compact(const Node& value) {
    if (value.kind == Node::Kind::scalar) {
        return shown(value);
    }
    std::vector<std::string> parts;
    parts.reserve(value.children.size());
    for (const Node& child : value.children) {
        parts.push_back(value.is_list() ? compact(child) : child.key + '-' + compact(child));
    }
    return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, value.is_list() ? "x" : "+"));
}

void check_values(const Node& list) {
    if (!list.is_list() || list.children.empty()) {
        list.place.refuse("this key takes a list of the values to try", "as in [1, 2]");
    }
    std::set<std::string> seen;
    for (const Node& value : list.children) {
        if (!seen.insert(compact(value)).second) {
            value.place.refuse(fmt::format("{} is listed twice", toml_value(value)));
        }
    }
}

}  // namespace

std::vector<Override> overrides_in(const Node& table) {
    require_table(table, table.key);
    std::vector<Override> changes;
    for (const Node& entry : table.children) {
        const KeyPath path = split_key(entry.key, entry.key_place);
        for (Override& leaf : leaves_of({path, entry})) {
            if (leaf.path.front() == "seed" || leaf.path.front() == "study") {
                entry.key_place.refuse(fmt::format("a study can't change {:?}", leaf.path.front()),
                                       {}, "Its seeds are listed as seeds = [1, 2, 3].");
            }
            changes.push_back(std::move(leaf));
        }
    }
    return changes;
}

std::vector<Override> read_axes(const Node& file, const Node* table,
                                std::span<const Override> sets) {
    std::vector<Override> axes;
    const auto axis_of = [&](const Override& change) {
        return std::ranges::find(axes, numbered_path(file, change),
                                 [&](const Override& axis) { return numbered_path(file, axis); });
    };
    for (Override& axis : table != nullptr ? overrides_in(*table) : std::vector<Override>()) {
        check_values(axis.value);
        const auto same = axis_of(axis);
        if (same == axes.end()) {
            axes.push_back(std::move(axis));
        } else if (same->value.layer == axis.value.layer) {
            axis.value.key_place.refuse("this key is listed twice");
        } else if (same->value.layer < axis.value.layer) {
            same->value = std::move(axis.value);
        }
    }
    for (const Override& set : sets) {
        std::vector<Override> parts = leaves_of(set);
        parts.push_back(set);
        for (const Override& part : parts) {
            if (const auto axis = axis_of(part); axis != axes.end()) {
                axis->value.children = {part.value};
            }
        }
    }
    return axes;
}

double point_count(std::span<const Override> axes) {
    double count = 1;
    for (const Override& axis : axes) {
        count *= static_cast<double>(axis.value.children.size());
    }
    return count;
}

std::vector<Point> points_of(std::span<const Override> axes) {
    std::vector<Point> points(1);
    for (const Override& axis : axes) {
        std::vector<Point> longer;
        for (const Point& point : points) {
            for (Node value : axis.value.children) {
                value.key_place = axis.value.key_place;
                longer.emplace_back(point).push_back({axis.path, std::move(value)});
            }
        }
        points = std::move(longer);
    }
    return points;
}

std::vector<Setting> settings_at(const Point& point) {
    std::vector<Setting> settings;
    for (const auto& [path, value] : point) {
        settings.push_back({fmt::to_string(fmt::join(path, ".")), shown(value), number_in(value)});
    }
    return settings;
}

std::string point_name(const std::string& group, const Point& point) {
    std::string name = group;
    for (const auto& [path, value] : point) {
        name += fmt::format("{}{}={}", name.empty() ? "" : ",", path.back(), compact(value));
    }
    if (name.empty()) {
        return "base";
    }
    // Two names that were made fit in the same way must still differ.
    const std::string fit = folder_name(name);
    return fit == name ? name : fmt::format("{}-{:.6}", fit, checksum(name));
}

}  // namespace altgrad
