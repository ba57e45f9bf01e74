#include "config/key.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "config/toml.hpp"

namespace altgrad {
namespace {

template <class T>
bool wants(const Option& option) {
    return std::holds_alternative<T>(option.default_value);
}

// 1 for 1.0, 1e3 for 1000 and "ReLU" for "relu".
OptionValue as_wanted(const Node& node, const Option& option) {
    if (const auto* whole = std::get_if<std::int64_t>(&node.scalar);
        whole && wants<double>(option)) {
        return static_cast<double>(*whole);
    }
    if (const auto* real = std::get_if<double>(&node.scalar); real && wants<std::int64_t>(option) &&
                                                              *real == std::trunc(*real) &&
                                                              std::abs(*real) < 0x1p53) {
        return static_cast<std::int64_t>(*real);
    }
    if (node.spelling && wants<std::string>(option)) {
        return *node.spelling;
    }
    if (node.text() != nullptr && !option.accepts(node.scalar)) {
        for (const std::string& choice : option.choices) {
            if (::strcasecmp(choice.c_str(), node.text()->c_str()) == 0) {
                return choice;
            }
        }
    }
    return node.scalar;
}

[[noreturn]] void refuse_value(const Node& node, std::string_view name, std::string_view expected,
                               std::string_view hint = {}) {
    const std::string found = node.is_table()  ? "a table"
                              : node.is_list() ? "a list"
                                               : toml_value(node);
    node.place.refuse(fmt::format("{:?} takes {}, not {}", name, expected, found), hint);
}

std::string value_hint(const Node& node, const Option& option) {
    if (node.text() == nullptr) {
        return wants<std::string>(option) && node.children.empty() ? "put it in quotes" : "";
    }
    const auto unquoted = parse_toml_value(*node.text(), node.place);
    return unquoted && option.accepts(as_wanted(*unquoted, option))
               ? "leave out the quotes"
               : suggestion(*node.text(), option.choices);
}

[[noreturn]] void refuse_unknown(const Node& entry, const Keys& keys, const TableRules& rules) {
    std::vector<std::string> names;
    std::string hint;
    for (const Key& key : keys) {
        if (key.used) {
            names.push_back(key.option.name);
        }
        for (const Key& field : key.fields) {
            if (field.option.name == entry.key) {
                hint = fmt::format("it belongs inside {:?}", key.option.name);
            }
        }
    }
    entry.key_place.refuse(fmt::format("unknown key {:?} {}", entry.key, rules.where),
                           hint.empty() ? suggestion(entry.key, names) : hint,
                           fmt::format("The keys there: {}.", fmt::join(names, ", ")));
}

}  // namespace

// Paths and overrides come as bytes, but config.toml must hold them as text.
void require_utf8(const std::string& text, const Place& place) {
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
        return;
    }
    const auto read_back = parse_toml_value(toml_value(Node::of(text)), place);
    if (!read_back || read_back->scalar != OptionValue(text)) {
        place.refuse(fmt::format("{:?} is not UTF-8, so a run could not record it", text),
                     "rename it");
    }
}

OptionValue read_scalar(const Node& node, const Option& option) {
    OptionValue value = as_wanted(node, option);
    const auto* real = std::get_if<double>(&value);
    if (node.kind != Node::Kind::scalar || (real && !std::isfinite(*real)) ||
        !option.accepts(value)) {
        refuse_value(node, option.name, option.expectation(), value_hint(node, option));
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        require_utf8(*text, node.place);
    }
    return value;
}

fs::path read_path(const Node& node, const Option& option) {
    std::string text = std::get<std::string>(read_scalar(node, option));
    if (text.empty()) {
        refuse_value(node, option.name, "a path");
    }
    if (std::ranges::any_of(text, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
        node.place.refuse("a backslash in this path was read as an escape, such as \\t for a tab",
                          "write it with /");
    }
    const auto resolved = [&] { return node.place.source->folder / expand_home(text); };
    std::error_code unreadable;
    if (!fs::exists(resolved(), unreadable)) {
        std::ranges::replace(text, '\\', '/');
        if (std::string_view(text).substr(1).starts_with(":/")) {
            node.place.refuse("this path is on a Windows drive", "give its place on this machine");
        }
    }
    // The last part stays as it is: where it is a link, its own name may tell the file's format.
    fs::path path = resolved();
    const fs::path folder = fs::weakly_canonical(path.parent_path(), unreadable);
    if (!unreadable) {
        path = folder / path.filename();
    }
    require_utf8(path.string(), node.place);
    return path;
}

std::vector<Node> read_items(const Node& node, const Option& option, Length length) {
    if (node.kind == Node::Kind::scalar && length.brackets_optional) {
        return {node};
    }
    if (!node.is_list()) {
        refuse_value(node, option.name, fmt::format("a list, each item {}", option.expectation()),
                     node.is_table() ? "" : "put it in [brackets]");
    }
    const std::size_t count = node.children.size();
    if (count < length.min || count > length.max) {
        const char* bound = length.min == length.max ? ""
                            : count < length.min     ? "at least "
                                                     : "at most ";
        node.place.refuse(fmt::format("{:?} takes a list of {}{}, not of {}", option.name, bound,
                                      count < length.min ? length.min : length.max, count));
    }
    return node.children;
}

void require_table(const Node& node, std::string_view name) {
    if (!node.is_table()) {
        refuse_value(node, name, "a table of keys");
    }
}

void read_table(const Node& table, const Keys& keys, const TableRules& rules) {
    require_table(table, table.key);
    for (const Node& entry : table.children) {
        const auto key =
            std::ranges::find(keys, entry.key, [](const Key& k) { return k.option.name; });
        if (key == keys.end()) {
            refuse_unknown(entry, keys, rules);
        }
        if (key->used) {
            if (key->read) {
                key->read(entry);
            }
        } else if (rules.skipped != nullptr) {
            rules.skipped->push_back(entry.key);
        } else {
            entry.key_place.refuse(
                fmt::format("{} has no use for {:?} {}", rules.chooser, entry.key, rules.where),
                "remove it");
        }
    }
}

Node write_table(const Keys& keys) {
    Node table;
    for (const Key& key : keys) {
        if (!key.used) {
            continue;
        }
        if (auto value = key.write ? key.write() : std::nullopt) {
            table.add(key.option.name, std::move(*value));
        } else if (Node inner = write_table(key.fields); !inner.children.empty()) {
            table.add(key.option.name, std::move(inner));
        }
    }
    return table;
}

Key table_key(std::string name, std::string help, Keys fields) {
    return {.option = {.name = std::move(name), .help = std::move(help)},
            .fields = std::move(fields)};
}

}  // namespace altgrad
