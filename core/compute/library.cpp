// Products through oneDNN.
#include <algorithm>
#include <array>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "compute/engines.hpp"
#include "compute/parallel.hpp"
#include "compute/settings.hpp"

namespace altgrad {
namespace {

// The result is made in blocks of this size, which bounds the scratch memory and lets a triangle
// skip nearly half of them.
constexpr std::size_t block_rows = 2048;
constexpr std::size_t block_cols = 512;

// Part of a dense operand. oneDNN is row-major, so it is told of each matrix's transpose, and
// asked for b' a'.
struct Strided {
    const float* data;
    std::size_t rows;
    std::size_t cols;
    std::size_t row_stride;
    std::size_t col_stride;

    dnnl::memory::desc describe() const {
        using Dim = dnnl::memory::dim;
        return {{static_cast<Dim>(cols), static_cast<Dim>(rows)},
                dnnl::memory::data_type::f32,
                dnnl::memory::dims{static_cast<Dim>(col_stride), static_cast<Dim>(row_stride)}};
    }
};

Strided part_of(const Operand& operand, const Region& region) {
    const std::size_t row_stride = operand.transposed ? operand.source.rows : 1;
    const std::size_t col_stride = operand.transposed ? 1 : operand.source.rows;
    return {operand.source.data + (region.row * row_stride) + (region.col * col_stride),
            region.rows, region.cols, row_stride, col_stride};
}

// Making a primitive is slow and allocates, so each shape's is kept.
class Library {
public:
    void multiply(const Strided& a, const Strided& b, View out) {
        const Key key{a.rows,       a.cols,         b.cols,
                      a.row_stride, a.col_stride,   b.row_stride,
                      b.col_stride, thread_count(), static_cast<std::size_t>(precision_in_use())};
        auto found = plans_.find(key);
        if (found == plans_.end()) {
            found =
                plans_.emplace(key, plan(a, b, {out.data, out.rows, out.cols, 1, out.rows})).first;
        }
        Plan& chosen = found->second;
        chosen.arguments.at(DNNL_ARG_SRC).set_data_handle(const_cast<float*>(b.data));
        chosen.arguments.at(DNNL_ARG_WEIGHTS).set_data_handle(const_cast<float*>(a.data));
        chosen.arguments.at(DNNL_ARG_DST).set_data_handle(out.data);
        chosen.primitive.execute(stream_, chosen.arguments);
        stream_.wait();
    }

private:
    using Key = std::array<std::size_t, 9>;

    struct Plan {
        dnnl::matmul primitive;
        std::unordered_map<int, dnnl::memory> arguments;
    };

    Plan plan(const Strided& a, const Strided& b, const Strided& out) const {
        dnnl::primitive_attr attributes;
        attributes.set_fpmath_mode(precision_in_use() == Precision::bf16
                                       ? dnnl::fpmath_mode::bf16
                                       : dnnl::fpmath_mode::strict);
        const auto memory = [&](const Strided& matrix) {
            return dnnl::memory(matrix.describe(), engine_, DNNL_MEMORY_NONE);
        };
        return {dnnl::matmul({engine_, b.describe(), a.describe(), out.describe(), attributes}),
                {{DNNL_ARG_SRC, memory(b)},
                 {DNNL_ARG_WEIGHTS, memory(a)},
                 {DNNL_ARG_DST, memory(out)}}};
    }

    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    std::map<Key, Plan> plans_;
};

}  // namespace

void multiply_by_library(const Product& product) {
    thread_local Library library;
    thread_local Buffer unpacked;
    thread_local Buffer sums;

    Operand a = product.a;
    if (a.source.is_packed) {
        const Panels dense = Panels::dense(unpacked.shaped(a.source.rows, a.source.cols));
        copy_panels(a.source, dense);
        a.source = dense;
    }
    const std::size_t depth = a.cols();
    for (std::size_t col = 0; col < product.b.cols(); col += block_cols) {
        for (std::size_t row = product.lower ? col : 0; row < a.rows(); row += block_rows) {
            const Region block{row, col, std::min(block_rows, a.rows() - row),
                               std::min(block_cols, product.b.cols() - col)};
            const View out = sums.shaped(block.rows, block.cols);
            library.multiply(part_of(a, {row, 0, block.rows, depth}),
                             part_of(product.b, {0, col, depth, block.cols}), out);
            finish(product.outcome, block, out);
        }
    }
}

}  // namespace altgrad
