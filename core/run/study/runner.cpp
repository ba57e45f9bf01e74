#include "run/study/runner.hpp"

#include <algorithm>
#include <chrono>
#include <list>
#include <map>
#include <sstream>
#include <thread>

#include "base/log.hpp"
#include "config/read.hpp"
#include "run/stop.hpp"
#include "run/study/worker.hpp"

namespace altgrad {
namespace {

constexpr std::chrono::milliseconds between_looks{5};

// Folders, by the fingerprint of their runs' inputs and their seed.
using RetiredRuns = std::multimap<std::pair<std::string, std::string>, fs::path>;

RetiredRuns retired_runs(const fs::path& study) {
    RetiredRuns runs;
    const StudyLayout layout = read_layout(study).value_or(StudyLayout{});
    for (const std::string& run : layout.retired) {
        unless_damaged([&] {
            Identity identity = read_identity(study / run / run_files::identity);
            runs.emplace(std::pair(fingerprint_of(identity).inputs, identity.settings["seed"]),
                         study / run);
        });
    }
    return runs;
}

class Runner {
public:
    Runner(const StudyPlan& plan, std::span<const std::string> command,
           const StudyObserver& observer)
        : plan_(plan), command_(command), observer_(observer) {}

    // `later` more are expected after these.
    void run(std::span<const Slot> slots, std::size_t later) {
        progress_.total = progress_.ended + slots.size() + later;
        while (!slots.empty() || !active_.empty()) {
            stop_if_asked();
            if (!slots.empty() && active_.size() < plan_.jobs()) {
                start(slots.front());
                slots = slots.subspan(1);
            } else {
                std::this_thread::sleep_for(between_looks);
                look_at_workers();
            }
        }
    }

private:
    struct Active {
        Slot slot;
        std::optional<Worker> worker;
    };

    const Variant& variant_of(const Slot& slot) const {
        return plan_.layout().variants[slot.variant];
    }
    const Candidate& candidate_of(const Slot& slot) const {
        return variant_of(slot).candidates[*slot.candidate];
    }

    void refresh(Slot& slot) const {
        slot.state =
            inspect_run(slot.state.folder, slot.state.seed, candidate_of(slot).fingerprint);
    }

    // A finished run that is this very one, or nothing. The winning trial is the first seed's run,
    // and a new key in the study renames folders whose settings stay as they were.
    fs::path twin_of(const Slot& slot) const {
        if (!slot.is_trial && variant_of(slot).is_tuned() &&
            slot.state.seed == plan_.layout().seeds.front()) {
            return trial_folder(plan_.options().destination.folder, variant_of(slot),
                                candidate_of(slot));
        }
        const Fingerprint& wanted = candidate_of(slot).fingerprint;
        if (wanted.libraries.empty()) {  // any build would match, however old
            return {};
        }
        const std::pair key(wanted.inputs, std::to_string(slot.state.seed));
        for (auto [run, end] = retired_.equal_range(key); run != end; ++run) {
            const auto result = inspect_run(run->second, slot.state.seed, wanted).result;
            if (result && result->threads == plan_.pipeline_of(slot).compute.threads) {
                return run->second;
            }
        }
        return {};
    }

    void start(Slot slot) {
        if (slot.candidate) {
            refresh(slot);  // another shard may have done it since
        }
        if (!slot.candidate || !slot.is_left()) {
            announce(slot);
            return;
        }
        const Destination& destination = plan_.options().destination;
        Order order{to_toml(plan_.pipeline_of(slot)), plan_.data_position(slot), slot.state.folder,
                    destination.on_change, twin_of(slot)};
        Active& active = active_.emplace_back();
        active.slot = std::move(slot);
        active.worker.emplace(command_, order, plan_.data());
    }

    void look_at_workers() {
        progress_.under_way = 0;
        for (auto active = active_.begin(); active != active_.end();) {
            if (!active->worker->has_ended()) {
                progress_.under_way += active++->worker->fraction();
                continue;
            }
            stop_if_asked();  // a run that Ctrl-C ended has not failed
            finish(active->slot, *active->worker);
            active = active_.erase(active);
        }
        if (observer_.progress) {
            observer_.progress(progress_);
        }
    }

    void finish(Slot& slot, Worker& worker) {
        const auto failure = worker.failure();
        record(slot, failure);
        std::istringstream output(worker.output());
        for (std::string line; std::getline(output, line);) {
            note(line);
        }
        refresh(slot);
        if (failure && slot.state.is_pending()) {
            slot.state.status = Status::failed;
            slot.state.failure = failure->reason;
        }
        announce(slot);
    }

    // Not under the run's own lock: a shard that waited for this trial may hold that by now.
    void record(const Slot& slot, std::optional<Failure> failure) const {
        const Descriptor writing = lock_study_files(plan_.options().destination.folder);
        if (failure) {
            failure->fingerprint = candidate_of(slot).fingerprint;
            create_folder(slot.state.folder);
            write_failure(slot.state.folder, *failure);
        } else {
            fs::remove(slot.state.folder / study_files::failure);
        }
    }

    void announce(const Slot& slot) {
        ++progress_.ended;
        observer_.ended(slot, progress_);
    }

    void stop_if_asked() {
        if (!stop_requested()) {
            return;
        }
        const StopDelay saving;  // each worker has a deadline of its own
        for (Active& active : active_) {
            active.worker->ask_to_stop();
        }
        for (Active& active : active_) {
            while (!active.worker->has_ended()) {
                std::this_thread::sleep_for(between_looks);
            }
        }
        throw Interrupted("stopped");
    }

    const StudyPlan& plan_;
    std::span<const std::string> command_;
    const StudyObserver& observer_;
    RetiredRuns retired_ = retired_runs(plan_.options().destination.folder);
    StudyProgress progress_;
    std::list<Active> active_;
};

}  // namespace

std::optional<std::string> run_study(StudyPlan& plan, std::span<const std::string> worker_command,
                                     const StudyObserver& observer) {
    std::vector<Slot> slots = plan.slots_left();
    Runner runner(plan, worker_command, observer);
    std::optional<std::string> refusal;
    const auto first_run = std::ranges::find(slots, false, &Slot::is_trial);
    if (first_run != slots.begin()) {
        runner.run({slots.begin(), first_run}, slots.end() - first_run);
        slots = plan.slots_left();
        std::erase_if(slots, [](const Slot& slot) { return slot.is_trial; });
        refusal = plan.drop_refused(slots);
    }
    runner.run(slots, 0);
    return refusal;
}

}  // namespace altgrad
