// Registers of floats or doubles for long formulas. OpenCV's comparisons give registers, which on
// AVX-512 makes a selection four instructions. These give the compiler's own masks, and it takes
// two.
#pragma once

#include "cpu/convert.hpp"
#include "math/pack.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

template <class Number>
struct Floats {
    using V = Register<Number>;
    using Mask = decltype(V::val < V::val);

    V lanes;

    friend PIXELOPS_INLINE Floats operator+(const Floats& a, const Floats& b) {
        return {a.lanes + b.lanes};
    }
    friend PIXELOPS_INLINE Floats operator-(const Floats& a, const Floats& b) {
        return {a.lanes - b.lanes};
    }
    friend PIXELOPS_INLINE Floats operator*(const Floats& a, const Floats& b) {
        return {a.lanes * b.lanes};
    }
    friend PIXELOPS_INLINE Floats operator/(const Floats& a, const Floats& b) {
        return {a.lanes / b.lanes};
    }
    friend PIXELOPS_INLINE Floats v_min(const Floats& a, const Floats& b) {
        return {cv::v_min(a.lanes, b.lanes)};
    }
    friend PIXELOPS_INLINE Floats v_max(const Floats& a, const Floats& b) {
        return {cv::v_max(a.lanes, b.lanes)};
    }
    friend PIXELOPS_INLINE Floats v_abs(const Floats& a) { return {cv::v_abs(a.lanes)}; }
    friend PIXELOPS_INLINE Floats v_sqrt(const Floats& a) { return {cv::v_sqrt(a.lanes)}; }
    friend PIXELOPS_INLINE Floats timesSignOf(const Floats& a, const Floats& b) {
        return {V(
            decltype(V::val)(Mask(a.lanes.val) ^ (Mask(b.lanes.val) & Mask(splat<V>(-0.0).val))))};
    }
    friend PIXELOPS_INLINE Mask operator<(const Floats& a, const Floats& b) {
        return a.lanes.val < b.lanes.val;
    }
    friend PIXELOPS_INLINE Mask operator>(const Floats& a, const Floats& b) { return b < a; }
    friend PIXELOPS_INLINE Mask operator<=(const Floats& a, const Floats& b) {
        return a.lanes.val <= b.lanes.val;
    }
    friend PIXELOPS_INLINE Mask operator>=(const Floats& a, const Floats& b) { return b <= a; }

    friend PIXELOPS_INLINE Floats v_select(const Mask& mask, const Floats& yes, const Floats& no) {
        return {V(mask ? yes.lanes.val : no.lanes.val)};
    }
};

PIXELOPS_INLINE Floats<float> wholePower(const Floats<float>& whole) {
    return {as<v_float32>((v_round(whole.lanes) + splat<v_int32>(127)) << 23)};
}

}  // namespace PIXELOPS_TIER

template <class Number>
struct Lanes<Floats<Number>> {
    using Element = Number;
    using Whole = Floats<Number>;
    static constexpr bool kFusesQuickly = !CV_SSE2 || CV_FMA3;

    static PIXELOPS_INLINE Whole all(Number value) { return {splat<Register<Number>>(value)}; }
    static PIXELOPS_INLINE Whole fused(const Whole& a, const Whole& b, const Whole& c) {
        return {fusedLanes(a.lanes, b.lanes, c.lanes)};
    }
};

}  // namespace cv::pixelops::detail
