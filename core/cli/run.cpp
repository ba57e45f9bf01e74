// altgrad run FILE
#include <memory>

#include "cli/commands.hpp"
#include "cli/single_run.hpp"
#include "config/read.hpp"

namespace altgrad {
namespace {

struct RunRequest {
    fs::path file;
    std::vector<std::string> overrides;
    Destination destination;
    std::string on_change{name_of(OnChange::refuse)};
    bool dry_run = false;
};

int run(Context& context, RunRequest request) {
    request.destination.on_change = from_name<OnChange>(request.on_change).value();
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
    command.action([request](Context& context) { return run(context, *request); });
}

}  // namespace altgrad
