// altgrad init [EXAMPLE]
#include <fmt/ranges.h>

#include <memory>
#include <ranges>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "cli/commands.hpp"

namespace altgrad {
namespace {

const std::map<std::string, std::string_view> examples = {
#include "examples.inc"
};

int write_example(const std::string& name) {
    const auto example = examples.find(name);
    if (example == examples.end()) {
        throw InputError("unknown example \"{}\"; these are built in:\n  {}", name,
                         fmt::join(std::views::keys(examples), "\n  "));
    }
    const fs::path file = fs::path(name).filename() += ".toml";
    if (fs::exists(fs::symlink_status(file))) {
        throw InputError("{} is there already; move it away first", file.string());
    }
    write_file(file, example->second);
    note(fmt::format("Wrote {0}. To train it:\n  altgrad run {0}", file.string()));
    return 0;
}

}  // namespace

void add_init_command(const Command& program) {
    const auto name = std::make_shared<std::string>("quickstart");
    const Command command = program.subcommand("init", "Write a commented pipeline to start from");
    command.optional_argument(
        "EXAMPLE", name.get(),
        fmt::format("One of {} (default: {})", fmt::join(std::views::keys(examples), ", "), *name));
    for (const std::string& known : std::views::keys(examples)) {
        command.suggest(known);
    }
    command.action([name](Context& /*context*/) { return write_example(*name); });
}

}  // namespace altgrad
