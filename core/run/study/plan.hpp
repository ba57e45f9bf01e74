// A study that is ready to start: its data read, and every run checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/study.hpp"
#include "run/folder.hpp"
#include "run/study/shared_data.hpp"
#include "run/study/state.hpp"

namespace altgrad {

// Takes every `count`th run, from the `index`th.
struct Shard {
    bool takes(std::size_t run) const { return run % count == index - 1; }

    std::size_t index = 1;
    std::size_t count = 1;
};

struct StudyOptions {
    Destination destination;  // under a dry run its folder may be empty
    std::size_t jobs = 0;     // 0 for as many as the cores and the memory allow
    std::optional<Shard> shard;
};

// One run or trial.
struct Slot {
    // A crash may have been the machine's doing, so it gets another try.
    bool is_left() const {
        using enum Status;
        return state.status == missing || state.status == outdated || state.status == failed;
    }

    std::size_t variant = 0;
    std::optional<std::size_t> candidate;  // nothing while its variant has no winner
    RunStatus state;
    bool is_trial = false;
};

class StudyPlan {
public:
    // Writes nothing. Throws InputError.
    StudyPlan(Study study, StudyOptions options);

    const StudyLayout& layout() const { return study_.layout; }
    const StudyOptions& options() const { return options_; }
    const SharedData& data() const { return data_; }
    std::size_t jobs() const { return jobs_; }

    void move_to(const fs::path& folder) { options_.destination.folder = folder; }

    // This shard's share as it stands in the folder now: its trials, any others that its runs wait
    // for, then its runs.
    std::vector<Slot> slots() const;
    std::vector<Slot> slots_left() const;

    // Takes out the runs whose folders hold something else, and returns a message that names them.
    std::optional<std::string> drop_refused(std::vector<Slot>& slots);

    Pipeline pipeline_of(const Slot& slot) const;
    std::size_t data_position(const Slot& slot) const;

private:
    Job job_of(const Pipeline& pipeline, std::size_t& data_position);
    std::optional<std::string> refusal_of(Slot slot);
    double check_variants();
    void share_machine(double memory_a_run);

    Study study_;
    StudyOptions options_;
    SharedData data_;
    std::vector<std::vector<std::size_t>> data_positions_;  // as study_.pipelines
    std::size_t jobs_ = 1;
};

}  // namespace altgrad
