// Tiles for a `b` in which most numbers are one and the same, as in images on a plain background
// and in one-hot columns: a b = a (b - background) + background a 1, and the first product needs
// only the terms that stand out.
#if defined(ALTGRAD_SPARSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ALTGRAD_SPARSE_INL
#undef ALTGRAD_SPARSE_INL
#else
#define ALTGRAD_SPARSE_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <optional>

#include "compute/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {

// The background of `b`, if a few of its columns suggest that it has enough of one. Only 0 and -1
// count: the scalings make those. With -1, a sum's error is that of summing `a`, however small
// the other numbers of `b` are; a larger background would cost more.
inline std::optional<float> find_background(const Operand& b) {
    const ConstPanels& stored = b.source;
    const std::size_t columns = std::min<std::size_t>(4, stored.cols);
    std::size_t seen = 0;
    std::size_t not_zero = 0;
    std::size_t minus_one = 0;
    for (std::size_t index = 0; index < columns; ++index) {
        const float* const column = stored.at(0, index * stored.cols / columns);
        for_each_vector(stored.rows, [&](std::size_t row, auto access) HWY_ATTR {
            const Vector value = access.load(column + row);
            not_zero += hn::CountTrue(floats, hn::Ne(value, splat(0)));
            minus_one += hn::CountTrue(floats, hn::Eq(value, splat(-1)));
        });
        seen += stored.rows;
        if (2 * std::min(not_zero, seen - minus_one) > seen) {
            return std::nullopt;
        }
    }
    // A term costs up to three times what a dense one does, and summing `a` as much as a column.
    if (3 * not_zero <= seen) {
        return 0.0F;
    }
    if (3 * (seen - minus_one + (seen / b.cols())) <= seen) {
        return -1.0F;
    }
    return std::nullopt;
}

class SparseTiles {
public:
    static constexpr std::size_t group_panels = lanes >= 8 ? 4 : 2;
    static constexpr std::size_t most_terms = 128;  // so that a group stays in the first level

    // A number of `b` that stands out, less the background.
    struct Entry {
        std::uint32_t offset;  // of its term, in a panel
        float value;
    };

    struct Scratch {
        Entry entries[b_block_floats];
        std::uint32_t starts[(b_block_floats / panel_rows) + 2];  // of each column's entries
    };

    SparseTiles(Scratch& scratch, float background) : scratch_(scratch), background_(background) {}

    void take_b(const Operand& b, const Region& block, std::size_t /*uses*/) {
        if (b.transposed) {
            list_rows(b.source, block);
        } else {
            list_columns(b.source, block);
        }
    }

    void take_a(const ConstPanels& a) {
        a_ = a;
        base_.fill(0);
        for (std::size_t row = 0; background_ != 0 && row < a.rows; row += panel_rows) {
            sum_panel(row);
        }
    }

    void add_strip(std::size_t col, const Panels& sums, bool continues) const {
        static constexpr auto by_panels = []<std::size_t... index>(std::index_sequence<index...>) {
            return std::array{&SparseTiles::add_columns<index + 1>...};
        }(std::make_index_sequence<group_panels>());
        (this->*by_panels[ceil_div(a_.rows, panel_rows) - 1])(col, sums, continues);
    }

private:
    static constexpr std::size_t panel_vectors = panel_rows / lanes;

    // Calls visit(index, value - background) for each number that stands out.
    template <class Visit>
    HWY_INLINE void for_each_entry(const float* numbers, std::size_t count,
                                   const Visit& visit) const {
        const float background = background_;
        for (std::size_t first = 0; first < count; first += 64) {
            const std::size_t length = std::min<std::size_t>(64, count - first);
            std::uint64_t bits = 0;
            for_each_vector(length, [&](std::size_t at, auto access) HWY_ATTR {
                const auto is_plain = hn::Eq(access.load(numbers + first + at), splat(background));
                bits |= hn::BitsFromMask(floats, is_plain) << at;
            });
            for (bits = ~bits & (~std::uint64_t{0} >> (64 - length)); bits != 0; bits &= bits - 1) {
                const std::size_t index = first + std::countr_zero(bits);
                visit(index, numbers[index] - background);
            }
        }
    }

    void list_columns(const ConstPanels& b, const Region& block) {
        Entry* next = scratch_.entries;
        scratch_.starts[0] = 0;
        for (std::size_t col = 0; col < block.cols; ++col) {
            for_each_entry(b.at(block.row, block.col + col), block.rows,
                           [&](std::size_t term, float value) {
                               *next++ = {static_cast<std::uint32_t>(term * panel_rows), value};
                           });
            scratch_.starts[col + 1] = next - scratch_.entries;
        }
    }

    // A counting sort, which leaves each column's cursor at the start of the next.
    void list_rows(const ConstPanels& transpose, const Region& block) {
        std::uint32_t* const cursors = scratch_.starts + 1;
        std::uint32_t* const counts = cursors + 1;
        const float background = background_;
        const std::size_t cols = block.cols;
        std::fill_n(scratch_.starts, cols + 2, 0);
        for (std::size_t term = 0; term < block.rows; ++term) {
            const float* const numbers = transpose.at(block.col, block.row + term);
            for (std::size_t col = 0; col < cols; ++col) {
                counts[col] += numbers[col] != background ? 1 : 0;
            }
        }
        std::partial_sum(counts, counts + cols, counts);
        Entry* const entries = scratch_.entries;
        for (std::size_t term = 0; term < block.rows; ++term) {
            const auto offset = static_cast<std::uint32_t>(term * panel_rows);
            for_each_entry(
                transpose.at(block.col, block.row + term), cols,
                [&](std::size_t col, float value) { entries[cursors[col]++] = {offset, value}; });
        }
    }

    void sum_panel(std::size_t row) {
        constexpr std::size_t chains =
            4;  // of additions, which would otherwise wait for each other
        for (std::size_t lane = 0; lane < panel_rows; lane += lanes) {
            const float* const a = a_.at(row + lane, 0);
            Vector sums[chains] = {splat(0), splat(0), splat(0), splat(0)};
            std::size_t term = 0;
            for (; term + chains <= a_.cols; term += chains) {
                for (std::size_t chain = 0; chain < chains; ++chain) {
                    sums[chain] =
                        hn::Add(sums[chain], hn::Load(floats, a + ((term + chain) * panel_rows)));
                }
            }
            for (; term < a_.cols; ++term) {
                sums[0] = hn::Add(sums[0], hn::Load(floats, a + (term * panel_rows)));
            }
            const Vector sum = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
            hn::StoreU(hn::Mul(sum, splat(background_)), floats, &base_[row + lane]);
        }
    }

    template <std::size_t panels>
    HWY_FLATTEN void add_columns(std::size_t first, const Panels& strip, bool continues) const {
        constexpr std::size_t vectors = panels * panel_vectors;
        const auto for_each_sum = [](const auto& body) HWY_ATTR {
#pragma GCC unroll 8
            for (std::size_t vector = 0; vector < vectors; ++vector) {
                body(vector, vector / panel_vectors, vector % panel_vectors * lanes);
            }
        };
        const ConstPanels a = a_;
        const Panels out = strip;
        for (std::size_t col = 0; col < out.cols; ++col) {
            float* const to = out.data + (col * panel_rows);
            Vector sums[vectors];
            for_each_sum([&](std::size_t vector, std::size_t panel, std::size_t lane) HWY_ATTR {
                sums[vector] = hn::LoadU(floats, &base_[vector * lanes]);
                if (continues) {
                    sums[vector] = hn::Add(
                        sums[vector], hn::Load(floats, to + (panel * out.panel_stride) + lane));
                }
            });
            const Entry* const end = scratch_.entries + scratch_.starts[first + col + 1];
            for (const Entry* entry = scratch_.entries + scratch_.starts[first + col]; entry < end;
                 ++entry) {
                const float* const terms = a.data + entry->offset;
                const Vector value = splat(entry->value);
                for_each_sum([&](std::size_t vector, std::size_t panel, std::size_t lane) HWY_ATTR {
                    sums[vector] =
                        hn::MulAdd(hn::Load(floats, terms + (panel * a.panel_stride) + lane), value,
                                   sums[vector]);
                });
            }
            for_each_sum([&](std::size_t vector, std::size_t panel, std::size_t lane) HWY_ATTR {
                hn::Store(sums[vector], floats, to + (panel * out.panel_stride) + lane);
            });
        }
    }

    Scratch& scratch_;
    float background_;
    ConstPanels a_;
    alignas(64) std::array<float, group_panels * panel_rows> base_{};  // background a 1
};

}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
