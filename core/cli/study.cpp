#include "cli/study.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "base/text.hpp"
#include "cli/progress_display.hpp"
#include "cli/single_run.hpp"
#include "cli/study_table.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "report/report.hpp"
#include "run/json.hpp"
#include "run/stop.hpp"
#include "run/study/folder.hpp"
#include "run/study/runner.hpp"

namespace altgrad {
namespace {

using Clock = std::chrono::steady_clock;

void introduce(const StudyPlan& plan) {
    const StudyLayout& layout = plan.layout();
    const std::size_t trials = layout.trial_count();
    const auto& shard = plan.options().shard;
    note(fmt::format("{}: {} x {}{}; {} at a time{}", layout.name,
                     counted(layout.variants.size(), "variant"),
                     counted(layout.seeds.size(), "seed"),
                     trials > 0 ? ", after " + counted(trials, "tuning trial") : "", plan.jobs(),
                     shard ? fmt::format("; shard {} of {}", shard->index, shard->count) : ""));
}

std::vector<std::string> worker_command(const Context& context) {
    std::vector<std::string> words{context.words.front(), "worker"};
    for (const fs::path& folder : context.plugin_dirs) {
        words.push_back("--plugin-dir=" + folder.string());
    }
    return words;
}

// A trial shows its validation score, by which it is judged.
std::string describe_end(const Slot& slot) {
    if (!slot.state.result) {
        return describe_lack(slot.state);
    }
    const RunResult& result = *slot.state.result;
    const Evaluation& figures = result.figures();
    return fmt::format("{} {}, {}", slot.is_trial ? "validation" : "test",
                       format_score(slot.is_trial ? *figures.validation : figures.test),
                       format_seconds(result.seconds));
}

StudyObserver study_display(const Context& context, const fs::path& folder) {
    StudyObserver observer{.ended = [folder](const Slot& slot, const StudyProgress& now) {
        note(fmt::format("[{}/{}] {}: {}", now.ended, now.total,
                         slot.state.folder.lexically_relative(folder).string(),
                         describe_end(slot)));
    }};
    if (!context.quiet && is_terminal(stderr)) {
        observer.progress = [line = std::make_shared<StatusLine>(), start = Clock::now(),
                             drawn = Clock::time_point()](const StudyProgress& now) mutable {
            if (Clock::now() - drawn > std::chrono::milliseconds(100)) {
                drawn = Clock::now();
                const double done = static_cast<double>(now.ended) + now.under_way;
                line->show(fmt::format(
                    "{} of {} runs {} {}", now.ended, now.total,
                    progress_bar(done / static_cast<double>(now.total)),
                    format_seconds(std::chrono::duration<double>(drawn - start).count())));
            }
        };
    }
    return observer;
}

std::optional<std::string> run_with_progress(const Context& context, StudyPlan& plan) {
    const fs::path& folder = plan.options().destination.folder;
    const std::string last_words = fmt::format("Stopped.\n{}", carry_on_advice(context, folder));
    try {
        const StopGuard guard(printable("\n" + last_words + "\n"));
        return run_study(plan, worker_command(context), study_display(context, folder));
    } catch (const Interrupted&) {
        throw Interrupted("{}", last_words);
    }
}

}  // namespace

Shard parse_shard(const std::string& text) {
    const auto number = [](std::string_view digits) -> std::size_t {
        std::size_t value = 0;
        return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
    };
    const std::size_t slash = text.find('/');
    const Shard shard{number(text.substr(0, slash)),
                      slash == std::string::npos ? 0 : number(text.substr(slash + 1))};
    if (shard.index < 1 || shard.index > shard.count) {
        throw InputError("--shard takes I/N with I from 1 to N, as in 2/8, not {:?}", text);
    }
    return shard;
}

int carry_out_study(const Context& context, StudyPlan& plan) {
    const Destination& destination = plan.options().destination;
    if (destination.folder.empty()) {
        plan.move_to(new_run_folder(plan.layout().name));
    }
    const Descriptor lock =
        open_study_folder(plan.layout(), destination, plan.options().shard.has_value());
    introduce(plan);
    const auto refusal = run_with_progress(context, plan);

    const Results results = report_on(std::span(&destination.folder, 1), destination.folder);
    print_outcomes(results, context.json);
    note(fmt::format("Saved in {}", destination.folder.string()));
    if (refusal) {
        throw RunError("{}", *refusal);
    }
    // A diverged trial has lost fairly. One that crashed may have been the winner.
    const auto is_lacking = [](const Slot& slot) {
        return slot.is_trial ? slot.state.status == Status::failed : !slot.state.result;
    };
    return std::ranges::any_of(plan.slots(), is_lacking) ? 1 : 0;
}

void rehearse_study(const Context& context, const StudyPlan& plan) {
    introduce(plan);
    const StudyLayout& layout = plan.layout();
    std::vector<Row> rows{{"variant", "trainers", "trials", "runs"}};
    Json variants = Json::array();
    for (const Variant& variant : layout.variants) {
        const std::string& trainers = variant.candidates.front().trainers;
        rows.push_back({variant.name, trainers, fmt::to_string(variant.trial_count()),
                        fmt::to_string(layout.seeds.size())});
        variants.push_back(
            {{"variant", variant.name}, {"trainers", trainers}, {"trials", variant.trial_count()}});
    }
    if (context.json) {
        fmt::print(
            "{}\n",
            json_text({{"seeds", layout.seeds}, {"jobs", plan.jobs()}, {"variants", variants}}, 2));
    } else {
        print_table(rows, "<<>>");
    }
    std::fflush(stdout);
    const Destination& destination = plan.options().destination;
    if (destination.folder.empty() || destination.force) {
        note("All is in order");
    } else {
        note(fmt::format("All is in order, with {} left to do",
                         counted(plan.slots_left().size(), "run")));
    }
}

}  // namespace altgrad
