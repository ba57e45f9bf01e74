// A study's `vary` or `tune`: keys with a list of values each, and their product.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/layout.hpp"
#include "config/overrides.hpp"

namespace altgrad {

// A value for each key of a grid.
using Point = std::vector<Override>;

// The table's values, with the paths that its dotted keys and inner tables spell.
std::vector<Override> overrides_in(const Node& table);

// Each has a list for its value. `table` may be null. A key that `sets` has keeps that value alone.
std::vector<Override> read_axes(const Node& file, const Node* table,
                                std::span<const Override> sets);

double point_count(std::span<const Override> axes);

// The last key changes fastest. No axes make one empty point.
std::vector<Point> points_of(std::span<const Override> axes);

std::vector<Setting> settings_at(const Point& point);

// "GROUP,trainer=bp,hidden=256x128", fit for a folder. It depends on nothing else in the study, so
// it stays when variants are added.
std::string point_name(const std::string& group, const Point& point);

}  // namespace altgrad
