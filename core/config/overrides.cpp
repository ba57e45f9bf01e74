#include "config/overrides.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "config/toml.hpp"

namespace altgrad {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first == npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

// The first of `marks` that stands outside quotes.
std::size_t find_unquoted(std::string_view text, std::string_view marks) {
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (quote != 0) {
            quote = text[at] == quote ? '\0' : quote;
        } else if (text[at] == '"' || text[at] == '\'') {
            quote = text[at];
        } else if (marks.find(text[at]) != npos) {
            return at;
        }
    }
    return npos;
}

// A scalar, with or without the quotes that a shell takes away.
Node parse_word(std::string_view word, const Place& place) {
    Node node = Node::of(std::string(word));
    double number = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
    const auto parsed = word.starts_with('"') || word.starts_with('\'') || word.find('#') == npos
                            ? parse_toml_value(word, place)
                            : std::nullopt;
    if (parsed) {
        node = *parsed;
    } else if (failure == std::errc() && end == word.data() + word.size()) {
        node.scalar = number;  // .5 and 5. are not TOML
    } else if (word == "True" || word == "False") {
        node.scalar = word == "True";
    }
    node.place = place;
    if (node.text() == nullptr) {
        node.spelling = word;
    }
    return node;
}

// [bp, fa] and { kind = sgd } as TOML.
std::string with_words_quoted(std::string_view rest, const Place& place) {
    std::string toml;
    for (std::size_t end = 0; (end = find_unquoted(rest, "[]{},=")) != npos;) {
        const std::string_view word = trimmed(rest.substr(0, end));
        toml += word.empty() || rest[end] == '=' ? word : toml_value(parse_word(word, place));
        toml += rest[end];
        rest.remove_prefix(end + 1);
    }
    return toml.append(rest);
}

Override parse_override(const std::string& text) {
    const auto source = std::make_shared<const SourceText>(
        SourceText{.text = text, .folder = std::filesystem::current_path()});
    const std::size_t equals = find_unquoted(text, "=");
    if (equals == npos) {
        Place{source, 1, 1, text.size()}.refuse("expected KEY=VALUE", "as in stage.1.epochs=5");
    }
    const Place key_place{source, 1, 1, equals};
    const Place place{source, 1, equals + 2, text.size() - equals - 1};
    const std::string_view typed = trimmed(std::string_view(text).substr(equals + 1));
    auto value = typed.starts_with('[') || typed.starts_with('{')
                     ? parse_toml_value(with_words_quoted(typed, place), place)
                     : parse_word(typed, place);
    if (!value) {
        place.refuse("this is not a whole list or table", "as in [256, 128] or { lr = 0.1 }");
    }
    value->key_place = key_place;
    return {split_key(std::string_view(text).substr(0, equals), key_place), *value};
}

std::vector<std::string> stage_names(const Node& file) {
    std::vector<std::string> names;
    if (const Node* stages = file.find("stage"); stages != nullptr && stages->is_list()) {
        for (const Node& stage : stages->children) {
            const Node* name = stage.find(stage.find("name") != nullptr ? "name" : "trainer");
            names.push_back(name != nullptr && name->text() != nullptr ? *name->text() : "");
        }
    }
    return names;
}

std::size_t stage_number(const Node& file, const std::string& address, const Place& place) {
    const std::vector<std::string> names = stage_names(file);
    std::vector<std::size_t> matches;
    std::vector<std::string> listed;
    for (std::size_t number = 1; number <= names.size(); ++number) {
        const bool is_named = !address.empty() && address == names[number - 1];
        if (is_named || address == std::to_string(number)) {
            matches.push_back(number);
        }
        listed.push_back(fmt::format("{} {:?}", number, names[number - 1]));
    }
    if (matches.empty()) {
        place.refuse(fmt::format("there is no stage {:?}", address), suggestion(address, names),
                     fmt::format("Write stage.NUMBER.KEY or stage.NAME.KEY. The file's stages: {}.",
                                 fmt::join(listed, ", ")));
    }
    if (matches.size() > 1) {
        place.refuse(fmt::format("stages {} are all named {:?}", fmt::join(matches, ", "), address),
                     "use a number");
    }
    return matches.front();
}

// optimizer = "sgd" is short for optimizer = { kind = "sgd" }.
void expand_kind(Node& node) {
    if ((node.key == "optimizer" || node.key == "schedule") && node.text() != nullptr) {
        Node kind = node;
        node.kind = Node::Kind::table;
        node.add("kind", std::move(kind));
    }
}

void expand_kinds(Node& stage) {
    std::ranges::for_each(stage.children, expand_kind);
}

void set_layer(Node& node, std::size_t layer) {
    node.layer = layer;
    for (Node& child : node.children) {
        set_layer(child, layer);
    }
}

void merge(Node& into, Node change) {
    if (!into.is_table() || !change.is_table()) {
        into = std::move(change);
        return;
    }
    for (Node& entry : change.children) {
        if (Node* existing = into.find(entry.key)) {
            merge(*existing, std::move(entry));
        } else {
            into.children.push_back(std::move(entry));
        }
    }
}

// `value` inside a table for each of `path`'s keys.
Node nested(std::span<const std::string> path, Node value) {
    for (const std::string& key : std::views::reverse(path)) {
        Node table{.key_place = value.key_place, .place = value.key_place};
        table.add(key, std::move(value));
        value = std::move(table);
    }
    return value;
}

}  // namespace

KeyPath split_key(std::string_view dotted, const Place& place) {
    KeyPath path;
    for (std::size_t dot = 0; dot != npos; dotted.remove_prefix(dot == npos ? 0 : dot + 1)) {
        dot = find_unquoted(dotted, ".");
        const std::string_view part = trimmed(dotted.substr(0, dot));
        const bool is_quoted = part.size() > 1 && (part[0] == '"' || part[0] == '\'');
        path.emplace_back(is_quoted ? part.substr(1, part.size() - 2) : part);
        if (path.back().empty() || path.size() > 16) {
            place.refuse("this is not a key", "as in stage.1.optimizer.lr");
        }
    }
    return path;
}

std::vector<Override> parse_overrides(std::span<const std::string> texts) {
    std::vector<Override> changes;
    std::ranges::transform(texts, std::back_inserter(changes), parse_override);
    return changes;
}

std::vector<Override> leaves_of(const Override& change) {
    if (!change.value.is_table()) {
        return {change};
    }
    std::vector<Override> leaves;
    for (const Node& entry : change.value.children) {
        Override inner{change.path, entry};
        std::ranges::move(split_key(entry.key, entry.key_place), std::back_inserter(inner.path));
        std::ranges::move(leaves_of(inner), std::back_inserter(leaves));
    }
    return leaves;
}

KeyPath numbered_path(const Node& file, const Override& change) {
    KeyPath path = change.path;
    if (path.front() == "stage") {
        const std::string address = path.size() > 1 ? path[1] : "";
        const std::size_t number = stage_number(file, address, change.value.key_place);
        path.at(1) = std::to_string(number);
    }
    return path;
}

std::set<KeyPath> keys_set_by(const Node& file, const Override& change) {
    std::set<KeyPath> keys;
    for (Override& written : leaves_of(change)) {
        written.value.key = written.path.back();
        expand_kind(written.value);
        for (const Override& leaf : leaves_of(written)) {
            keys.insert(numbered_path(file, leaf));
        }
    }
    return keys;
}

Node with_overrides(const Node& file, std::span<const Override> changes) {
    Node result = file;
    if (Node* stages = result.find("stage")) {
        std::ranges::for_each(stages->children, expand_kinds);
    }
    std::size_t layer = 0;
    for (const Override& change : changes) {
        const KeyPath path = numbered_path(file, change);
        const bool in_stage = path.front() == "stage";
        Node tree = nested(std::span(path).subspan(in_stage ? 2 : 0), change.value);
        if (in_stage) {
            expand_kinds(tree);
        }
        set_layer(tree, ++layer);
        merge(in_stage ? result.find("stage")->children[std::stoul(path[1]) - 1] : result,
              std::move(tree));
    }
    return result;
}

}  // namespace altgrad
