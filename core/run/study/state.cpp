#include "run/study/state.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "run/folder.hpp"

namespace altgrad {
namespace {

bool matches(const Fingerprint& found, const Fingerprint& expected) {
    return found.inputs == expected.inputs &&
           (expected.libraries.empty() || found.libraries == expected.libraries);
}

void read_status(RunStatus& run, const Fingerprint& expected) {
    // The identity first: a run that is being redone loses its result before it gets a new one.
    if (const fs::path file = run.folder / run_files::identity; fs::exists(file)) {
        const Identity identity = read_identity(file);
        if (!matches(fingerprint_of(identity), expected) ||
            identity.settings.at("seed") != std::to_string(run.seed)) {
            run.status = Status::outdated;
            return;
        }
        run.data = identity.data;
        run.result = read_result(run.folder);
    }
    if (run.result) {
        run.status = Status::finished;
    } else if (const auto failure = read_failure(run.folder);
               failure && matches(failure->fingerprint, expected)) {
        run.status = failure->diverged ? Status::diverged : Status::failed;
        run.failure = failure->reason;
    }
}

// By validation accuracy, then loss; the first of equals.
std::optional<std::size_t> best_trial(std::span<const RunStatus> trials) {
    const auto merit = [](const RunStatus& trial) -> std::optional<std::pair<double, double>> {
        if (!trial.result) {
            return std::nullopt;
        }
        const Figures& figures = trial.result->figures().validation.value();
        return std::pair(figures.accuracy.value_or(0), -figures.loss);
    };
    const auto best = std::ranges::max_element(trials, {}, merit);
    return best->result ? std::optional<std::size_t>(best - trials.begin()) : std::nullopt;
}

}  // namespace

RunStatus inspect_run(const fs::path& folder, std::uint64_t seed, const Fingerprint& expected) {
    RunStatus run;
    // Twice, since another shard may remove a file just as it is opened.
    for (int tries = 0; tries < 2; ++tries) {
        try {
            run = {.folder = folder, .seed = seed};
            read_status(run, expected);
            break;
        } catch (const InputError& error) {
            run.status = Status::damaged;
            run.failure = fmt::format("delete its folder to redo it ({})", error.what());
        }
    }
    return run;
}

void unless_damaged(const std::function<void()>& read) {
    try {
        read();
    } catch (const InputError& error) {
        note(fmt::format("warning: {}; it is passed over", error.what()));
    }
}

VariantStatus inspect_variant(const fs::path& study, const Variant& variant,
                              std::span<const std::uint64_t> seeds) {
    VariantStatus status{.chosen = 0};
    bool searching = false;
    if (variant.is_tuned()) {
        for (const Candidate& candidate : variant.candidates) {
            status.trials.push_back(inspect_run(trial_folder(study, variant, candidate),
                                                seeds.front(), candidate.fingerprint));
        }
        searching = std::ranges::any_of(status.trials, &RunStatus::is_pending);
        status.chosen = searching ? std::nullopt : best_trial(status.trials);
    }
    for (const std::uint64_t seed : seeds) {
        RunStatus run{.folder = run_folder(study, variant, seed), .seed = seed};
        if (status.chosen) {
            run = inspect_run(run.folder, seed, variant.candidates[*status.chosen].fingerprint);
        } else if (!searching) {
            run.data = status.trials.front().data;
            run.status = Status::failed;
            run.failure = "every tuned setting failed; the first: " + status.trials.front().failure;
        }
        status.runs.push_back(std::move(run));
    }
    return status;
}

}  // namespace altgrad
