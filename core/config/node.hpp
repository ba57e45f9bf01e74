// A pipeline file as a tree of values, each of which knows where it was written.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/trainer.hpp"

namespace altgrad {

// A pipeline file, or one --set.
struct SourceText {
    std::string file;  // as the user named it; empty for --set
    std::string text;
    std::filesystem::path folder;  // relative paths start here
};

struct Place {
    // "FILE:LINE:COLUMN: error: PROBLEM", the line with this place marked and `hint` beside the
    // mark, then `help`. Thrown as an InputError.
    [[noreturn]] void refuse(std::string_view problem, std::string_view hint = {},
                             std::string_view help = {}) const;

    std::string_view source_line() const;

    std::shared_ptr<const SourceText> source;
    std::size_t line = 0;    // from 1; 0 stands for the whole file
    std::size_t column = 1;  // in characters
    std::size_t length = 1;
};

struct Node {
    enum class Kind { scalar, list, table };

    static Node of(OptionValue value) { return {.kind = Kind::scalar, .scalar = std::move(value)}; }

    bool is_list() const { return kind == Kind::list; }
    bool is_table() const { return kind == Kind::table; }
    const std::string* text() const;

    const Node* find(std::string_view name) const;
    Node* find(std::string_view name);
    Node& add(std::string name, Node child);
    void erase(std::string_view name);

    Kind kind = Kind::table;
    OptionValue scalar;
    std::vector<Node> children;  // in the order written

    std::string key;  // in its table
    Place key_place;
    Place place;

    // Which override wrote it, from 1; 0 for the file itself.
    std::size_t layer = 0;

    // What was typed after --set's "=", for a key that wants "2024" as a word and not a number.
    std::optional<std::string> spelling;
};

// `did you mean "NAME"?` if one of `names` is close to `typed`, else empty.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

}  // namespace altgrad
