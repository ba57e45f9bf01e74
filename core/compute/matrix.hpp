// A matrix that owns its numbers: weights, optimizer moments, a trainer's state, a batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "compute/buffer.hpp"
#include "compute/panels.hpp"
#include "compute/view.hpp"

namespace altgrad {

enum class Dtype { f32, f64, i64 };

// An f32 matrix has two forms: dense, and packed as products read it. Each is made from the other
// only when asked for, so weights stay packed for as long as only products touch them. A view is
// stale once the other form has been edited. Not safe to share between threads, even if const.
class Matrix {
public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t cols, Dtype dtype = Dtype::f32);  // of zeros
    explicit Matrix(ConstView values);

    std::size_t rows() const { return rows_; }
    std::size_t cols() const { return cols_; }
    Dtype dtype() const { return dtype_; }

    ConstView values() const;
    View edit();

    // The dense form of any dtype.
    std::span<const std::byte> bytes() const;
    std::span<std::byte> edit_bytes();

    ConstPanels packed() const;  // of a single column: its numbers in order
    Panels edit_packed();

    bool is_finite() const;

private:
    std::size_t rows_ = 0;
    std::size_t cols_ = 0;
    Dtype dtype_ = Dtype::f32;
    mutable Buffer dense_;
    mutable Buffer packed_;
    mutable bool dense_is_current_ = true;
    mutable bool packed_is_current_ = true;
};

using Tensors = std::map<std::string, Matrix, std::less<>>;

// The tensor `name`, of zeros if it is new. Throws RunError if it is there with another shape.
Matrix& find_or_add(Tensors& tensors, const std::string& name, std::size_t rows, std::size_t cols,
                    Dtype dtype);

// Between any two forms of one shape.
void copy_panels(ConstPanels from, Panels to);

// out = in'
void transpose(ConstView in, View out);

}  // namespace altgrad
