// The two ways to compute a product, and the last step, which they share. Private to compute/.
#pragma once

#include <cstddef>

#include "compute/product.hpp"

namespace altgrad {

// A rectangle of the result. Its first row is the first of a panel.
struct Region {
    std::size_t row = 0;
    std::size_t col = 0;
    std::size_t rows = 0;
    std::size_t cols = 0;
};

// Computes and finishes a region, on the calling thread.
void multiply_by_tiles(const Product& product, const Region& region);

void multiply_by_library(const Product& product);

// Does `outcome` to a piece of one panel, whose sums' columns are `stride` apart.
using Finisher = void (*)(const Outcome& outcome, const Region& piece, const float* sums,
                          std::size_t stride);
Finisher finisher_for(const Outcome& outcome);

// Does it to a whole region, on all threads. `sums` may be several partial sums, side by side.
void finish(const Outcome& outcome, const Region& region, ConstView sums);

}  // namespace altgrad
