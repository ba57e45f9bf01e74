#include "cli/command.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/names.hpp"
#include "base/version.hpp"
#include "cli/commands.hpp"

namespace altgrad {
namespace {

void assign(std::string& target, const std::string& word, const std::string& /*name*/) {
    target = word;
}

void assign(fs::path& target, const std::string& word, const std::string& /*name*/) {
    target = expand_home(word);  // the shell leaves the ~ of --out=~/runs alone
}

void assign(std::size_t& target, const std::string& word, const std::string& name) {
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, target);
    if (error != std::errc() || stop != end) {
        throw CLI::ValidationError(fmt::format("{} takes a whole number, not {:?}", name, word));
    }
}

template <class T>
void assign(std::vector<T>& target, const std::string& word, const std::string& name) {
    assign(target.emplace_back(), word, name);
}

// An empty word would pass for an option that was not given. With no word at all, CLI11 takes the
// next option for the value.
void require_value(const std::string& word, const std::string& name) {
    if (word.empty()) {
        throw CLI::ValidationError(name + " is empty; is a shell variable not set?");
    }
    if (name.starts_with("--") && word.starts_with("--")) {
        throw CLI::ValidationError(fmt::format("{} needs a value before {}", name, word));
    }
}

bool is_list(Command::Target target) {
    return std::holds_alternative<std::vector<std::string>*>(target) ||
           std::holds_alternative<std::vector<fs::path>*>(target);
}

CLI::Option* declare(CLI::App& app, const std::string& name, Command::Target target,
                     const std::string& help) {
    const CLI::callback_t read = [target, name](const CLI::results_t& words) {
        for (const std::string& word : words) {
            require_value(word, name);
            std::visit([&](auto* place) { assign(*place, word, name); }, target);
        }
        return true;
    };
    return app.add_option(name, read, help)
        ->multi_option_policy(is_list(target) ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* declare_positional(CLI::App& app, const std::string& name, Command::Target target,
                                const std::string& help) {
    CLI::Option* option = declare(app, name, target, help);
    return is_list(target) ? option->expected(1, -1)->allow_extra_args() : option;
}

// The command that the words have reached, and its name as typed.
std::pair<const CLI::App*, std::string> innermost(const CLI::App& program) {
    const CLI::App* app = &program;
    std::string name = program.get_name();
    while (!app->get_subcommands().empty()) {
        app = app->get_subcommands().front();
        name += " " + app->get_name();
    }
    return {app, name};
}

[[noreturn]] void refuse(const CLI::App& program, const Context& context, std::string reason) {
    const auto [app, name] = innermost(program);
    if (const std::vector<std::string> extras = program.remaining(true); !extras.empty()) {
        const auto nearest = nearest_name(extras.front(), context.vocabulary.at(app->get_name()));
        reason = fmt::format("unexpected \"{}\"{}", extras.front(),
                             nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "");
    }
    throw InputError("{}\n`{} --help` shows the usage.", reason, name);
}

Action printing(std::string text, std::FILE* stream, int status) {
    return [text = std::move(text), stream, status](Context& /*context*/) {
        std::fputs(text.c_str(), stream);
        return status;
    };
}

}  // namespace

const Catalog& Context::catalog() {
    if (!catalog_) {
        catalog_ = load_catalog(plugin_folders(plugin_dirs));
    }
    return *catalog_;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
    CLI::App* app = app_->add_subcommand(name, summary)->group(summary.empty() ? "" : "COMMANDS");
    const Command command(*app, *chosen_, *context_);
    command.declare_shared_options();
    if (!summary.empty()) {
        suggest(name);
    }
    return command;
}

void Command::declare_shared_options() const {
    const auto* group = "COMMON OPTIONS";
    declare(*app_, "--plugin-dir", &context_->plugin_dirs, "Look for plugins here first")
        ->option_text("DIR")
        ->group(group);
    app_->add_flag_callback(
            "--json", [context = context_] { context->json = true; }, "Print results as JSON")
        ->group(group);
    app_->add_flag_callback(
            "-q,--quiet", [context = context_] { context->quiet = true; },
            "Show no progress and no notes")
        ->group(group);
    app_->get_help_ptr()->description("Print this help");
    app_->require_subcommand(0, 1);
    for (const char* name : {"--plugin-dir", "--json", "--quiet", "--help"}) {
        suggest(name);
    }
}

void Command::argument(const std::string& name, Target target, const std::string& help) const {
    declare_positional(*app_, name, target, help)->required()->option_text(" ");
}

void Command::optional_argument(const std::string& name, Target target,
                                const std::string& help) const {
    declare_positional(*app_, name, target, help)->option_text(" ");
}

void Command::flag(const std::string& name, bool* target, const std::string& help) const {
    app_->add_flag_callback(name, [target] { *target = true; }, help);
    suggest(name);
}

void Command::option(const std::string& name, const std::string& value_name, Target target,
                     const std::string& help) const {
    declare(*app_, name, target, help)->option_text(value_name);
    suggest(name);
    context_->vocabulary[name] = {};
}

void Command::choice(const std::string& name, std::span<const std::string_view> choices,
                     std::string* target, const std::string& help) const {
    const std::vector<std::string> words(choices.begin(), choices.end());
    const std::string listed = fmt::format("{}", fmt::join(words, "|"));
    declare(*app_, name, target, help)->option_text(listed)->check([=](const std::string& word) {
        const bool is_listed = std::ranges::count(words, word) > 0;
        return is_listed ? "" : fmt::format("\"{}\" is not one of {}", word, listed);
    });
    suggest(name);
    context_->vocabulary[name] = words;
}

void Command::suggest(const std::string& word) const {
    context_->vocabulary[app_->get_name()].push_back(word);
}

void Command::action(Action action) const {
    app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

Action parse_command_line(std::span<char*> words, Context& context) {
    context.words.assign(words.begin(), words.end());
    CLI::App app("Trains neural networks with backpropagation and its alternatives.", "altgrad");
    app.set_version_flag("--version", fmt::format("altgrad {}", version()), "Print the version");
    Action chosen;
    const Command program(app, chosen, context);
    program.declare_shared_options();
    program.suggest("--version");
    add_commands(program);
    try {
        app.parse(static_cast<int>(words.size()), words.data());
    } catch (const CLI::CallForVersion& call) {
        return printing(fmt::format("{}\n", call.what()), stdout, 0);
    } catch (const CLI::Success&) {
        return printing(app.help(), stdout, 0);
    } catch (const CLI::ParseError& error) {
        refuse(app, context, error.what());
    }
    return chosen ? chosen : printing(app.help(), stderr, 2);
}

}  // namespace altgrad
