// A few floats, or registers of them, that a formula treats as one. Their chains of operations are
// independent, and so overlap.
#pragma once

#include "math/real.hpp"

namespace cv::pixelops::detail {

template <class V, int Count>
struct Pack {
    V at[Count];

    //! Part i is make(i).
    template <class Make>
    static PIXELOPS_INLINE Pack of(const Make& make) {
        Pack pack;
        PIXELOPS_UNROLL
        for (int i = 0; i < Count; ++i) pack.at[i] = make(i);
        return pack;
    }
};

template <class V, int Count>
struct Lanes<Pack<V, Count>> {
    using Element = typename Lanes<V>::Element;
    using Whole = Pack<V, Count>;

    static PIXELOPS_INLINE Whole all(Element value) {
        return Whole::of([&](int /*i*/) PIXELOPS_INLINED { return splat<V>(value); });
    }

    static PIXELOPS_INLINE Whole fused(const Whole& a, const Whole& b, const Whole& c) {
        return Whole::of([&](int i) PIXELOPS_INLINED { return mulAdd(a.at[i], b.at[i], c.at[i]); });
    }
};

#define PIXELOPS_FOR_PARTS(name, expression)                                                     \
    template <class V, int Count>                                                                \
    PIXELOPS_INLINE auto name(const Pack<V, Count>& x, const Pack<V, Count>& y) {                \
        const auto part = [](const V& a, const V& b) PIXELOPS_INLINED { return expression; };    \
        using Result =                                                                           \
            std::conditional_t<std::is_same_v<V, bool>, bool, decltype(part(x.at[0], y.at[0]))>; \
        return Pack<Result, Count>::of([&](int i)                                                \
                                           PIXELOPS_INLINED { return part(x.at[i], y.at[i]); }); \
    }
PIXELOPS_FOR_PARTS(operator+, a + b)
PIXELOPS_FOR_PARTS(operator-, a - b)
PIXELOPS_FOR_PARTS(operator*, (a * b))
PIXELOPS_FOR_PARTS(operator/, a / b)
PIXELOPS_FOR_PARTS(operator&, (a & b))
PIXELOPS_FOR_PARTS(operator<, a < b)
PIXELOPS_FOR_PARTS(operator>, a > b)
PIXELOPS_FOR_PARTS(operator<=, a <= b)
PIXELOPS_FOR_PARTS(operator>=, a >= b)
PIXELOPS_FOR_PARTS(ordinaryQuotient, ordinaryQuotient(a, b))
PIXELOPS_FOR_PARTS(timesSignOf, timesSignOf(a, b))
PIXELOPS_FOR_PARTS(v_min, v_min(a, b))
PIXELOPS_FOR_PARTS(v_max, v_max(a, b))
#undef PIXELOPS_FOR_PARTS

template <class V, int Count>
PIXELOPS_INLINE Pack<V, Count> v_abs(const Pack<V, Count>& x) {
    return Pack<V, Count>::of([&](int i) PIXELOPS_INLINED { return v_abs(x.at[i]); });
}

template <class V, int Count>
PIXELOPS_INLINE Pack<V, Count> v_sqrt(const Pack<V, Count>& x) {
    return Pack<V, Count>::of([&](int i) PIXELOPS_INLINED { return v_sqrt(x.at[i]); });
}

template <class Mask, class V, int Count>
PIXELOPS_INLINE Pack<V, Count> v_select(const Pack<Mask, Count>& condition,
                                        const Pack<V, Count>& yes, const Pack<V, Count>& no) {
    return Pack<V, Count>::of(
        [&](int i) PIXELOPS_INLINED { return v_select(condition.at[i], yes.at[i], no.at[i]); });
}

}  // namespace cv::pixelops::detail
