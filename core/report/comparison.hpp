// Which outcomes belong in one figure or one similarity table.
#pragma once

#include <string>
#include <vector>

#include "report/ranking.hpp"

namespace altgrad {

// Outcomes that met on equal terms. A study of five trainers at four widths has four of these.
struct Comparison {
    std::vector<Setting> terms;            // the key "" stands for the name under study.variant
    std::vector<const Outcome*> outcomes;  // in the study's order; each has a finished run
};

// A varied key is among the terms if the same trainers, two or more, ran at each of its values.
// With no such key, there is one comparison of all.
std::vector<Comparison> comparisons(const Ranking& ranking);

}  // namespace altgrad
