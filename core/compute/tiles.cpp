// One thread's part of a product, in blocks that fit its caches. A few panels of `a` stay in the
// first level while a block of `b` passes from the second, a strip of 16 columns at a time.
#include <algorithm>

#include "compute/engines.hpp"
#include "compute/settings.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/tiles.cpp"
#include <hwy/foreach_target.h>

#include "compute/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {
namespace {

constexpr std::size_t strip_cols = panel_rows;
constexpr std::size_t group_rows = tile_panels * panel_rows;
constexpr std::size_t most_terms = tile_panels == 1 ? 400 : 256;
constexpr std::size_t b_block_floats = 48 * 1024;
constexpr std::size_t carried_floats = 256 * 1024;  // sums, between one block of terms and the next

struct Scratch {
    float a[group_rows * most_terms];
    float a_pairs[group_rows * most_terms / 2];
    float b[2 * b_block_floats];
    float b_pairs[b_block_floats];
    float strip[group_rows * strip_cols];
    float carried[carried_floats];
};

Scratch& thread_scratch() {
    thread_local const Buffer memory(sizeof(Scratch));
    return *reinterpret_cast<Scratch*>(memory.bytes().data());
}

// The size of blocks of at most `most` that divide `count` evenly, in whole units.
constexpr std::size_t even_block(std::size_t count, std::size_t most, std::size_t unit) {
    const std::size_t units = ceil_div(count, unit);
    return ceil_div(units, ceil_div(units, most / unit)) * unit;
}

// A block of `b`, as tiles address it.
struct Strips {
    const float* data;
    std::size_t strip_stride;
    std::size_t term_stride;
    std::size_t column_stride;
};

template <bool bf16>
class Blocks {
public:
    explicit Blocks(const Product& product) : product_(product) {}

    void compute(const Region& region) {
        const std::size_t depth = product_.a.cols();
        const std::size_t terms = even_block(depth, most_terms, panel_rows);
        const std::size_t cols = even_block(region.cols, b_block_floats / terms, strip_cols);
        const std::size_t rows = terms < depth
                                     ? even_block(region.rows, carried_floats / cols, group_rows)
                                     : region.rows;
        for (std::size_t col = 0; col < region.cols; col += cols) {
            for (std::size_t row = 0; row < region.rows; row += rows) {
                block_ = {region.row + row, region.col + col, std::min(rows, region.rows - row),
                          std::min(cols, region.cols - col)};
                if (is_wanted(block_.row + block_.rows, block_.col)) {
                    for (first_term_ = 0; first_term_ < depth; first_term_ += terms) {
                        terms_ = std::min(terms, depth - first_term_);
                        add_terms();
                    }
                }
            }
        }
    }

private:
    bool is_wanted(std::size_t end_row, std::size_t col) const {
        return !product_.lower || col < end_row;
    }

    bool is_prepacked() const { return product_.a.source.is_packed && !product_.a.transposed; }

    void add_terms() {
        const Strips b = prepare_b();
        for (std::size_t row = 0; row < block_.rows; row += group_rows) {
            const std::size_t rows = std::min(group_rows, block_.rows - row);
            if (is_wanted(block_.row + row + rows, block_.col)) {
                add_to_rows(row, rows, b);
            }
        }
    }

    Strips prepare_b() {
        const Operand& b = product_.b;
        if (b.transposed) {
            ConstPanels packed =
                pack(b.t(), {block_.col, first_term_, block_.cols, terms_}, scratch_.b);
            if constexpr (bf16) {
                packed = pair_columns(packed, scratch_.b_pairs);
            }
            return {packed.data, packed.panel_stride, panel_rows, 1};
        }
        // Each column's terms follow one another, so f32 is read where it is, unless the columns
        // all fall into the same few sets of the cache and are read often.
        const float* const data = b.source.at(first_term_, block_.col);
        const std::size_t stride = b.source.column_stride;
        if (!bf16 && (stride % 1024 != 0 || block_.rows < 256)) {
            return {data, strip_cols * stride, 1, stride};
        }
        const std::size_t words = bf16 ? ceil_div(terms_, 2 * lanes) * lanes : terms_ + panel_rows;
        for (std::size_t col = 0; col < block_.cols; ++col) {
            if constexpr (bf16) {
                pair_neighbours(data + (col * stride), terms_, scratch_.b + (col * words));
            } else {
                std::copy_n(data + (col * stride), terms_, scratch_.b + (col * words));
            }
        }
        return {scratch_.b, strip_cols * words, 1, words};
    }

    ConstPanels prepare_a(std::size_t row, std::size_t rows) {
        ConstPanels a = product_.a.source;
        if (is_prepacked()) {
            a.data = a.at(block_.row + row, first_term_);
            a.rows = rows;
            a.cols = terms_;
        } else {
            a = pack(product_.a, {block_.row + row, first_term_, rows, terms_}, scratch_.a);
        }
        return bf16 ? pair_columns(a, scratch_.a_pairs) : a;
    }

    void add_to_rows(std::size_t row, std::size_t rows, const Strips& b) {
        const ConstPanels a = prepare_a(row, rows);
        const std::size_t panels = ceil_div(rows, panel_rows);
        const bool is_carried = terms_ < product_.a.cols();
        const bool is_complete = first_term_ + terms_ == product_.a.cols();
        const Panels sums = is_carried ? Panels::packed(scratch_.carried, block_.rows, block_.cols)
                                       : Panels::packed(scratch_.strip, rows, strip_cols);
        Tile tile{a.cols,          a.data,  a.panel_stride,    nullptr,        b.term_stride,
                  b.column_stride, nullptr, sums.panel_stride, first_term_ > 0};
        for (std::size_t col = 0; col < block_.cols; col += strip_cols) {
            const std::size_t cols = std::min(strip_cols, block_.cols - col);
            if (!is_wanted(block_.row + row + rows, block_.col + col)) {
                break;
            }
            float* const strip_sums = is_carried ? sums.at(row, col) : sums.data;
            tile.sums = strip_sums;
            tile.b = b.data + (col / strip_cols * b.strip_stride);
            compute_strip<bf16>(tile, panels, cols);
            for (std::size_t panel = 0; is_complete && panel < panels; ++panel) {
                const std::size_t above = panel * panel_rows;
                const Region piece{block_.row + row + above, block_.col + col,
                                   std::min(panel_rows, rows - above), cols};
                finisher_(product_.outcome, piece, strip_sums + (panel * sums.panel_stride),
                          panel_rows);
            }
        }
    }

    const Product& product_;
    Finisher finisher_ = finisher_for(product_.outcome);
    Scratch& scratch_ = thread_scratch();
    Region block_;
    std::size_t first_term_ = 0;
    std::size_t terms_ = 0;
};

void compute_region(const Product& product, const Region& region) {
    if (precision_in_use() == Precision::bf16) {
        Blocks<true>(product).compute(region);
    } else {
        Blocks<false>(product).compute(region);
    }
}

}  // namespace
}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace altgrad {

HWY_EXPORT(compute_region);

void multiply_by_tiles(const Product& product, const Region& region) {
    if (region.rows > 0 && region.cols > 0) {
        HWY_DYNAMIC_DISPATCH(compute_region)(product, region);
    }
}

}  // namespace altgrad
#endif
