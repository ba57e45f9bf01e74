// Dense column-major matrices in someone else's memory. Samples are columns.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace altgrad {

template <class T>
struct BasicView {
    T* data = nullptr;
    std::size_t rows = 0;
    std::size_t cols = 0;

    std::size_t size() const { return rows * cols; }
    T* begin() const { return data; }
    T* end() const { return data + size(); }
    T& operator()(std::size_t row, std::size_t col) const { return data[row + (col * rows)]; }
    std::span<T> column(std::size_t col) const { return {data + (col * rows), rows}; }
    BasicView columns(std::size_t first, std::size_t count) const {
        return {data + (first * rows), rows, count};
    }

    operator BasicView<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {data, rows, cols};
    }
};

using View = BasicView<float>;
using ConstView = BasicView<const float>;

}  // namespace altgrad
