#include "config/toml.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "config/toml_library.hpp"

namespace altgrad {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_depth = 32;

// Where a part of the parsed text stands.
using Locator = std::function<Place(const toml::source_region&)>;

Place place_in(std::shared_ptr<const SourceText> source, const toml::source_region& region) {
    const auto& [begin, end, path] = region;
    const bool on_one_line = end.line == begin.line && end.column > begin.column;
    return {std::move(source), begin.line, std::max<std::size_t>(begin.column, 1),
            on_one_line ? end.column - begin.column : 1};
}

OptionValue scalar_of(const toml::node& node) {
    return node.visit([](const auto& value) -> OptionValue {
        using Type = decltype(value);
        if constexpr (toml::is_chronological<Type>) {
            return (std::ostringstream() << value).str();  // name = 2025-03-01
        } else if constexpr (toml::is_value<Type>) {
            return value.get();
        } else {
            return {};
        }
    });
}

Node convert(const toml::node& from, const Locator& locate, std::size_t depth) {
    Node node{.place = locate(from.source())};
    node.key_place = node.place;
    if (depth > max_depth) {
        node.place.refuse(fmt::format("values are nested more than {} deep", max_depth));
    }
    if (const toml::table* table = from.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, value] : *table) {
            entries.emplace_back(&key, &value);
        }
        std::ranges::sort(entries, [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
        for (const auto& [key, value] : entries) {
            node.add(std::string(key->str()), convert(*value, locate, depth + 1)).key_place =
                locate(key->source());
        }
    } else if (const toml::array* list = from.as_array()) {
        node.kind = Node::Kind::list;
        for (const toml::node& item : *list) {
            node.children.push_back(convert(item, locate, depth + 1));
        }
    } else {
        node.kind = Node::Kind::scalar;
        node.scalar = scalar_of(from);
    }
    return node;
}

// The usual reasons for a line that is not TOML.
std::string_view syntax_help(std::string_view problem, std::string_view line) {
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    if (has(problem, "utf-8")) {
        return "Save the file as UTF-8.";
    }
    if (has(problem, "\\r")) {
        return "Save the file with LF or CRLF line ends.";
    }
    if (has(line, "\u00a0")) {
        return "This line has a no-break space: type a plain one in its place.";
    }
    if (has(line, "\\")) {
        return "Between double quotes a backslash starts an escape. Write paths with /.";
    }
    if (has(line, "“") || has(line, "”") || has(line, "‘") || has(line, "’")) {
        return "Use straight quotes (\") in place of curly ones.";
    }
    if (has(line, "[stage]") && has(problem, "redefine")) {
        return "Each stage starts with [[stage]], in double brackets.";
    }
    if (has(line, "=") && !has(problem, "redefine")) {
        return "Values look like this: \"text\", 10, 0.5, 1e-3, true, [1, 2], { lr = 0.1 }.";
    }
    return {};
}

std::string quoted(const std::string& text) {
    const toml::value<std::string> value(text);
    std::ostringstream out;
    out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string scalar_text(const OptionValue& scalar) {
    if (const auto* text = std::get_if<std::string>(&scalar)) {
        return quoted(*text);
    }
    const std::string shortest =
        std::visit([](const auto& value) { return fmt::to_string(value); }, scalar);
    const bool looks_whole = shortest.find_first_not_of("-0123456789") == std::string::npos;
    return std::holds_alternative<double>(scalar) && looks_whole ? shortest + ".0" : shortest;
}

std::string assignment(const Node& entry) {
    const bool bare = !entry.key.empty() && std::ranges::all_of(entry.key, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-';
    });
    return fmt::format("{} = {}", bare ? entry.key : quoted(entry.key), toml_value(entry));
}

std::string section(std::string_view header, const Node& table) {
    std::string text = fmt::format("\n{}\n", header);
    for (const Node& entry : table.children) {
        text += assignment(entry) + '\n';
    }
    return text;
}

}  // namespace

Node parse_toml(SourceText source) {
    if (source.text.starts_with("\xEF\xBB\xBF")) {
        source.text.erase(0,
                          3);  // toml++ skips the mark too, but a quoted first line would show it
    }
    const auto shared = std::make_shared<const SourceText>(std::move(source));
    const Place whole{shared};
    if (shared->text.find('\0') != std::string::npos) {
        whole.refuse("this is UTF-16 or not text at all", "Save the pipeline as UTF-8.");
    }
    const Locator locate = [&](const auto& region) { return place_in(shared, region); };
    try {
        Node root = convert(toml::parse(shared->text), locate, 0);
        root.place = root.key_place = whole;
        return root;
    } catch (const toml::parse_error& error) {
        const Place place = locate(error.source());
        std::string_view problem = error.description();
        problem.remove_prefix(problem.starts_with("Error ") ? 6 : 0);
        place.refuse(fmt::format("not valid TOML: {}", problem), {},
                     syntax_help(problem, place.source_line()));
    }
}

Node parse_toml_file(const fs::path& file) {
    std::error_code unsized;
    if (const auto size = fs::file_size(file, unsized); !unsized && size > max_file_bytes) {
        throw InputError(
            "{} has {} bytes, and a pipeline file has at most {}. Is it the right file?",
            file.string(), size, max_file_bytes);
    }
    return parse_toml({file.string(), read_file(file), fs::absolute(file).parent_path()});
}

std::optional<Node> parse_toml_value(std::string_view text, const Place& place) {
    try {
        const toml::table table = toml::parse(fmt::format("value = {}", text));
        if (table.size() != 1) {
            return std::nullopt;
        }
        return convert(*table.get("value"), [&](const auto&) { return place; }, 0);
    } catch (const toml::parse_error&) {
        return std::nullopt;
    }
}

std::string toml_value(const Node& node) {
    if (node.kind == Node::Kind::scalar) {
        return scalar_text(node.scalar);
    }
    std::vector<std::string> parts;
    parts.reserve(node.children.size());
    for (const Node& child : node.children) {
        parts.push_back(node.is_list() ? toml_value(child) : assignment(child));
    }
    if (node.is_list()) {
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string toml_document(const Node& table) {
    std::string plain;
    std::string sections;
    for (const Node& entry : table.children) {
        if (entry.is_table()) {
            sections += section(fmt::format("[{}]", entry.key), entry);
        } else if (!entry.children.empty() && entry.children.front().is_table()) {
            for (const Node& item : entry.children) {
                sections += section(fmt::format("[[{}]]", entry.key), item);
            }
        } else {
            plain += assignment(entry) + '\n';
        }
    }
    return plain + sections;
}

}  // namespace altgrad
