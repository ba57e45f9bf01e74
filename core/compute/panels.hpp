// A matrix seen as panels of 16 rows, which is how products read it: one cache line a column.
#pragma once

#include <cstddef>
#include <type_traits>

#include "compute/view.hpp"

namespace altgrad {

inline constexpr std::size_t panel_rows = 16;

constexpr std::size_t ceil_div(std::size_t count, std::size_t unit) {
    return (count + unit - 1) / unit;
}

// Describes both forms. Packed, a panel's columns follow one another, and the last panel is
// filled up to 16 rows. Dense, they are a whole column of the matrix apart.
template <class T>
struct BasicPanels {
    T* data = nullptr;
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::size_t panel_stride = 0;
    std::size_t column_stride = 0;
    bool is_packed = false;

    static BasicPanels dense(BasicView<T> view) {
        return {view.data, view.rows, view.cols, panel_rows, view.rows, false};
    }

    static BasicPanels packed(T* data, std::size_t rows, std::size_t cols) {
        return {data, rows, cols, panel_rows * cols, panel_rows, true};
    }

    T* at(std::size_t row, std::size_t col) const {
        return data + (row / panel_rows * panel_stride) + (row % panel_rows) +
               (col * column_stride);
    }

    operator BasicPanels<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {data, rows, cols, panel_stride, column_stride, is_packed};
    }
};

using Panels = BasicPanels<float>;
using ConstPanels = BasicPanels<const float>;

}  // namespace altgrad
