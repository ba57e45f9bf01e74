// A key of the pipeline file, bound to the setting that holds its value. Reading, writing and the
// schema for editors all go by these.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "config/node.hpp"

namespace altgrad {

struct Range {
    std::optional<Bound> min;
    std::optional<Bound> max;
};

// How long a list may be.
struct Length {
    std::size_t min = 0;
    std::size_t max = 100'000;
    bool brackets_optional = false;  // around a single item
};

struct Key {
    Key&& only_if(bool useful) && {
        used = useful;
        return std::move(*this);
    }

    Option option;  // its name and help, and the type and range of its value or of each item
    std::optional<Length> list;
    std::vector<Key> fields;  // of a table
    bool used = true;         // false where the settings that are read first leave no use for it

    // Empty for a table, which is read and written by its fields.
    std::function<void(const Node&)> read;
    std::function<std::optional<Node>()> write;
};

using Keys = std::vector<Key>;

// These refuse a value of the wrong type or out of range.
OptionValue read_scalar(const Node& node, const Option& option);
std::filesystem::path read_path(const Node& node, const Option& option);
std::vector<Node> read_items(const Node& node, const Option& option, Length length);
void require_utf8(const std::string& text, const Place& place);
void require_table(const Node& node, std::string_view name);

// What a table is, for messages, and what becomes of its keys that are not `used`.
struct TableRules {
    std::string where;                            // "in [data]"
    std::string chooser;                          // who has no use for them: `trainer "ridge"`
    std::vector<std::string>* skipped = nullptr;  // their names go here; if null they are refused
};

// Reads the table's entries, bar the tables among them. Unknown keys are refused.
void read_table(const Node& table, const Keys& keys, const TableRules& rules);

// The keys that are in use and have a value.
Node write_table(const Keys& keys);

Key table_key(std::string name, std::string help, Keys fields);

// How a setting of each C++ type is written in a file.
template <class T>
struct Codec {
    static OptionValue encode(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return std::string(name_of(value));
        } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
            return value.string();
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<double>(value);
        } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            return static_cast<std::int64_t>(value);
        } else {
            return value;
        }
    }

    static void describe(Key& key) {
        key.option.default_value = encode(T{});
        if constexpr (std::is_enum_v<T>) {
            const auto names = names_of(T{});
            key.option.choices.assign(names.begin(), names.end());
        }
    }

    static T read(const Node& node, const Key& key) {
        if constexpr (std::is_same_v<T, std::filesystem::path>) {
            return read_path(node, key.option);
        } else {
            const OptionValue value = read_scalar(node, key.option);
            if constexpr (std::is_enum_v<T>) {
                return from_name<T>(std::get<std::string>(value)).value();
            } else if constexpr (std::is_floating_point_v<T>) {
                return static_cast<T>(std::get<double>(value));
            } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
                return static_cast<T>(std::get<std::int64_t>(value));
            } else {
                return std::get<T>(value);
            }
        }
    }

    static std::optional<Node> write(const T& value) {
        if constexpr (std::is_same_v<T, std::filesystem::path>) {
            if (value.empty()) {
                return std::nullopt;
            }
        }
        return Node::of(encode(value));
    }
};

template <class T>
struct Codec<std::optional<T>> : Codec<T> {
    static std::optional<Node> write(const std::optional<T>& value) {
        return value ? Codec<T>::write(*value) : std::nullopt;
    }
};

template <class T>
struct Codec<std::vector<T>> {
    static void describe(Key& key) {
        Codec<T>::describe(key);
        key.list = key.list.value_or(Length{});
    }

    static std::vector<T> read(const Node& node, const Key& key) {
        std::vector<T> values;
        for (const Node& item : read_items(node, key.option, *key.list)) {
            values.push_back(Codec<T>::read(item, key));
        }
        return values;
    }

    static std::optional<Node> write(const std::vector<T>& values) {
        Node list{.kind = Node::Kind::list};
        for (const T& value : values) {
            list.children.push_back(Node::of(Codec<T>::encode(value)));
        }
        return list;
    }
};

// A key whose value of type T goes through `set` and `get`.
template <class T>
Key computed_key(std::string name, std::string help, std::function<void(T)> set,
                 std::function<std::optional<T>()> get, Range range = {},
                 std::optional<Length> length = {}) {
    Key key{.option = {.name = std::move(name),
                       .help = std::move(help),
                       .min = range.min,
                       .max = range.max},
            .list = length};
    Codec<T>::describe(key);
    key.read = [type = key, set = std::move(set)](const Node& node) {
        set(Codec<T>::read(node, type));
    };
    key.write = [get = std::move(get)] { return Codec<std::optional<T>>::write(get()); };
    return key;
}

// A key held in `setting`, which must outlive it.
template <class T>
Key key(std::string name, T& setting, std::string help, Range range = {},
        std::optional<Length> length = {}) {
    return computed_key<T>(
        std::move(name), std::move(help), [&setting](T value) { setting = std::move(value); },
        [&setting] { return std::optional<T>(std::in_place, setting); }, range, length);
}

}  // namespace altgrad
