// How alike the models of different trainers and seeds are, after Waldo (arXiv:2206.06098).
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "report/results.hpp"

namespace altgrad {

struct PairMean {
    double value() const { return sum / static_cast<double>(pairs); }

    double sum = 0;
    std::size_t pairs = 0;  // of runs
};

// By the places of two outcomes in the list compared, the lesser first. Those that have no pair of
// comparable runs are left out.
using PairTable = std::map<std::pair<std::size_t, std::size_t>, PairMean>;

struct Similarity {
    // Over all pairs of two runs that were tested on the same rows, within an outcome too: the
    // cosine between their vectors of predicted class numbers, and the share of equal predictions.
    PairTable cosine;
    PairTable agreement;

    // By layer: the cosine between flattened weights, over pairs with one seed and one shape.
    std::vector<PairTable> weights;
};

// It holds one model at a time, then a piece of each. A run whose model or predictions are deleted
// or damaged is passed over.
Similarity similarity_of(std::span<const Outcome* const> outcomes);

}  // namespace altgrad
