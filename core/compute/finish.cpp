// What becomes of a product's sums: stored, or spent on an optimizer's step.
#include <algorithm>
#include <array>

#include "compute/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/finish.cpp"
#include <hwy/foreach_target.h>

#include "compute/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {
namespace {

// These take a region of one panel, whose sums' columns are `stride` apart. Their settings come
// by value, which tells the compiler that no store changes them.

void store(const Store how, const Region region, const float* sums, std::size_t stride) {
    float* const out = how.out.at(region.row, region.col);
    for_each_vector(region.rows, [&](std::size_t row, auto access) HWY_ATTR {
        const Vector bias =
            how.bias != nullptr ? access.load(how.bias + region.row + row) : hn::Zero(floats);
        for (std::size_t col = 0; col < region.cols; ++col) {
            float* const to = out + (col * how.out.column_stride) + row;
            Vector z = hn::MulAdd(access.load(sums + (col * stride) + row), splat(how.alpha), bias);
            if (how.beta != 0) {
                z = hn::MulAdd(access.load(to), splat(how.beta), z);
            }
            access.store(apply(how.activation, z), to);
        }
    });
}

void store_wide(const StoreWide how, const Region region, const float* sums, std::size_t stride) {
    for (std::size_t col = 0; col < region.cols; ++col) {
        double* const to = &how.out(region.row, region.col + col);
        for (std::size_t row = 0; row < region.rows; ++row) {
            const double before = how.beta != 0 ? how.beta * to[row] : 0;
            to[row] = (how.alpha * sums[(col * stride) + row]) + before;
        }
    }
}

// mean += share * (value - mean)
HWY_INLINE Vector running_mean(float* mean, Vector value, float share) {
    const Vector before = hn::Load(floats, mean);
    const Vector after = hn::MulAdd(hn::Sub(value, before), splat(share), before);
    hn::Store(after, floats, mean);
    return after;
}

HWY_INLINE Vector with_momentum(float* velocity, Vector value, float momentum) {
    const Vector after = hn::MulAdd(hn::Load(floats, velocity), splat(momentum), value);
    hn::Store(after, floats, velocity);
    return after;
}

template <UpdateRule::Kind kind>
HWY_INLINE Vector direction(const UpdateRule& rule, Vector gradient, const Update& update,
                            std::size_t at) {
    using enum UpdateRule::Kind;
    Vector result = gradient;
    if constexpr (kind == adam) {
        result = running_mean(update.first.data + at, gradient, rule.first_share);
    }
    if constexpr (kind == adam || kind == rms || kind == rms_momentum) {
        const Vector square = hn::Mul(gradient, gradient);
        const Vector mean = running_mean(update.second.data + at, square, rule.second_share);
        result = hn::Div(result, hn::Add(hn::Sqrt(mean), splat(rule.eps)));
    }
    if constexpr (kind == momentum || kind == rms_momentum) {
        result = with_momentum(update.first.data + at, result, rule.momentum);
    }
    return result;
}

// Packed matrices have whole panels, so only the gradient is loaded with care.
template <UpdateRule::Kind kind>
void descend(const Update update, const Region region, const float* sums, std::size_t stride) {
    const UpdateRule& rule = update.rule;
    const std::size_t start = update.values.at(region.row, region.col) - update.values.data;
    const auto step = [&](std::size_t at, Vector sum) HWY_ATTR {
        const Vector value = hn::Load(floats, update.values.data + at);
        const Vector gradient = hn::MulAdd(value, splat(rule.decay), sum);
        const Vector change = direction<kind>(rule, gradient, update, at);
        hn::Store(hn::NegMulAdd(change, splat(rule.rate), hn::Mul(value, splat(rule.keep))), floats,
                  update.values.data + at);
    };
    if (stride == panel_rows && region.rows == panel_rows) {
        for (std::size_t at = 0; at < region.cols * panel_rows; at += lanes) {
            step(start + at, hn::LoadU(floats, sums + at));
        }
        return;
    }
    for (std::size_t col = 0; col < region.cols; ++col) {
        for_each_vector(region.rows, [&](std::size_t row, auto access) HWY_ATTR {
            step(start + (col * panel_rows) + row, access.load(sums + (col * stride) + row));
        });
    }
}

void finish_panel(const Outcome& outcome, const Region& region, const float* sums,
                  std::size_t stride) {
    using enum UpdateRule::Kind;
    if (const auto* update = std::get_if<Update>(&outcome)) {
        static constexpr std::array by_kind{descend<plain>, descend<momentum>, descend<adam>,
                                            descend<rms>, descend<rms_momentum>};
        by_kind[static_cast<std::size_t>(update->rule.kind)](*update, region, sums, stride);
    } else if (const auto* wide = std::get_if<StoreWide>(&outcome)) {
        store_wide(*wide, region, sums, stride);
    } else {
        store(std::get<Store>(outcome), region, sums, stride);
    }
}

void finish_region(const Outcome& outcome, const Region& region, const ConstPanels& sums) {
    // A few columns at a time, so that a dense matrix is walked down its columns.
    constexpr std::size_t block = 16;
    for (std::size_t col = 0; col < region.cols; col += block) {
        for (std::size_t row = 0; row < region.rows; row += panel_rows) {
            const Region piece{region.row + row, region.col + col,
                               std::min(panel_rows, region.rows - row),
                               std::min(block, region.cols - col)};
            finish_panel(outcome, piece, sums.at(row, col), sums.column_stride);
        }
    }
}

}  // namespace
}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace altgrad {

HWY_EXPORT(finish_region);

void finish(const Outcome& outcome, const Region& region, const ConstPanels& sums) {
    HWY_DYNAMIC_DISPATCH(finish_region)(outcome, region, sums);
}

}  // namespace altgrad
#endif
