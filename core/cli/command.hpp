// How a command declares its arguments. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "plugin/catalog.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's own
class App;
}

namespace altgrad {

// What all commands share.
class Context {
public:
    // Loaded on first use.
    const Catalog& catalog();

    std::vector<std::string> words;  // the command line as typed, from the program on
    std::vector<std::filesystem::path> plugin_dirs;
    bool quiet = false;
    bool json = false;

    // By a command's or an option's name, the words that may follow it.
    std::map<std::string, std::vector<std::string>> vocabulary;

private:
    std::optional<Catalog> catalog_;
};

// Returns the exit status, or throws one of base/error.hpp's errors.
using Action = std::function<int(Context&)>;

// A command or subcommand. What it points at must live until its action has run, so keep the
// values in a shared_ptr that the action holds.
class Command {
public:
    // An option with a vector may be repeated; a positional argument with one takes the rest.
    using Target = std::variant<std::string*, std::size_t*, std::filesystem::path*,
                                std::vector<std::string>*, std::vector<std::filesystem::path>*>;

    Command(CLI::App& app, Action& chosen, Context& context)
        : app_(&app), chosen_(&chosen), context_(&context) {}

    // One with an empty summary is left out of the help.
    Command subcommand(const std::string& name, const std::string& summary) const;

    void argument(const std::string& name, Target target, const std::string& help) const;
    void optional_argument(const std::string& name, Target target, const std::string& help) const;
    void flag(const std::string& name, bool* target, const std::string& help) const;
    void option(const std::string& name, const std::string& value_name, Target target,
                const std::string& help) const;
    void choice(const std::string& name, std::span<const std::string_view> choices,
                std::string* target, const std::string& help) const;

    // Offers a word after this command, in shell completion and for a slip of the pen.
    void suggest(const std::string& word) const;

    void action(Action action) const;

private:
    friend Action parse_command_line(std::span<char*> words, Context& context);

    // Those of Context, which may stand before a command or after it.
    void declare_shared_options() const;

    CLI::App* app_;
    Action* chosen_;
    Context* context_;
};

// Fills in `context`, and returns what the words ask for. Throws InputError.
Action parse_command_line(std::span<char*> words, Context& context);

}  // namespace altgrad
