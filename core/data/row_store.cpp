#include "data/row_store.hpp"

#include <algorithm>
#include <vector>

#include "base/memory.hpp"

namespace altgrad {

// realloc moves a large block by remapping its pages, where a vector would copy them.
void RowStore::reserve(std::size_t floats) {
    if (floats <= capacity_) {
        return;
    }
    if (floats > (1 << 22)) {
        require_memory(static_cast<double>(floats - capacity_) * sizeof(float), "the table",
                       "use fewer rows, or fewer columns with data.features");
    }
    float* const before = values_.release();
    auto* const after = static_cast<float*>(std::realloc(before, floats * sizeof(float)));
    values_.reset(after != nullptr ? after : before);
    if (after == nullptr) {
        throw std::bad_alloc();
    }
    capacity_ = floats;
}

std::span<float> RowStore::add_row() {
    if ((count_ + 1) * width_ > capacity_) {
        reserve((count_ + (count_ / 4) + 1) * width_);
    }
    return view().column(count_++);
}

void RowStore::reshape(std::size_t width, const Rewrite& rewrite) {
    reserve(count_ * width);
    std::vector<float> before(width_);
    for (std::size_t step = 0; step < count_; ++step) {
        // Wider rows go from the back, so that none lands on a row yet to be read.
        const std::size_t row = width > width_ ? count_ - 1 - step : step;
        std::ranges::copy(view().column(row), before.begin());
        const std::span<float> after(values_.get() + (row * width), width);
        std::ranges::fill(after, 0.0F);
        rewrite(before, after);
    }
    width_ = width;
}

}  // namespace altgrad
