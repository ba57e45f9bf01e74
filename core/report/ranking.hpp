// Which outcomes did best, on each data set.
#pragma once

#include <string>
#include <vector>

#include "report/metrics.hpp"

namespace altgrad {

// The outcomes on one data set, best first. Those with a failed run come after all with none, and
// those with no finished run last.
struct Ranking {
    std::string split() const { return on_validation ? "validation" : "test"; }

    std::string data_name;       // no two are alike
    std::string score;           // "accuracy", or "r2" in regression
    bool on_validation = false;  // if all of them have it; else on test
    std::vector<const Outcome*> outcomes;
};

// Outcomes whose data no finished run shares come last, in a nameless ranking.
std::vector<Ranking> rankings(const Results& results);

// What a reader must know before trusting its order, a sentence each.
std::vector<std::string> caveats_of(const Ranking& ranking);

}  // namespace altgrad
