// What the vectorized code shares. Highway includes it once for each instruction set.
#if defined(ALTGRAD_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ALTGRAD_VECTORS_INL
#undef ALTGRAD_VECTORS_INL
#else
#define ALTGRAD_VECTORS_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/elementwise.hpp"
#include "compute/panels.hpp"

HWY_BEFORE_NAMESPACE();
namespace altgrad::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, panel_rows>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats floats;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);

HWY_INLINE Vector splat(float value) {
    return hn::Set(floats, value);
}

// Loads and stores of a whole vector, and of the first `count` lanes at the end of an array.
struct Whole {
    template <class Tag, class T>
    HWY_INLINE auto load(Tag tag, const T* from) const {
        return hn::LoadU(tag, from);
    }
    HWY_INLINE Vector load(const float* from) const { return load(floats, from); }
    HWY_INLINE void store(Vector value, float* to) const { hn::StoreU(value, floats, to); }
    HWY_INLINE Vector keep(Vector value) const { return value; }
};

struct Part {
    template <class Tag, class T>
    HWY_INLINE auto load(Tag tag, const T* from) const {
        return hn::LoadN(tag, from, count);
    }
    HWY_INLINE Vector load(const float* from) const { return load(floats, from); }
    HWY_INLINE void store(Vector value, float* to) const { hn::StoreN(value, floats, to, count); }
    HWY_INLINE Vector keep(Vector value) const {
        return hn::IfThenElseZero(hn::FirstN(floats, count), value);
    }

    std::size_t count;
};

// Calls body(index, access) for each vector of an array, with a Whole or a Part.
template <class Body>
HWY_INLINE void for_each_vector(std::size_t count, const Body& body) {
    std::size_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        body(index, Whole{});
    }
    if (index < count) {
        body(index, Part{count - index});
    }
}

// Highway's Exp is only defined on a range; beyond it the result would be 0 or infinite anyway.
// NaN stays NaN, here and below, so that a run that diverges is noticed.
HWY_INLINE Vector bounded_exp(Vector x) {
    const Vector limit = splat(87);
    return hn::IfThenElse(hn::IsNaN(x), x, hn::Exp(floats, hn::Clamp(x, hn::Neg(limit), limit)));
}

// z P(z^2) / Q(z^2), a minimax fit on [0, 9] that is within 3e-7 of tanh in f32, at a quarter of
// the cost of Highway's. Beyond 9 it is exactly 1, so that a saturated unit's slope is exactly 0.
HWY_INLINE Vector rational_tanh(Vector z) {
    const Vector one = splat(1);
    const Vector square = hn::Mul(z, z);
    const auto polynomial = [&](float c1, float c2, float c3, float c4) HWY_ATTR {
        const Vector high = hn::MulAdd(hn::MulAdd(splat(c4), square, splat(c3)), square, splat(c2));
        return hn::MulAdd(hn::MulAdd(high, square, splat(c1)), square, one);
    };
    const Vector p =
        hn::Mul(z, polynomial(0.1338398F, 0.0034989961F, 2.0661264e-5F, 1.3419825e-8F));
    const Vector q = polynomial(0.467173F, 0.025890207F, 0.00032910384F, 7.8047304e-7F);
    const auto is_saturated = hn::Or(hn::Gt(square, splat(81)), hn::Gt(hn::Abs(p), q));
    return hn::IfThenElse(is_saturated, hn::CopySignToAbs(one, z), hn::Div(p, q));
}

HWY_INLINE Vector apply(Activation f, Vector z) {
    const Vector one = splat(1);
    switch (f) {
        case Activation::tanh:
            return rational_tanh(z);
        case Activation::sigmoid:
            return hn::Div(one, hn::Add(one, bounded_exp(hn::Neg(z))));
        case Activation::relu:
            return hn::IfThenZeroElse(hn::Le(z, hn::Zero(floats)), z);
        case Activation::leaky_relu:
            return hn::IfNegativeThenElse(z, hn::Mul(z, splat(leaky_slope)), z);
        case Activation::identity:
            break;
    }
    return z;
}

}  // namespace altgrad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
