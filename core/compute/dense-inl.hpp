// The innermost loop of a dense product: a few panels by a few columns, summed in registers.
#if defined(ALTGRAD_DENSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ALTGRAD_DENSE_INL
#undef ALTGRAD_DENSE_INL
#else
#define ALTGRAD_DENSE_INL
#endif

#include <algorithm>
#include <array>
#include <utility>

#include "compute/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {

// As many sums as leave a few registers free: 24 of 32, or 12 of 16.
inline constexpr std::size_t tile_panels = lanes == panel_rows ? 4 : 1;
inline constexpr std::size_t tile_cols = lanes == 4 && HWY_ARCH_X86 ? 3 : 6;

struct Tile {
    std::size_t terms;
    const float* a;  // packed
    std::size_t a_panel_stride;
    const float* b;
    std::size_t b_term_stride;
    std::size_t b_column_stride;
    float* sums;  // packed
    std::size_t sums_panel_stride;
    bool continues;  // from what `sums` holds, rather than from zero
};

template <bool bf16>
HWY_INLINE Vector add_term(Vector a, Vector b, Vector sum) {
    if constexpr (bf16) {
        Vector odd = hn::Zero(floats);
        sum = hn::ReorderWidenMulAccumulate(floats, hn::BitCast(Halves(), a),
                                            hn::BitCast(Halves(), b), sum, odd);
        return hn::RearrangeToOddPlusEven(sum, odd);
    } else {
        return hn::MulAdd(a, b, sum);
    }
}

template <std::size_t panels, std::size_t cols, bool bf16, bool packed_b = false>
HWY_FLATTEN void compute_tile(const Tile& tile) {
    constexpr std::size_t vectors = panels * panel_rows / lanes;
    const auto offset = [](std::size_t vector, std::size_t panel_stride) {
        return (vector * lanes / panel_rows * panel_stride) + (vector * lanes % panel_rows);
    };
    const auto for_each_sum = [](const auto& body) HWY_ATTR {
#pragma GCC unroll 6
        for (std::size_t col = 0; col < cols; ++col) {
#pragma GCC unroll 4
            for (std::size_t vector = 0; vector < vectors; ++vector) {
                body(col, vector);
            }
        }
    };
    const Tile at = tile;
    const auto place = [&](std::size_t col, std::size_t vector) {
        return at.sums + offset(vector, at.sums_panel_stride) + (col * panel_rows);
    };

    Vector sums[cols][vectors];
    for_each_sum([&](std::size_t col, std::size_t vector) HWY_ATTR {
        sums[col][vector] = at.continues ? hn::Load(floats, place(col, vector)) : hn::Zero(floats);
    });
    const float* a = at.a;
    std::size_t term_offset = 0;
#if HWY_MAX_BYTES < 64  // a tile of four panels is long enough as it is
#pragma GCC unroll 4
#endif
    for (std::size_t term = 0; term < at.terms; ++term) {
        for_each_sum([&](std::size_t col, std::size_t vector) HWY_ATTR {
            sums[col][vector] = add_term<bf16>(
                hn::Load(floats, a + offset(vector, at.a_panel_stride)),
                splat((at.b + (col * at.b_column_stride))[term_offset]), sums[col][vector]);
        });
        a += panel_rows;
        term_offset += at.b_term_stride;
        if constexpr (!packed_b) {
            asm("" : "+r"(term_offset));  // one index for all columns, not an address for each
        }
    }
    for_each_sum([&](std::size_t col, std::size_t vector)
                     HWY_ATTR { hn::Store(sums[col][vector], floats, place(col, vector)); });
}

// The next tile's width, by the columns left in a strip. Widths are nearly equal, since a narrow
// tile has too few sums to keep the multipliers busy.
inline constexpr auto tile_widths = [] {
    std::array<std::size_t, panel_rows + 1> widths{};
    for (std::size_t left = 1; left <= panel_rows; ++left) {
        widths[left] = ceil_div(left, ceil_div(left, tile_cols));
    }
    return widths;
}();

// A whole strip of a packed `b`. A gradient's sums have only a batch of terms, so the cost of
// starting each tile counts: here all its strides are known.
template <bool bf16, std::size_t left = panel_rows>
HWY_FLATTEN void compute_packed_strip(const Tile& first) {
    if constexpr (left > 0) {
        Tile tile = first;
        tile.b += panel_rows - left;
        tile.b_term_stride = panel_rows;
        tile.b_column_stride = 1;
        tile.sums += (panel_rows - left) * panel_rows;
        compute_tile<tile_panels, tile_widths[left], bf16, true>(tile);
        compute_packed_strip<bf16, left - tile_widths[left]>(first);
    }
}

// The function for a tile of this size.
template <bool bf16>
HWY_INLINE auto tile_function(std::size_t panels, std::size_t cols) {
    static constexpr auto table = []<std::size_t... index>(std::index_sequence<index...>) {
        return std::array{compute_tile<(index / tile_cols) + 1, (index % tile_cols) + 1, bf16>...};
    }(std::make_index_sequence<tile_panels * tile_cols>());
    return table[((panels - 1) * tile_cols) + cols - 1];
}

template <bool bf16>
class DenseTiles {
public:
    static constexpr std::size_t group_panels = tile_panels;
    static constexpr std::size_t most_terms = tile_panels == 1 ? 400 : 256;

    struct Scratch {
        float a_pairs[group_panels * panel_rows * most_terms / 2];
        float b[2 * b_block_floats];
        float b_pairs[b_block_floats];
    };

    explicit DenseTiles(Scratch& scratch) : scratch_(scratch) {}

    void take_b(const Operand& b, const Region& block, std::size_t uses) {
        if (b.transposed) {
            ConstPanels packed =
                pack(b.t(), {block.col, block.row, block.cols, block.rows}, scratch_.b);
            if constexpr (bf16) {
                packed = pair_columns(packed, scratch_.b_pairs);
            }
            b_ = {packed.data, packed.panel_stride, panel_rows, 1};
            return;
        }
        // Each column's terms follow one another, so f32 is read where it is, unless the columns
        // all fall into the same few sets of the cache and are read often.
        const float* const data = b.source.at(block.row, block.col);
        const std::size_t stride = b.source.column_stride;
        if (!bf16 && (stride % 1024 != 0 || uses < 256)) {
            b_ = {data, panel_rows * stride, 1, stride};
            return;
        }
        const std::size_t terms = block.rows;
        const std::size_t words = bf16 ? ceil_div(terms, 2 * lanes) * lanes : terms + panel_rows;
        for (std::size_t col = 0; col < block.cols; ++col) {
            if constexpr (bf16) {
                pair_neighbours(data + (col * stride), terms, scratch_.b + (col * words));
            } else {
                std::copy_n(data + (col * stride), terms, scratch_.b + (col * words));
            }
        }
        b_ = {scratch_.b, panel_rows * words, 1, words};
    }

    void take_a(const ConstPanels& a) { a_ = bf16 ? pair_columns(a, scratch_.a_pairs) : a; }

    HWY_INLINE void add_strip(std::size_t col, const Panels& sums, bool continues) const {
        const std::size_t panels = ceil_div(a_.rows, panel_rows);
        const float* const b = b_.data + (col / panel_rows * b_.strip_stride);
        Tile tile{a_.cols,          a_.data,   a_.panel_stride,   b,        b_.term_stride,
                  b_.column_stride, sums.data, sums.panel_stride, continues};
        if (panels == tile_panels && sums.cols == panel_rows && tile.b_term_stride == panel_rows) {
            compute_packed_strip<bf16>(tile);
            return;
        }
        for (std::size_t left = sums.cols; left > 0; left -= tile_widths[left]) {
            tile_function<bf16>(panels, tile_widths[left])(tile);
            tile.b += tile_widths[left] * tile.b_column_stride;
            tile.sums += tile_widths[left] * panel_rows;
        }
    }

private:
    // A block of `b`, as tiles address it.
    struct Strips {
        const float* data;
        std::size_t strip_stride;
        std::size_t term_stride;
        std::size_t column_stride;
    };

    Scratch& scratch_;
    ConstPanels a_;
    Strips b_{};
};

}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
