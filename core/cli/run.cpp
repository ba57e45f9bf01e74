// altgrad run FILE
#include <memory>

#include "base/log.hpp"
#include "cli/commands.hpp"
#include "cli/single_run.hpp"
#include "cli/study.hpp"
#include "config/read.hpp"
#include "run/study/folder.hpp"

namespace altgrad {
namespace {

struct RunRequest {
    fs::path file;
    std::vector<std::string> overrides;
    Destination destination;
    std::string on_change{name_of(OnChange::refuse)};
    bool dry_run = false;
    std::size_t jobs = 0;
    std::string shard;
};

int run_as_study(const Context& context, const RunRequest& request, Study study) {
    StudyOptions options{request.destination, request.jobs};
    if (!request.shard.empty()) {
        options.shard = parse_shard(request.shard);
        if (request.destination.folder.empty()) {
            throw InputError("--shard needs --out, the folder that all shards share");
        }
        if (request.destination.force) {
            throw InputError(
                "--shard refuses --force, which would remove the other shards' runs; use "
                "--on-change redo, or another --out");
        }
    }
    const NotesOnce once;  // each run is checked, then made, and says the same both times
    StudyPlan plan(std::move(study), options);
    if (request.dry_run) {
        rehearse_study(context, plan);
        return 0;
    }
    return carry_out_study(context, plan);
}

int run(Context& context, RunRequest request) {
    request.destination.on_change = from_name<OnChange>(request.on_change).value();
    if (auto study = read_study(request.file, request.overrides, context.catalog())) {
        return run_as_study(context, request, std::move(*study));
    }
    if (!request.shard.empty()) {
        throw InputError("--shard shares out a study, and {} has no [study]",
                         request.file.string());
    }
    require_no_study(request.destination.folder);
    const Job job = prepare_job(read_pipeline(request.file, request.overrides, context.catalog()));
    if (request.dry_run) {
        rehearse_single(context, job, request.destination);
    } else {
        run_single(context, job, request.destination);
    }
    return 0;
}

}  // namespace

void add_run_command(const Command& program) {
    const auto request = std::make_shared<RunRequest>();
    const Command command = program.subcommand("run", "Train what a pipeline file describes");
    command.argument("FILE", &request->file, "The pipeline, in TOML");
    command.option("--set", "KEY=VALUE", &request->overrides,
                   "Override a setting, as in stage.1.trainer=dfa; may be repeated");
    command.option("--out", "DIR", &request->destination.folder,
                   "The run's folder, where the same run carries on (default: runs/NAME-TIME)");
    command.flag("--force", &request->destination.force,
                 "Start afresh, replacing what altgrad wrote in that folder");
    command.choice("--on-change", names_of(OnChange{}), &request->on_change,
                   "If the folder holds a different run: replace it (redo), or accept a rebuilt "
                   "plugin (keep)");
    command.flag("--dry-run", &request->dry_run,
                 "Check everything and print every setting, without training or writing");
    command.option("--jobs", "N", &request->jobs,
                   "A study's runs at a time (default: one for each core)");
    command.option("--shard", "I/N", &request->shard,
                   "Do the I-th of N shares of a study, in the folder that they share");
    command.action([request](Context& context) { return run(context, *request); });
}

}  // namespace altgrad
