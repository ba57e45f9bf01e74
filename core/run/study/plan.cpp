#include "run/study/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "run/memory.hpp"
#include "run/study/folder.hpp"

namespace altgrad {
namespace {

constexpr std::size_t max_jobs = 256;
constexpr std::size_t most_named = 20;

// What a worker holds before it has a job: the program, its libraries and their buffers.
constexpr double worker_bytes = 64e6;

// The share of memory that runs may fill by default; the rest is for the data and the system.
constexpr double memory_share = 0.7;

// Before a variant's winner is known, a run is judged against the candidate that it was made with.
std::size_t likely_candidate(const Variant& variant, const fs::path& folder) {
    if (!fs::exists(folder / run_files::identity)) {
        return 0;
    }
    const std::string found = fingerprint_of(read_identity(folder / run_files::identity)).inputs;
    const auto same = std::ranges::find(variant.candidates, found,
                                        [](const Candidate& c) { return c.fingerprint.inputs; });
    return same == variant.candidates.end() ? 0 : same - variant.candidates.begin();
}

}  // namespace

StudyPlan::StudyPlan(Study study, StudyOptions options)
    : study_(std::move(study)), options_(std::move(options)) {
    if (options_.jobs > max_jobs) {
        throw InputError("--jobs takes at most {}, not {}", max_jobs, options_.jobs);
    }
    check_variant_names(layout());
    const fs::path& folder = options_.destination.folder;
    if (!folder.empty()) {
        check_study_folder(study_, options_.destination);
    }
    share_machine(check_variants());
    if (!folder.empty() && !options_.destination.force) {
        std::vector<Slot> all = slots();
        if (const auto refusal = drop_refused(all)) {
            throw InputError("{}", *refusal);
        }
    }
}

Job StudyPlan::job_of(const Pipeline& pipeline, std::size_t& data_position) {
    return prepare_job(pipeline, [&](const DataSettings& settings, const Schema* inherited) {
        data_position = data_.share(settings, inherited);
        return map_dataset(data_.descriptor(), data_position);
    });
}

// Returns the memory that the largest run needs.
double StudyPlan::check_variants() {
    double most_memory = 0;
    for (std::size_t v = 0; v < study_.pipelines.size(); ++v) {
        Variant& variant = study_.layout.variants[v];
        auto& positions = data_positions_.emplace_back(variant.candidates.size());
        try {
            for (std::size_t c = 0; c < positions.size(); ++c) {
                const Job job = job_of(study_.pipelines[v][c], positions[c]);
                Fingerprint& fingerprint = variant.candidates[c].fingerprint;
                fingerprint = fingerprint_of(identity_of(job));
                if (options_.destination.on_change == OnChange::keep) {
                    fingerprint.libraries.clear();
                }
                most_memory = std::max(most_memory, memory_needed(job));
            }
        } catch (const InputError& error) {
            refuse_variant(variant, error);
        }
    }
    return most_memory + worker_bytes;
}

// Threads affect a run's bits, so they follow from the whole study and never from what is left of
// it.
void StudyPlan::share_machine(double memory_a_run) {
    std::size_t most_threads = 1;
    for (const auto& pipelines : study_.pipelines) {
        for (const Pipeline& pipeline : pipelines) {
            most_threads = std::max(most_threads, pipeline.compute.threads.value_or(1));
        }
    }
    const std::size_t cores = available_cores();
    const auto fitting = static_cast<std::size_t>(
        std::min<double>(memory_share * memory_limit() / memory_a_run, max_jobs));
    const std::size_t runs =
        std::max(layout().trial_count(), layout().variants.size() * layout().seeds.size());
    jobs_ = std::clamp<std::size_t>(
        options_.jobs > 0 ? options_.jobs : std::min(cores / most_threads, fitting), 1, runs);
    require_memory(static_cast<double>(jobs_) * memory_a_run,
                   fmt::format("this study, with {} runs at a time,", jobs_), "lower --jobs");

    for (auto& pipelines : study_.pipelines) {
        for (Pipeline& pipeline : pipelines) {
            pipeline.compute.threads =
                pipeline.compute.threads.value_or(std::max<std::size_t>(cores / jobs_, 1));
        }
    }
}

std::vector<Slot> StudyPlan::slots() const {
    const Shard shard = options_.shard.value_or(Shard{});
    std::vector<Slot> trials;
    std::vector<Slot> awaited;
    std::vector<Slot> runs;
    std::size_t trial_number = 0;
    std::size_t run_number = 0;
    for (std::size_t v = 0; v < layout().variants.size(); ++v) {
        VariantStatus status =
            inspect_variant(options_.destination.folder, layout().variants[v], layout().seeds);
        const std::size_t runs_before = runs.size();
        for (RunStatus& run : status.runs) {
            if (shard.takes(run_number++)) {
                runs.push_back({v, status.chosen, std::move(run)});
            }
        }
        for (std::size_t c = 0; c < status.trials.size(); ++c) {
            const bool is_own = shard.takes(trial_number++);
            if (is_own || runs.size() > runs_before) {
                (is_own ? trials : awaited).push_back({v, c, std::move(status.trials[c]), true});
            }
        }
    }
    // Seed by seed, so that a study cut short has compared every variant.
    const auto& seeds = layout().seeds;
    std::ranges::stable_sort(runs, {}, [&](const Slot& run) {
        return std::pair(run.state.seed != seeds.front(), run.state.seed);
    });
    std::ranges::move(awaited, std::back_inserter(trials));
    std::ranges::move(runs, std::back_inserter(trials));
    return trials;
}

std::vector<Slot> StudyPlan::slots_left() const {
    std::vector<Slot> left = slots();
    std::erase_if(left, std::not_fn(&Slot::is_left));
    return left;
}

std::optional<std::string> StudyPlan::refusal_of(Slot slot) {
    const fs::path& folder = slot.state.folder;
    if (!fs::exists(folder) || slot.state.result || slot.state.status == Status::damaged) {
        return std::nullopt;
    }
    try {
        if (!slot.candidate) {
            slot.candidate = likely_candidate(layout().variants[slot.variant], folder);
        }
        std::size_t position = 0;
        plan_for(job_of(pipeline_of(slot), position),
                 {folder, false, options_.destination.on_change});
        return std::nullopt;
    } catch (const InputError& error) {
        return error.what();
    }
}

std::optional<std::string> StudyPlan::drop_refused(std::vector<Slot>& slots) {
    std::optional<std::string> first;
    std::vector<std::string> others;
    std::erase_if(slots, [&](const Slot& slot) {
        const auto refusal = refusal_of(slot);
        if (refusal && first) {
            others.push_back(slot.state.folder.string());
        } else if (refusal) {
            first = refusal;
        }
        return refusal.has_value();
    });
    if (others.size() > most_named) {
        const std::size_t unnamed = others.size() - most_named;
        others.resize(most_named);
        others.push_back(fmt::format("and {} more", unnamed));
    }
    return others.empty()
               ? first
               : fmt::format("{}\nAlso refused:\n  {}", *first, fmt::join(others, "\n  "));
}

Pipeline StudyPlan::pipeline_of(const Slot& slot) const {
    Pipeline pipeline = study_.pipelines[slot.variant][slot.candidate.value()];
    pipeline.seed = slot.state.seed;
    return pipeline;
}

std::size_t StudyPlan::data_position(const Slot& slot) const {
    return data_positions_[slot.variant][slot.candidate.value()];
}

}  // namespace altgrad
