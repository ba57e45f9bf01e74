// altgrad plugin check LIBRARY
#include <cmath>
#include <memory>
#include <ranges>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "run/conformance/suite.hpp"
#include "run/json.hpp"

namespace altgrad {
namespace {

using conformance::Finding;

struct Arguments {
    conformance::Request request;
    std::size_t seconds = 20;
};

void print_aside(std::string_view label, std::string_view text) {
    text = text.substr(0, text.find_last_not_of('\n') + 1);
    for (const auto line : std::views::split(text, '\n')) {
        fmt::print("        {:<10} {}\n", std::exchange(label, ""),
                   printable_line(std::string_view(line.begin(), line.end())));
    }
}

void print_finding(const Finding& finding) {
    fmt::print("  {}  {:<10} {}\n", finding.passed ? "ok  " : styled(stdout, Style::bold, "FAIL"),
               finding.check, printable_line(finding.detail));
    print_aside("on", finding.setting);
    print_aside("it printed", finding.printed);
    print_aside("to fix", finding.advice);
    const auto degrees = [](double angle) {
        return std::isnan(angle) ? " none" : fmt::format("{:5.1f}", angle);
    };
    for (std::size_t layer = 0; layer < finding.angles_at_first.size(); ++layer) {
        print_aside(fmt::format("layer {}", layer), degrees(finding.angles_at_first[layer]) + "  " +
                                                        degrees(finding.angles_later[layer]));
    }
    std::fflush(stdout);
}

Json finding_json(const Finding& finding) {
    Json json = {{"trainer", finding.trainer},
                 {"check", finding.check},
                 {"passed", finding.passed},
                 {"detail", finding.detail}};
    if (!finding.passed) {
        json.update(Json{{"setting", finding.setting},
                         {"printed", finding.printed},
                         {"advice", finding.advice}});
    }
    if (!finding.angles_at_first.empty()) {
        json["degrees"] = {{"at_first", finding.angles_at_first}, {"later", finding.angles_later}};
    }
    return json;
}

int check_library(const Context& context, Arguments arguments) {
    if (arguments.seconds == 0 || arguments.seconds > 86'400) {
        throw InputError("--timeout is {}, and must be 1 to 86400 seconds", arguments.seconds);
    }
    arguments.request.limit = std::chrono::seconds(arguments.seconds);
    const std::string library = arguments.request.library.string();
    Json findings = Json::array();
    std::size_t failures = 0;
    std::optional<std::string> heading;
    conformance::examine(arguments.request, [&](const Finding& finding) {
        findings.push_back(finding_json(finding));
        failures += finding.passed ? 0 : 1;
        if (context.json) {
            return;
        }
        if (std::exchange(heading, finding.trainer) != finding.trainer) {
            const std::string name = finding.trainer.empty() ? library : finding.trainer;
            fmt::print("{}\n", styled(stdout, Style::bold, printable_line(name)));
        }
        print_finding(finding);
    });
    if (context.json) {
        const Json all = {{"library", library}, {"passed", failures == 0}, {"findings", findings}};
        fmt::print("{}\n", json_text(all, 2));
    } else if (failures == 0) {
        fmt::print("All {} checks passed.\n", findings.size());
    } else {
        fmt::print("{} of {} checks failed.\n", failures, findings.size());
    }
    return failures == 0 ? 0 : 1;
}

}  // namespace

void add_plugin_check_command(const Command& plugin) {
    const auto arguments = std::make_shared<Arguments>();
    const Command command =
        plugin.subcommand("check", "Test that a library's trainers keep to the interface");
    command.argument("LIBRARY", &arguments->request.library,
                     "A built plugin, such as build/NAME.so");
    command.option("--trainer", "ID", &arguments->request.trainer, "Check only this trainer");
    command.flag("--gradient", &arguments->request.wants_gradient,
                 "Also show each layer's angle to the true gradient");
    command.option("--timeout", "SECONDS", &arguments->seconds, "The limit for each check (20)");
    command.action([arguments](Context& context) { return check_library(context, *arguments); });
}

}  // namespace altgrad
