#include "run/run.hpp"

#include "base/log.hpp"
#include "base/version.hpp"
#include "compute/parallel.hpp"
#include "run/stage_run.hpp"
#include "run/stop.hpp"

namespace altgrad {
namespace {

RunResult result_of(const Job& job, const Identity& identity, const Progress& progress) {
    const DataSettings& data = job.pipeline.data;
    RunResult result{.name = job.pipeline.name,
                     .seed = job.pipeline.seed,
                     .seconds = progress.seconds,
                     .stages = progress.finished,
                     .widths = job.architecture.widths,
                     .outputs = job.data.schema().outputs,
                     .data_name = data.source ? std::string(name_of(*data.source))
                                              : data.train.filename().string(),
                     .data_checksum = job.data.checksum,
                     .version = std::string(version()),
                     .cpu = cpu_name(),
                     .threads = thread_count(),
                     .precision = std::string(name_of(precision_in_use()))};
    for (const Stage* stage : enabled_stages(job.pipeline)) {
        const Trainer& trainer = *stage->trainer;
        result.plugins[trainer.id] = {trainer.library.path.filename().string(),
                                      trainer.library.version, identity.libraries.at(trainer.id)};
    }
    return result;
}

RunResult train(const Job& job, const RunFolder& folder, const Observer& observer) {
    Stopwatch opening;
    Journal journal(job, folder);
    RunState state = journal.open();
    state.progress.seconds += opening.lap();
    const std::vector<const Stage*> stages = enabled_stages(job.pipeline);
    if (folder.plan() == Plan::carry_on) {
        note(fmt::format("Carrying on from the checkpoint in {}",
                         describe(*stages[state.progress.finished.size()])));
    }
    for (std::size_t index = 0; index < stages.size(); ++index) {
        if (index == state.progress.finished.size()) {
            StageRun(job, *stages[index], state, journal, observer).run(index + 1 == stages.size());
        }
        if (observer.stage) {
            observer.stage(state.progress.finished[index]);
        }
    }
    const StopDelay saving;
    RunResult result = result_of(job, folder.identity(), state.progress);
    write_file(folder.path() / run_files::result, to_json_text(result));
    return result;
}

}  // namespace

RunResult run_job(const Job& job, const Destination& destination, const Observer& observer) {
    const RunFolder folder(job, destination);
    if (folder.plan() == Plan::finished) {
        note("This run had finished already; --force would do it again");
        if (!fs::exists(folder.path() / run_files::model)) {
            note(fmt::format("warning: {} has been removed; --force would train it again",
                             (folder.path() / run_files::model).string()));
        }
    }
    RunResult result = folder.plan() == Plan::finished ? read_result(folder.path()).value()
                                                       : train(job, folder, observer);
    fs::remove(folder.path() / run_files::checkpoint);
    return result;
}

}  // namespace altgrad
