// altgrad worker: one run of a study. Only a study starts it, so the help leaves it out.
#include "run/study/worker.hpp"

#include "cli/commands.hpp"

namespace altgrad {

void add_worker_command(const Command& program) {
    program.subcommand("worker", "").action([](Context& context) {
        return work_on_order(context.catalog());
    });
}

}  // namespace altgrad
