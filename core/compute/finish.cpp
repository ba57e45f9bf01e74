// What becomes of a product's sums: stored, or spent on an optimizer's step.
#include <algorithm>
#include <array>

#include "compute/engines.hpp"
#include "compute/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/finish.cpp"
#include <hwy/foreach_target.h>

#include "compute/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {
namespace {

// Each is a Finisher. It copies its settings, which tells the compiler that no store changes them.

template <Activation f>
void store(const Outcome& outcome, const Region& piece, const float* sums, std::size_t stride) {
    const Store how = std::get<Store>(outcome);
    const Region region = piece;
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
            access.store(apply(f, z), to);
        }
    });
}

void store_wide(const Outcome& outcome, const Region& piece, const float* sums,
                std::size_t stride) {
    const StoreWide how = std::get<StoreWide>(outcome);
    const Region region = piece;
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
void descend(const Outcome& outcome, const Region& piece, const float* sums, std::size_t stride) {
    const Update update = std::get<Update>(outcome);
    const UpdateRule& rule = update.rule;
    const Region region = piece;
    const std::size_t start = update.values.at(region.row, region.col) - update.values.data;
    const auto step = [&](std::size_t at, Vector sum) HWY_ATTR {
        const Vector value = hn::Load(floats, update.values.data + at);
        const Vector gradient = hn::MulAdd(value, splat(rule.decay), sum);
        const Vector change = direction<kind>(rule, gradient, update, at);
        const Vector kept =
            kind == UpdateRule::Kind::adam ? hn::Mul(value, splat(rule.keep)) : value;
        hn::Store(hn::NegMulAdd(change, splat(rule.rate), kept), floats, update.values.data + at);
    };
    if (stride == panel_rows) {  // the sums are packed too
#pragma GCC unroll 2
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

// A piece of the sum of matrices that stand side by side, `cols` apart, as a packed panel.
void add_up(ConstView partial, std::size_t cols, const Region& piece, float* total) {
    for (std::size_t col = 0; col < piece.cols; ++col) {
        for_each_vector(piece.rows, [&](std::size_t row, auto access) HWY_ATTR {
            Vector sum = hn::Zero(floats);
            for (std::size_t from = piece.col + col; from < partial.cols; from += cols) {
                sum = hn::Add(sum, access.load(&partial(piece.row + row, from)));
            }
            hn::StoreU(sum, floats, total + (col * panel_rows) + row);
        });
    }
}

Finisher choose_finisher(const Outcome& outcome) {
    if (const auto* update = std::get_if<Update>(&outcome)) {
        using enum UpdateRule::Kind;
        constexpr std::array by_kind{descend<plain>, descend<momentum>, descend<adam>, descend<rms>,
                                     descend<rms_momentum>};
        return by_kind[static_cast<std::size_t>(update->rule.kind)];
    }
    if (const auto* how = std::get_if<Store>(&outcome)) {
        using enum Activation;
        constexpr std::array by_activation{store<identity>, store<tanh>, store<sigmoid>,
                                           store<relu>, store<leaky_relu>};
        return by_activation[static_cast<std::size_t>(how->activation)];
    }
    return store_wide;
}

}  // namespace
}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace altgrad {

HWY_EXPORT(add_up);
HWY_EXPORT(choose_finisher);

Finisher finisher_for(const Outcome& outcome) {
    return HWY_DYNAMIC_DISPATCH(choose_finisher)(outcome);
}

void finish(const Outcome& outcome, const Region& region, ConstView sums) {
    const Finisher finisher = finisher_for(outcome);
    const auto finish_panels = [&](std::size_t begin, std::size_t end) {
        std::array<float, panel_rows * panel_rows> total{};
        // A few columns at a time, so that `sums` is walked down its columns.
        for (std::size_t col = 0; col < region.cols; col += panel_rows) {
            for (std::size_t row = begin * panel_rows; row < end * panel_rows; row += panel_rows) {
                const Region piece{region.row + row, region.col + col,
                                   std::min(panel_rows, region.rows - row),
                                   std::min(panel_rows, region.cols - col)};
                if (sums.cols == region.cols) {
                    finisher(outcome, piece, &sums(row, col), sums.rows);
                } else {
                    HWY_DYNAMIC_DISPATCH(add_up)(sums, region.cols,
                                                 {row, col, piece.rows, piece.cols}, total.data());
                    finisher(outcome, piece, total.data(), panel_rows);
                }
            }
        }
    };
    parallel_for(ceil_div(region.rows, panel_rows), grain_for(panel_rows * region.cols),
                 finish_panels);
}

void apply_update(const Update& update, ConstView gradient) {
    finish(update, {0, 0, gradient.rows, gradient.cols}, gradient);
}

}  // namespace altgrad
#endif
