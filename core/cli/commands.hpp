// The program's commands, one file each.
#pragma once

#include "cli/command.hpp"

namespace altgrad {

void add_completion_commands(const Command& program);
void add_init_command(const Command& program);
void add_report_command(const Command& program);
void add_run_command(const Command& program);
void add_predict_command(const Command& program);
void add_eval_command(const Command& program);
void add_trainers_command(const Command& program);
void add_schema_command(const Command& program);
void add_worker_command(const Command& program);
void add_plugin_new_command(const Command& plugin);
void add_plugin_check_command(const Command& plugin);

// In the order of the help.
inline void add_commands(const Command& program) {
    add_init_command(program);
    add_run_command(program);
    add_predict_command(program);
    add_eval_command(program);
    add_report_command(program);
    add_trainers_command(program);
    const Command plugin = program.subcommand("plugin", "Start or check a trainer of your own");
    add_plugin_new_command(plugin);
    add_plugin_check_command(plugin);
    add_completion_commands(program);
    add_schema_command(program);
    add_worker_command(program);
}

}  // namespace altgrad
