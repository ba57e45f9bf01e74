// `altgrad run` on a file with a [study].
#pragma once

#include <string>

#include "cli/command.hpp"
#include "run/study/plan.hpp"

namespace altgrad {

// --shard's I/N. Throws InputError.
Shard parse_shard(const std::string& text);

// Returns 1 if one of its runs has failed. An empty folder stands for a new one under runs/.
int carry_out_study(const Context& context, StudyPlan& plan);

// Prints the variants, and how much is left to do.
void rehearse_study(const Context& context, const StudyPlan& plan);

}  // namespace altgrad
