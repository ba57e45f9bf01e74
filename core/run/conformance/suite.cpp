#include "run/conformance/suite.hpp"

#include <fmt/ranges.h>
#include <fmt/std.h>

#include <ranges>

#include "base/child.hpp"
#include "base/files.hpp"
#include "plugin/loader.hpp"
#include "run/conformance/gradient.hpp"

namespace altgrad::conformance {
namespace {

using Report = std::function<void(const Finding&)>;

// A child says a verdict's letter, the setting that it is at, a line end, and the detail.
enum class Verdict : char { pending = '?', passed = '+', failed = '-' };

void carry_out(const Check& check, const Trainer& trainer, const Say& say) {
    std::string setting;
    const auto tell = [&](Verdict verdict, std::string_view detail) {
        say(fmt::format("{}{}\n{}", static_cast<char>(verdict), setting, detail));
    };
    const auto announce = [&](const Setting& next) {
        setting = next.describe();
        tell(Verdict::pending, "");
    };
    use_compute({.threads = std::min<std::size_t>(available_cores(), 2)});
    try {
        tell(Verdict::passed, check.run({trainer, usual_setting(trainer), announce}));
    } catch (const PluginError& error) {
        tell(Verdict::failed, error.reason);
    } catch (const Error& error) {
        tell(Verdict::failed, error.what());
    }
}

Finding run_check(const Check& check, const Trainer& trainer, std::chrono::milliseconds limit) {
    const ChildOutcome outcome =
        run_in_child(limit, [&](const Say& say) { carry_out(check, trainer, say); });
    const std::string said = outcome.said.empty() ? "?\n" : outcome.said;
    const std::size_t line_end = said.find('\n');
    Finding finding{.trainer = trainer.id,
                    .check = std::string(check.name),
                    .passed = !outcome.mishap && said[0] == static_cast<char>(Verdict::passed),
                    .detail = outcome.mishap ? "it " + *outcome.mishap : said.substr(line_end + 1)};
    if (!finding.passed) {
        finding.setting = said.substr(1, line_end - 1);
        finding.printed = outcome.printed;
        finding.advice = check.advice;
    }
    if (outcome.mishap) {
        finding.advice +=
            " To see where it stopped, build with -g and run it under gdb; if it is only slow, "
            "raise --timeout.";
    }
    return finding;
}

Finding measure_gradient(const Trainer& trainer, std::chrono::milliseconds limit) {
    const auto as_text = [](const Subject& subject) {
        return fmt::format("{}", fmt::join(gradient_angles(subject), " "));
    };
    Finding finding = run_check(
        {"gradient", as_text, "The rule must also work under plain SGD, on one large batch."},
        trainer, limit);
    if (finding.passed) {
        std::vector<double> angles;
        for (const auto word : std::views::split(finding.detail, ' ')) {
            angles.push_back(std::stod(std::string(word.begin(), word.end())));
        }
        const auto middle = angles.begin() + (std::ssize(angles) / 2);
        finding.angles_at_first.assign(angles.begin(), middle);
        finding.angles_later.assign(middle, angles.end());
        finding.detail =
            fmt::format("degrees from the true gradient, by layer, at first and after {} epochs",
                        epochs_before_second_look);
    }
    return finding;
}

void examine_trainer(const Trainer& trainer, const Request& request, const Report& report) {
    for (const Check& check : trainer_checks()) {
        const Finding finding = run_check(check, trainer, request.limit);
        report(finding);
        if (!finding.passed && &check == trainer_checks().data()) {
            return;
        }
    }
    if (request.wants_gradient && trainer.level != Level::solver) {
        report(measure_gradient(trainer, request.limit));
    }
}

Finding judge_loading(const Loaded& library) {
    if (library.refusal) {
        return {.check = "loads",
                .detail = *library.refusal,
                .advice =
                    "Build it against this altgrad's SDK. plugin.h says what each descriptor "
                    "must hold, and `altgrad plugin new` writes a sound one."};
    }
    return {.check = "loads", .passed = true, .detail = "its descriptors and options are valid"};
}

Finding judge_exports(const fs::path& library) {
    const std::vector<std::string> names = stray_exports(library);
    if (names.empty()) {
        return {.check = "exports", .passed = true, .detail = "only the entry point"};
    }
    return {.check = "exports",
            .detail = fmt::format("it exports {} besides the entry point, such as {}", names.size(),
                                  names.front()),
            .advice =
                "Such names can bind to another library's. Build with altgrad_add_plugin(), "
                "or link with the flags of `pkg-config --libs altgrad`."};
}

}  // namespace

void examine(const Request& request, const Report& report) {
    if (!fs::is_regular_file(request.library)) {
        throw InputError("{} is not a file: name the built library, such as build/NAME.so",
                         request.library);
    }
    Loaded library = std::move(load_libraries({&request.library, 1}, request.limit).front());
    if (!library.refusal && !request.trainer.empty()) {
        const std::string offered = fmt::format(
            "{}", fmt::join(std::views::transform(library.trainers, &Trainer::id), ", "));
        std::erase_if(library.trainers,
                      [&](const Trainer& it) { return it.id != request.trainer; });
        if (library.trainers.empty()) {
            throw InputError("{} has no trainer \"{}\", only {}", request.library, request.trainer,
                             offered);
        }
    }
    report(judge_loading(library));
    if (!library.refusal) {
        report(judge_exports(library.path));
    }
    for (const Trainer& trainer : library.trainers) {
        examine_trainer(trainer, request, report);
    }
}

}  // namespace altgrad::conformance
