// Copies of operands in the order and precision in which the tiles read them.
#if defined(ALTGRAD_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ALTGRAD_PACK_INL
#undef ALTGRAD_PACK_INL
#else
#define ALTGRAD_PACK_INL
#endif

#include <algorithm>

#include "compute/engines.hpp"
#include "compute/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {

// The most numbers in a block of `b`, which should stay in the second-level cache. It holds all of
// a batch of 256, so that the weights are read once.
inline constexpr std::size_t b_block_floats = 100 * 1024;

// Four rows of four, `stride` apart, become four rows of a panel's four columns.
HWY_INLINE void transpose_block(const float* from, std::size_t stride, float* to) {
    const hn::Full128<float> four;
    const auto r0 = hn::LoadU(four, from);
    const auto r1 = hn::LoadU(four, from + stride);
    const auto r2 = hn::LoadU(four, from + (2 * stride));
    const auto r3 = hn::LoadU(four, from + (3 * stride));
    const auto low01 = hn::InterleaveLower(four, r0, r1);
    const auto low23 = hn::InterleaveLower(four, r2, r3);
    const auto high01 = hn::InterleaveUpper(four, r0, r1);
    const auto high23 = hn::InterleaveUpper(four, r2, r3);
    hn::Store(hn::ConcatLowerLower(four, low23, low01), four, to);
    hn::Store(hn::ConcatUpperUpper(four, low23, low01), four, to + panel_rows);
    hn::Store(hn::ConcatLowerLower(four, high23, high01), four, to + (2 * panel_rows));
    hn::Store(hn::ConcatUpperUpper(four, high23, high01), four, to + (3 * panel_rows));
}

// One panel of source', whose rows are source's columns.
inline void pack_transposed(const ConstPanels& source, const Region& panel, float* to) {
    const std::size_t stride = source.column_stride;
    for (std::size_t col = 0; col < panel.cols; col += 4) {
        const float* const from = source.at(panel.col + col, panel.row);
        float* const out = to + (col * panel_rows);
        const std::size_t cols = std::min<std::size_t>(4, panel.cols - col);
        std::size_t row = 0;
        for (; cols == 4 && row + 4 <= panel.rows; row += 4) {
            transpose_block(from + (row * stride), stride, out + row);
        }
        for (; row < panel_rows; ++row) {
            for (std::size_t next = 0; next < cols; ++next) {
                out[(next * panel_rows) + row] = row < panel.rows ? from[(row * stride) + next] : 0;
            }
        }
    }
}

// Packs a region of `operand`, with zeros below its last row.
inline ConstPanels pack(const Operand& operand, const Region& region, float* to) {
    const Panels packed = Panels::packed(to, region.rows, region.cols);
    const ConstPanels source = operand.source;
    if (operand.transposed) {
        for (std::size_t row = 0; row < region.rows; row += panel_rows) {
            const std::size_t rows = std::min(panel_rows, region.rows - row);
            pack_transposed(source, {region.row + row, region.col, rows, region.cols},
                            packed.at(row, 0));
        }
        return packed;
    }
    // A few columns at a time: down them, the source is read in order.
    constexpr std::size_t block = 8;
    for (std::size_t first = 0; first < region.cols; first += block) {
        const std::size_t cols = std::min(block, region.cols - first);
        for (std::size_t row = 0; row < region.rows; row += panel_rows) {
            const float* from = source.at(region.row + row, region.col + first);
            float* out = packed.at(row, first);
            const std::size_t rows = region.rows - row;
            for (std::size_t col = 0; col < cols; ++col) {
                for (std::size_t lane = 0; lane < panel_rows; lane += lanes) {
                    const Vector value = rows >= panel_rows ? hn::LoadU(floats, from + lane)
                                         : lane < rows ? hn::LoadN(floats, from + lane, rows - lane)
                                                       : hn::Zero(floats);
                    hn::Store(value, floats, out + lane);
                }
                from += source.column_stride;
                out += panel_rows;
            }
        }
    }
    return packed;
}

// In bf16, each 32-bit word holds two consecutive terms of a sum, which one instruction adds.
using Halves = hn::Repartition<hwy::bfloat16_t, Floats>;

// Rounds packed panels, two columns to one.
inline ConstPanels pair_columns(const ConstPanels& source, float* to) {
    const Panels pairs = Panels::packed(to, source.rows, ceil_div(source.cols, 2));
    for (std::size_t row = 0; row < ceil_div(source.rows, panel_rows) * panel_rows; row += lanes) {
        const float* const from = source.at(row, 0);
        float* const out = pairs.at(row, 0);
        for (std::size_t col = 0; col < source.cols; col += 2) {
            const Vector even = hn::Load(floats, from + (col * panel_rows));
            const Vector odd = col + 1 < source.cols
                                   ? hn::Load(floats, from + ((col + 1) * panel_rows))
                                   : hn::Zero(floats);
            const auto words =
                hn::OrderedDemote2To(Halves(), hn::InterleaveWholeLower(floats, even, odd),
                                     hn::InterleaveWholeUpper(floats, even, odd));
            hn::Store(hn::BitCast(floats, words), floats, out + (col / 2 * panel_rows));
        }
    }
    return pairs;
}

// Rounds `count` numbers in order, filling up the last vector with zeros.
inline void pair_neighbours(const float* from, std::size_t count, float* to) {
    const auto load = [&](std::size_t at) HWY_ATTR {
        return at < count ? hn::LoadN(floats, from + at, count - at) : hn::Zero(floats);
    };
    for (std::size_t at = 0; at < count; at += 2 * lanes) {
        const auto words = hn::OrderedDemote2To(Halves(), load(at), load(at + lanes));
        hn::Store(hn::BitCast(floats, words), floats, to + (at / 2));
    }
}

}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
