// Between TOML text and Nodes. The only part of altgrad that sees toml++.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "config/node.hpp"

namespace altgrad {

// Throws InputError.
Node parse_toml(SourceText source);
Node parse_toml_file(const std::filesystem::path& file);

// One value, such as `[1, 2]`, said to be written at `place`. Nothing if it is not TOML.
std::optional<Node> parse_toml_value(std::string_view text, const Place& place);

// On one line. Numbers read back exactly.
std::string toml_value(const Node& node);

// The table's tables as [sections], and its lists of tables as [[sections]].
std::string toml_document(const Node& table);

}  // namespace altgrad
