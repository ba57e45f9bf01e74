#include "cli/single_run.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/progress_display.hpp"
#include "cli/table.hpp"
#include "compute/parallel.hpp"
#include "config/read.hpp"
#include "report/report.hpp"
#include "run/json.hpp"
#include "run/memory.hpp"
#include "run/run.hpp"
#include "run/stop.hpp"

namespace altgrad {

constexpr auto names_of(Plan /*unused*/) {
    return Names<3>{"start", "carry on", "finished"};
}

namespace {

void introduce(const Job& job) {
    const Dataset& data = job.data;
    note(fmt::format(
        "{}: {} network; {} training, {}{} test samples; {}", job.pipeline.name,
        fmt::join(job.architecture.widths, "-"), data.train.size(),
        data.validation.empty() ? "" : fmt::format("{} validation, ", data.validation.size()),
        data.test.size(), counted(thread_count(), "thread")));
}

Row row_of(const StageResult& stage) {
    const Evaluation& figures = stage.figures;
    std::string epochs = std::to_string(stage.epochs);
    if (stage.best_epoch) {
        epochs += fmt::format(" (kept {})", *stage.best_epoch);
    }
    return {fmt::format("{}{}", stage.number, stage.name == stage.trainer ? "" : " " + stage.name),
            stage.trainer,
            epochs,
            format_score(figures.train),
            figures.validation ? format_score(*figures.validation) : "",
            format_score(figures.test),
            fmt::format("{:.4f}", figures.test.rmse.value_or(figures.test.loss)),
            format_seconds(stage.seconds)};
}

void print_stages(const std::vector<StageResult>& stages) {
    constexpr std::ptrdiff_t validation_column = 4;
    const Evaluation& sample = stages.front().figures;
    std::vector<Row> rows{{"stage", "trainer", "epochs", "train", "validation", "test",
                           sample.test.rmse ? "test RMSE" : "test loss", "time"}};
    std::ranges::transform(stages, std::back_inserter(rows), row_of);
    if (!sample.validation) {
        for (Row& row : rows) {
            row.erase(row.begin() + validation_column);
        }
    }
    print_table(rows, "<<>>>>>>");
}

// On failure, first shows the stages that had finished.
RunResult run_with_progress(const Context& context, const Job& job,
                            const Destination& destination) {
    const std::string advice = carry_on_advice(context, destination.folder);
    std::vector<StageResult> finished;
    try {
        const StopGuard guard(printable(fmt::format("\nStopped.\n{}\n", advice)));
        Observer observer = context.quiet ? Observer() : progress_display();
        observer.stage = [&](const StageResult& stage) { finished.push_back(stage); };
        return run_job(job, destination, observer);
    } catch (const Interrupted& stop) {
        throw Interrupted("{}\n{}", stop.what(), advice);
    } catch (const RunError&) {
        if (!finished.empty() && !context.json) {
            print_stages(finished);
            std::fflush(stdout);
            note(fmt::format("The work so far is kept in {}",
                             (destination.folder / run_files::checkpoint).string()));
        }
        throw;
    }
}

}  // namespace

std::string carry_on_advice(const Context& context, const fs::path& folder) {
    std::vector<std::string> words;
    bool has_out = false;
    for (const std::string& word : context.words) {
        has_out = has_out || word == "--out" || word.starts_with("--out=");
        if (word != "--force") {
            words.push_back(shell_word(word));
        }
    }
    if (!has_out) {
        words.push_back("--out " + shell_word(folder.string()));
    }
    return fmt::format("To carry on:\n  {}", fmt::join(words, " "));
}

void run_single(const Context& context, const Job& job, Destination destination) {
    if (destination.folder.empty()) {
        destination.folder = new_run_folder(job.pipeline.name);
    }
    introduce(job);
    const RunResult result = run_with_progress(context, job, destination);
    if (context.json) {
        fmt::print("{}", to_json_text(result));
    } else {
        print_stages(result.stages);
        std::fflush(stdout);
    }
    report_on_run(destination.folder);
    note(fmt::format("Saved in {}", destination.folder.string()));
}

void rehearse_single(const Context& context, const Job& job, const Destination& destination) {
    const Plan plan = destination.folder.empty() ? Plan::start : plan_for(job, destination);
    introduce(job);
    if (context.json) {
        fmt::print("{}\n", json_text({{"plan", name_of(plan)},
                                      {"widths", job.architecture.widths},
                                      {"memory_bytes", memory_needed(job)},
                                      {"config", to_toml(job.pipeline)}},
                                     2));
    } else {
        fmt::print("{}", printable(to_toml(job.pipeline)));
        std::fflush(stdout);
    }
    note(plan == Plan::finished
             ? "All is in order, and this run has finished already"
             : fmt::format("All is in order: this run would {}, with about {} beside its data",
                           name_of(plan), format_bytes(memory_needed(job))));
}

}  // namespace altgrad
