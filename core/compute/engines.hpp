// The two ways to compute a product, and the last step, which they share. Private to compute/.
#pragma once

#include <cstddef>

#include "compute/product.hpp"

namespace altgrad {

// A rectangle of the result. It starts at a multiple of panel_rows both ways.
struct Region {
    std::size_t row = 0;
    std::size_t col = 0;
    std::size_t rows = 0;
    std::size_t cols = 0;
};

// Computes and finishes a region, on the calling thread.
void multiply_by_tiles(const Product& product, const Region& region);

void multiply_by_library(const Product& product);

// Does `outcome` to a region whose sums are `sums`, on the calling thread.
void finish(const Outcome& outcome, const Region& region, const ConstPanels& sums);

// The same on all threads.
void finish_in_parallel(const Outcome& outcome, const Region& region, ConstView sums);

}  // namespace altgrad
