// `altgrad run` on a file without a study.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "run/folder.hpp"

namespace altgrad {

// An empty folder stands for a new one under runs/.
void run_single(const Context& context, const Job& job, Destination destination);

// Prints every setting, and what a run would do.
void rehearse_single(const Context& context, const Job& job, const Destination& destination);

// "To carry on:" and the user's command, without --force and with an --out.
std::string carry_on_advice(const Context& context, const fs::path& folder);

}  // namespace altgrad
