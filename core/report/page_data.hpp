// What report.html draws, as JSON.
#pragma once

#include <span>
#include <string>

#include "report/findings.hpp"

namespace altgrad {

// summary.json with more in each variant, and the rankings. It names no path on this machine.
// Throws InputError.
std::string page_data(const Results& results, std::span<const Findings> findings);

}  // namespace altgrad
