// Rows of floats that grow in number or in width without a second copy of them in memory.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>
#include <span>

#include "compute/view.hpp"

namespace altgrad {

// Growing throws InputError if memory won't hold it.
class RowStore {
public:
    explicit RowStore(std::size_t width = 0) : width_(width) {}

    // A row is a column of the view, as samples are everywhere.
    View view() const { return {values_.get(), width_, count_}; }

    std::span<float> add_row();

    // Gives every row a new width: rewrite(before, after), with `after` zeroed.
    using Rewrite = std::function<void(std::span<const float>, std::span<float>)>;
    void reshape(std::size_t width, const Rewrite& rewrite);

private:
    struct Free {
        void operator()(float* values) const { std::free(values); }
    };

    void reserve(std::size_t floats);

    std::unique_ptr<float, Free> values_;
    std::size_t capacity_ = 0;
    std::size_t width_;
    std::size_t count_ = 0;
};

}  // namespace altgrad
