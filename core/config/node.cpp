#include "config/node.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"

namespace altgrad {
namespace {

// Tabs would move the mark below, and other control characters would act on the terminal.
std::string without_controls(std::string_view line) {
    std::string shown(line);
    std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    return shown;
}

}  // namespace

std::string_view Place::source_line() const {
    std::string_view rest = source->text;
    for (std::size_t skipped = 1; skipped < line; ++skipped) {
        const std::size_t end = rest.find('\n');
        rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
    }
    return rest.substr(0, rest.find_first_of("\r\n"));
}

void Place::refuse(std::string_view problem, std::string_view hint, std::string_view help) const {
    const bool in_file = !source->file.empty();
    std::string message = in_file ? source->file : "--set";
    if (in_file && line > 0) {
        message += fmt::format(":{}:{}", line, column);
    }
    message += fmt::format(": error: {}", without_controls(problem));
    if (line > 0) {
        message +=
            fmt::format("\n{:>5} | {}\n      | {:{}}{:~<{}}", in_file ? fmt::to_string(line) : "",
                        without_controls(source_line()), "", column - 1, "^", length);
    }
    if (!hint.empty()) {
        message += fmt::format("{}{}", line > 0 ? " " : "\n", hint);
    }
    throw InputError("{}{}{}", message, help.empty() ? "" : "\n", help);
}

const std::string* Node::text() const {
    return kind == Kind::scalar ? std::get_if<std::string>(&scalar) : nullptr;
}

const Node* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &Node::key);
    return is_table() && found != children.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

Node& Node::add(std::string name, Node child) {
    child.key = std::move(name);
    return children.emplace_back(std::move(child));
}

void Node::erase(std::string_view name) {
    std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
    const auto nearest = nearest_name(typed, names);
    return nearest ? fmt::format("did you mean {:?}?", *nearest) : "";
}

}  // namespace altgrad
