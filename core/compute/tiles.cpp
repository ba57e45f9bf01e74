// One thread's part of a product, in blocks that fit its caches. A few panels of `a` stay in the
// first level while a block of `b` passes from the second, a strip of 16 columns at a time.
#include <algorithm>

#include "compute/engines.hpp"
#include "compute/settings.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/tiles.cpp"
#include <hwy/foreach_target.h>

#include "compute/dense-inl.hpp"
#include "compute/sparse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {
namespace {

constexpr std::size_t strip_cols = panel_rows;
constexpr std::size_t carried_floats = 256 * 1024;  // sums, between one block of terms and the next

// The size of blocks of at most `most` that divide `count` evenly, in whole units.
constexpr std::size_t even_block(std::size_t count, std::size_t most, std::size_t unit) {
    const std::size_t units = ceil_div(count, unit);
    return ceil_div(units, ceil_div(units, most / unit)) * unit;
}

// `Tiles` does the sums. It is given a block of `b` and the number of rows that will use it
// (take_b), then each group of packed panels of `a` (take_a), then each strip of sums (add_strip).
template <class Tiles>
class Blocks {
public:
    template <class... Settings>
    explicit Blocks(const Product& product, Settings... settings)
        : product_(product), tiles_(scratch_.of_tiles, settings...) {}

    void compute(const Region& region) {
        const std::size_t depth = product_.a.cols();
        const std::size_t terms = even_block(depth, Tiles::most_terms, panel_rows);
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
    static constexpr std::size_t group_rows = Tiles::group_panels * panel_rows;

    struct Scratch {
        float a[group_rows * Tiles::most_terms];
        float strip[group_rows * strip_cols];
        float carried[carried_floats];
        Tiles::Scratch of_tiles;
    };

    static Scratch& thread_scratch() {
        thread_local const Buffer memory(sizeof(Scratch));
        return *reinterpret_cast<Scratch*>(memory.bytes().data());
    }

    bool is_wanted(std::size_t end_row, std::size_t col) const {
        return !product_.lower || col < end_row;
    }

    void add_terms() {
        tiles_.take_b(product_.b, {first_term_, block_.col, terms_, block_.cols}, block_.rows);
        for (std::size_t row = 0; row < block_.rows; row += group_rows) {
            const std::size_t rows = std::min(group_rows, block_.rows - row);
            if (is_wanted(block_.row + row + rows, block_.col)) {
                add_to_rows(row, rows);
            }
        }
    }

    ConstPanels packed_a(std::size_t row, std::size_t rows) {
        ConstPanels a = product_.a.source;
        if (!a.is_packed || product_.a.transposed) {
            return pack(product_.a, {block_.row + row, first_term_, rows, terms_}, scratch_.a);
        }
        a.data = a.at(block_.row + row, first_term_);
        a.rows = rows;
        a.cols = terms_;
        return a;
    }

    void add_to_rows(std::size_t row, std::size_t rows) {
        tiles_.take_a(packed_a(row, rows));
        const std::size_t panels = ceil_div(rows, panel_rows);
        const bool is_carried = terms_ < product_.a.cols();
        const bool is_complete = first_term_ + terms_ == product_.a.cols();
        const Panels sums = is_carried ? Panels::packed(scratch_.carried, block_.rows, block_.cols)
                                       : Panels::packed(scratch_.strip, rows, strip_cols);
        Panels strip = sums;
        for (std::size_t col = 0; col < block_.cols; col += strip_cols) {
            if (!is_wanted(block_.row + row + rows, block_.col + col)) {
                break;
            }
            strip.data = is_carried ? sums.at(row, col) : sums.data;
            strip.cols = std::min(strip_cols, block_.cols - col);
            tiles_.add_strip(col, strip, first_term_ > 0);
            for (std::size_t panel = 0; is_complete && panel < panels; ++panel) {
                const std::size_t above = panel * panel_rows;
                const Region piece{block_.row + row + above, block_.col + col,
                                   std::min(panel_rows, rows - above), strip.cols};
                finisher_(product_.outcome, piece, strip.data + (panel * sums.panel_stride),
                          panel_rows);
            }
        }
    }

    const Product& product_;
    Finisher finisher_ = finisher_for(product_.outcome);
    Scratch& scratch_ = thread_scratch();
    Tiles tiles_;
    Region block_;
    std::size_t first_term_ = 0;
    std::size_t terms_ = 0;
};

// Listing what stands out in `b` takes as long as a few panels of the dense product.
constexpr std::size_t rows_worth_a_list = 64;

void compute_region(const Product& product, const Region& region) {
    if (precision_in_use() == Precision::bf16) {
        Blocks<DenseTiles<true>>(product).compute(region);
    } else if (const std::optional<float> background =
                   region.rows >= rows_worth_a_list ? find_background(product.b) : std::nullopt) {
        Blocks<SparseTiles>(product, *background).compute(region);
    } else {
        Blocks<DenseTiles<false>>(product).compute(region);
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
