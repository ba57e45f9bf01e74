// Changes to a pipeline file's values, from --set or from a study.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/node.hpp"

namespace altgrad {

using KeyPath = std::vector<std::string>;

struct Override {
    KeyPath path;
    Node value;  // its key_place is where the path was written
};

// stage."my stage".epochs in three parts.
KeyPath split_key(std::string_view dotted, const Place& place);

// --set's KEY=VALUE. A value is TOML, in which words need no quotes.
std::vector<Override> parse_overrides(std::span<const std::string> texts);

// One override for each value in a table and in its tables.
std::vector<Override> leaves_of(const Override& change);

// The path with a stage's name in `file` replaced by its number.
KeyPath numbered_path(const Node& file, const Override& change);

// The numbered paths of the single values that it sets.
std::set<KeyPath> keys_set_by(const Node& file, const Override& change);

// `file` with the changes made in order. Tables merge key by key; other values are replaced.
Node with_overrides(const Node& file, std::span<const Override> changes);

}  // namespace altgrad
