// Results arranged for a report: by data set, then by comparison.
#pragma once

#include <string>
#include <vector>

#include "report/comparison.hpp"
#include "report/similarity.hpp"

namespace altgrad {

struct Compared {
    Comparison comparison;
    Similarity similarity;
};

// On one data set.
struct Findings {
    Ranking ranking;
    std::vector<Compared> compared;
};

// They point into `results`. Throws InputError.
std::vector<Findings> findings_of(const Results& results);

// A row for each measure and pair of outcomes.
std::string similarity_csv(std::span<const Findings> findings);

}  // namespace altgrad
