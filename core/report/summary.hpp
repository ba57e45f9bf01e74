// Results as tables for other programs: summary.json, summary.csv and curves.csv.
#pragma once

#include <span>
#include <string>

#include "report/findings.hpp"

namespace altgrad {

std::string summary_json(const Results& results);

// Writes all three. In a study's folder, hold lock_study_files from before the results are loaded.
void write_summaries(const Results& results, std::span<const Findings> findings,
                     const fs::path& folder);

}  // namespace altgrad
