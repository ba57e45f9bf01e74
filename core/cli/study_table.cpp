#include "cli/study_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/table.hpp"
#include "report/ranking.hpp"
#include "report/summary.hpp"

namespace altgrad {
namespace {

constexpr std::size_t most_listed = 30;

// "97.50% ± 0.12", with the standard deviation.
std::string score_cell(const Outcome& outcome, const std::string& part, const std::string& score) {
    const auto found = estimate(outcome, part + "_" + score);
    if (!found) {
        return "";
    }
    const bool is_share = score == "accuracy";
    std::string cell =
        format_score(is_share ? Figures{.accuracy = found->mean} : Figures{.r2 = found->mean});
    if (found->deviation) {
        cell +=
            fmt::format(" ± {:.{}f}", *found->deviation * (is_share ? 100 : 1), is_share ? 2 : 3);
    }
    return cell;
}

std::string runs_cell(const Outcome& outcome) {
    const std::size_t finished = outcome.finished().size();
    const std::size_t all = outcome.status.runs.size();
    return fmt::format("{}{}{}", finished, finished < all ? fmt::format(" of {}", all) : "",
                       outcome.failed() > 0 ? fmt::format(", {} failed", outcome.failed()) : "");
}

std::string tuned_cell(const Outcome& outcome) {
    std::vector<std::string> parts;
    if (const Candidate* winner = outcome.winner()) {
        for (const Setting& setting : winner->tuned) {
            parts.push_back(fmt::format(
                "{}={}{}", setting.key.substr(setting.key.rfind('.') + 1), setting.value,
                std::ranges::count(winner->at_edge, setting.key) > 0 ? " (edge)" : ""));
        }
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

void print_ranking(const Ranking& ranking) {
    std::vector<Row> rows{{ranking.data_name.empty() ? "no results" : ranking.data_name, "runs",
                           "train", "validation", "test", "time", "tuned"}};
    std::string alignment = "<>>>>><";
    for (const Outcome* outcome : ranking.outcomes) {
        const auto seconds = estimate(*outcome, "seconds");
        rows.push_back({outcome->name, runs_cell(*outcome),
                        score_cell(*outcome, "train", ranking.score),
                        score_cell(*outcome, "validation", ranking.score),
                        score_cell(*outcome, "test", ranking.score),
                        seconds ? format_seconds(seconds->mean) : "", tuned_cell(*outcome)});
    }
    for (auto column = static_cast<std::ptrdiff_t>(alignment.size()); column-- > 0;) {
        if (std::all_of(rows.begin() + 1, rows.end(),
                        [&](const Row& row) { return row[column].empty(); })) {
            std::ranges::for_each(rows, [&](Row& row) { row.erase(row.begin() + column); });
            alignment.erase(alignment.begin() + column);
        }
    }
    print_table(rows, alignment);
    if (ranking.outcomes.size() > 1 && !ranking.data_name.empty()) {
        fmt::print("Ranked on the {} set.\n", ranking.split());
    }
    for (const std::string& caveat : caveats_of(ranking)) {
        fmt::print("{}\n", printable_line(caveat));
    }
}

// A diverged trial is tuning's daily work; one that crashed may have been the winner.
std::vector<std::string> remarks_on(const Results& results) {
    std::vector<std::string> failures;
    std::vector<std::string> missing;
    for (const Outcome& outcome : results.outcomes) {
        const auto remark = [&](const RunStatus& run) {
            (run.failure.empty() ? missing : failures)
                .push_back(fmt::format("{}: {}", run.folder.string(), describe_lack(run)));
        };
        for (const RunStatus& trial : outcome.status.trials) {
            if (!trial.result && trial.status != Status::diverged) {
                remark(trial);
            }
        }
        for (const RunStatus& run : outcome.status.runs) {
            if (!run.result) {
                remark(run);
            }
        }
    }
    failures.insert(failures.end(), missing.begin(), missing.end());
    if (const std::size_t count = failures.size(); count > most_listed) {
        failures.resize(most_listed);
        failures.push_back(
            fmt::format("and {} more, which summary.json lists", count - most_listed));
    }
    if (std::ranges::any_of(results.outcomes, &Outcome::is_at_edge)) {
        failures.emplace_back(
            "(edge): the best value is the least or greatest tried; widen study.tune beyond it, "
            "with --on-change redo.");
    }
    if (results.retired > 0) {
        failures.push_back(
            fmt::format("Also kept there: {} under names that the study no longer lists.",
                        counted(results.retired, "run")));
    }
    return failures;
}

void print_tables(const Results& results) {
    const char* gap = "";
    for (const Ranking& ranking : rankings(results)) {
        fmt::print("{}", std::exchange(gap, "\n"));
        print_ranking(ranking);
    }
    for (const std::string& remark : remarks_on(results)) {
        fmt::print("{}{}\n", std::exchange(gap, ""), printable_line(remark));
    }
}

}  // namespace

std::string describe_lack(const RunStatus& run) {
    if (run.status == Status::outdated) {
        return "missing; the run there is of other settings, data or libraries";
    }
    return fmt::format("{}{}{}", name_of(run.status), run.failure.empty() ? "" : ": ",
                       run.failure.substr(0, run.failure.find('\n')));
}

void print_outcomes(const Results& results, bool as_json) {
    if (as_json) {
        fmt::print("{}", summary_json(results));
    } else {
        print_tables(results);
    }
    std::fflush(stdout);
}

}  // namespace altgrad
