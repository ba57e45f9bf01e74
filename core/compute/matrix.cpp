#include "compute/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

template <class T>
bool all_finite(const T* values, std::size_t count) {
    unsigned outside = 0;  // counted, not searched for, so that the loop vectorizes
    for (std::size_t index = 0; index < count; ++index) {
        outside |= !(std::abs(values[index]) <= std::numeric_limits<T>::max());
    }
    return outside == 0;
}

}  // namespace

Matrix::Matrix(std::size_t rows, std::size_t cols, Dtype dtype)
    : rows_(rows), cols_(cols), dtype_(dtype) {}

Matrix::Matrix(ConstView values) : Matrix(values.rows, values.cols) {
    std::ranges::copy(values, edit().data);
}

std::span<const std::byte> Matrix::bytes() const {
    if (dense_.bytes().empty()) {
        dense_ = Buffer(rows_ * cols_ * (dtype_ == Dtype::f32 ? sizeof(float) : sizeof(double)));
    }
    if (!dense_is_current_) {
        copy_panels(Panels::packed(packed_.floats(), rows_, cols_),
                    Panels::dense({dense_.floats(), rows_, cols_}));
        dense_is_current_ = true;
    }
    return dense_.bytes();
}

std::span<std::byte> Matrix::edit_bytes() {
    bytes();
    packed_is_current_ = false;
    return dense_.bytes();
}

ConstView Matrix::values() const {
    bytes();
    return {dense_.floats(), rows_, cols_};
}

View Matrix::edit() {
    edit_bytes();
    return {dense_.floats(), rows_, cols_};
}

ConstPanels Matrix::packed() const {
    const View room = packed_.shaped(ceil_div(rows_, panel_rows) * panel_rows, cols_);
    const Panels panels = Panels::packed(room.data, rows_, cols_);
    if (!packed_is_current_) {
        copy_panels(Panels::dense({dense_.floats(), rows_, cols_}), panels);
        packed_is_current_ = true;
    }
    return panels;
}

Panels Matrix::edit_packed() {
    packed();
    dense_is_current_ = false;
    return Panels::packed(packed_.floats(), rows_, cols_);
}

bool Matrix::is_finite() const {
    if (dtype_ == Dtype::f64) {
        return all_finite(reinterpret_cast<const double*>(bytes().data()), rows_ * cols_);
    }
    return dtype_ == Dtype::i64 || all_finite(values().data, rows_ * cols_);
}

Matrix& find_or_add(Tensors& tensors, const std::string& name, std::size_t rows, std::size_t cols,
                    Dtype dtype) {
    Matrix& found = tensors.try_emplace(name, rows, cols, dtype).first->second;
    if (found.rows() != rows || found.cols() != cols || found.dtype() != dtype) {
        throw RunError("the tensor \"{}\" exists as {} x {}, and is now wanted as {} x {}{}", name,
                       found.rows(), found.cols(), rows, cols,
                       found.dtype() == dtype ? "" : " of another type");
    }
    return found;
}

void copy_panels(ConstPanels from, Panels to) {
    constexpr std::size_t block = 16;  // columns at a time: a run of lines on either side
    parallel_for(
        ceil_div(from.rows, panel_rows), grain_for(panel_rows * from.cols),
        [&](std::size_t first_panel, std::size_t end_panel) {
            for (std::size_t first = 0; first < from.cols; first += block) {
                for (std::size_t panel = first_panel; panel < end_panel; ++panel) {
                    const std::size_t row = panel * panel_rows;
                    for (std::size_t col = first; col < std::min(first + block, from.cols); ++col) {
                        if (row + panel_rows <= from.rows) {
                            std::memcpy(to.at(row, col), from.at(row, col),
                                        panel_rows * sizeof(float));
                        } else {
                            std::copy_n(from.at(row, col), from.rows - row, to.at(row, col));
                        }
                    }
                }
            }
        });
}

void transpose(ConstView in, View out) {
    constexpr std::size_t block = 16;
    parallel_for(ceil_div(in.rows, block), grain_for(block * in.cols),
                 [&](std::size_t begin, std::size_t end) {
                     for (std::size_t first = begin * block; first < end * block; first += block) {
                         for (std::size_t col = 0; col < in.cols; ++col) {
                             for (std::size_t row = first; row < std::min(first + block, in.rows);
                                  ++row) {
                                 out(col, row) = in(row, col);
                             }
                         }
                     }
                 });
}

}  // namespace altgrad
