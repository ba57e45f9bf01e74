// Writing report.html, and the tables that go beside it. These throw InputError and RunError.
#pragma once

#include "report/results.hpp"

namespace altgrad {

// Writes report.html in a run's own folder.
void report_on_run(const fs::path& folder);

// Writes report.html, similarity.csv and the summaries of all that `given` holds, in `folder`.
// Processes take turns, so the last shard to end has seen the runs of all.
Results report_on(std::span<const fs::path> given, const fs::path& folder);

// Throws InputError if report_on would replace something other than such a report.
void check_report_folder(const fs::path& folder);

}  // namespace altgrad
