// The ranking that closes a study, on standard output.
#pragma once

#include <string>

#include "report/results.hpp"

namespace altgrad {

// A table for each data set, then a line for each run that has failed or is missing; or the text
// of summary.json.
void print_outcomes(const Results& results, bool as_json);

// Why a run has no result: "missing", "diverged: ...".
std::string describe_lack(const RunStatus& run);

}  // namespace altgrad
