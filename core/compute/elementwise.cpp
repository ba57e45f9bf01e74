#include "compute/elementwise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/elementwise.cpp"
#include <hwy/foreach_target.h>

#include "compute/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {
namespace {

// f'(Z), from the output f(Z).
HWY_INLINE Vector derivative(Activation f, Vector output) {
    const Vector one = splat(1);
    const auto is_positive = hn::Gt(output, hn::Zero(floats));
    switch (f) {
        case Activation::tanh:
            return hn::NegMulAdd(output, output, one);
        case Activation::sigmoid:
            return hn::Mul(output, hn::Sub(one, output));
        case Activation::relu:
            return hn::IfThenElseZero(is_positive, one);
        case Activation::leaky_relu:
            return hn::IfThenElse(is_positive, one, splat(leaky_slope));
        case Activation::identity:
            break;
    }
    return one;
}

void activate_range(Activation f, const float* in, float* out, std::size_t count) {
    for_each_vector(count, [&](std::size_t at, auto access) HWY_ATTR {
        access.store(apply(f, access.load(in + at)), out + at);
    });
}

void derivative_rows(Activation f, ConstView output, View error, std::size_t first,
                     std::size_t end) {
    for (std::size_t col = 0; col < error.cols; ++col) {
        const float* const from = &output(first, col);
        float* const to = &error(first, col);
        for_each_vector(end - first, [&](std::size_t at, auto access) HWY_ATTR {
            access.store(hn::Mul(access.load(to + at), derivative(f, access.load(from + at))),
                         to + at);
        });
    }
}

void exp_range(float* values, std::size_t count) {
    for_each_vector(count, [&](std::size_t at, auto access) HWY_ATTR {
        access.store(bounded_exp(access.load(values + at)), values + at);
    });
}

double softplus_excess_range(const float* in, std::size_t count) {
    double sum = 0;
    for_each_vector(count, [&](std::size_t at, auto access) HWY_ATTR {
        const Vector small = bounded_exp(hn::Neg(hn::Abs(access.load(in + at))));
        sum += hn::ReduceSum(floats, access.keep(hn::Log1p(floats, small)));
    });
    return sum;
}

void multiply_range(const float* a, const float* b, float* out, std::size_t count) {
    for_each_vector(count, [&](std::size_t at, auto access) HWY_ATTR {
        access.store(hn::Mul(access.load(a + at), access.load(b + at)), out + at);
    });
}

// Rows `first` to `end`, four columns at a time.
void sum_row_range(ConstView in, std::size_t first, std::size_t end, float* sums) {
    std::fill(sums + first, sums + end, 0.0F);
    for (std::size_t col = 0; col < in.cols; col += 4) {
        const ConstView some = in.columns(col, std::min<std::size_t>(4, in.cols - col));
        for_each_vector(end - first, [&](std::size_t at, auto access) HWY_ATTR {
            Vector sum = access.load(sums + first + at);
            for (std::size_t next = 0; next < some.cols; ++next) {
                sum = hn::Add(sum, access.load(&some(first + at, next)));
            }
            access.store(sum, sums + first + at);
        });
    }
}

void box_muller_range(float* first, float* second, std::size_t count) {
    for_each_vector(count, [&](std::size_t at, auto access) HWY_ATTR {
        const Vector positive = hn::Sub(splat(1), access.load(first + at));
        const Vector radius = hn::Sqrt(hn::Abs(hn::Mul(splat(2), hn::Log(floats, positive))));
        Vector sine;
        Vector cosine;
        hn::SinCos(floats, hn::Mul(access.load(second + at), splat(2 * std::numbers::pi_v<float>)),
                   sine, cosine);
        access.store(hn::Mul(radius, cosine), first + at);
        access.store(hn::Mul(radius, sine), second + at);
    });
}

template <class T>
HWY_INLINE void scale_range(const T* in, const float* offset, const float* factor,
                            std::span<float> out) {
    for_each_vector(out.size(), [&](std::size_t at, auto access) HWY_ATTR {
        Vector raw;
        if constexpr (std::is_same_v<T, float>) {
            raw = access.load(in + at);
        } else {
            const auto bytes = access.load(hn::Rebind<T, Floats>(), in + at);
            raw = hn::ConvertTo(floats, hn::PromoteTo(hn::RebindToSigned<Floats>(), bytes));
        }
        access.store(hn::Mul(hn::Sub(raw, access.load(offset + at)), access.load(factor + at)),
                     out.data() + at);
    });
}

void scale_bytes(const std::uint8_t* in, const float* offset, const float* factor,
                 std::span<float> out) {
    scale_range(in, offset, factor, out);
}

void scale_floats(const float* in, const float* offset, const float* factor, std::span<float> out) {
    scale_range(in, offset, factor, out);
}

}  // namespace
}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace altgrad {
namespace {

HWY_EXPORT(activate_range);
HWY_EXPORT(derivative_rows);
HWY_EXPORT(exp_range);
HWY_EXPORT(softplus_excess_range);
HWY_EXPORT(multiply_range);
HWY_EXPORT(sum_row_range);
HWY_EXPORT(box_muller_range);
HWY_EXPORT(scale_bytes);
HWY_EXPORT(scale_floats);

// Calls body(first, count) over a view's elements, on as many threads as are worth it.
template <class Body>
void in_ranges(ConstView view, const Body& body) {
    parallel_for(view.size(), grain_for(1),
                 [&](std::size_t begin, std::size_t end) { body(begin, end - begin); });
}

// Calls body(first, end) over the rows, divided as a product divides them: each thread then finds
// its rows in its own cache.
template <class Body>
void for_row_ranges(ConstView view, const Body& body) {
    parallel_for(ceil_div(view.rows, panel_rows), grain_for(2 * panel_rows * view.cols),
                 [&](std::size_t begin, std::size_t end) {
                     body(begin * panel_rows, std::min(end * panel_rows, view.rows));
                 });
}

float inverse(Activation f, float output) {
    switch (f) {
        case Activation::tanh:
            return std::atanh(std::clamp(output, -1.0F, 1.0F));
        case Activation::sigmoid:
            return 2 * inverse(Activation::tanh, (2 * output) - 1);
        case Activation::leaky_relu:
            return output < 0 ? output / leaky_slope : output;
        default:
            return output;
    }
}

}  // namespace

void activate(Activation f, ConstView in, View out) {
    in_ranges(in, [&](std::size_t first, std::size_t count) {
        HWY_DYNAMIC_DISPATCH(activate_range)(f, in.data + first, out.data + first, count);
    });
}

void scale_by_derivative(Activation f, ConstView output, View error) {
    for_row_ranges(output, [&](std::size_t first, std::size_t end) {
        HWY_DYNAMIC_DISPATCH(derivative_rows)(f, output, error, first, end);
    });
}

void invert(Activation f, ConstView in, View out) {
    std::ranges::transform(in, out.data, [f](float output) {
        return std::clamp(inverse(f, output), -100.0F, 100.0F);
    });
}

// Columns are short, so the exponentials are taken in one run over all of them.
double softmax(ConstView in, View out) {
    double log_partitions = 0;
    for (std::size_t col = 0; col < in.cols; ++col) {
        const float highest = std::ranges::max(in.column(col));
        std::ranges::transform(in.column(col), &out(0, col), [=](float z) { return z - highest; });
        log_partitions += highest;
    }
    HWY_DYNAMIC_DISPATCH(exp_range)(out.data, out.size());
    for (std::size_t col = 0; col < in.cols; ++col) {
        float sum = 0;
        for (const float value : out.column(col)) {
            sum += value;
        }
        const float scale = 1 / sum;
        for (float& value : out.column(col)) {
            value *= scale;
        }
        log_partitions += std::log(sum);
    }
    return log_partitions;
}

double sum_softplus_excess(ConstView in) {
    return HWY_DYNAMIC_DISPATCH(softplus_excess_range)(in.data, in.size());
}

void multiply_elements(ConstView a, ConstView b, View out) {
    in_ranges(a, [&](std::size_t first, std::size_t count) {
        HWY_DYNAMIC_DISPATCH(multiply_range)(a.data + first, b.data + first, out.data + first,
                                             count);
    });
}

void sum_rows(ConstView in, std::span<float> sums) {
    for_row_ranges(in, [&](std::size_t begin, std::size_t end) {
        HWY_DYNAMIC_DISPATCH(sum_row_range)(in, begin, end, sums.data());
    });
}

void box_muller(std::span<float> first, std::span<float> second) {
    HWY_DYNAMIC_DISPATCH(box_muller_range)(first.data(), second.data(), first.size());
}

void scale_sample(const std::uint8_t* in, const float* offset, const float* factor,
                  std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(scale_bytes)(in, offset, factor, out);
}

void scale_sample(const float* in, const float* offset, const float* factor, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(scale_floats)(in, offset, factor, out);
}

}  // namespace altgrad
#endif
