// Functions of floats and doubles, or registers of them. They use only correctly rounded
// operations, in one order, so they give the same bits on every back end, which libraries' do not.
#pragma once

#include <cmath>
#include <concepts>
#include <cstring>
#include <numbers>

#include "math/depth.hpp"

namespace cv::pixelops::detail {

template <class Real>
constexpr bool kIsDouble = std::is_same_v<typename Lanes<Real>::Element, double>;

constexpr double kTwoPi = 6.283185307179586;

PIXELOPS_INLINE float v_abs(float value) {
    return fabsf(value);
}
PIXELOPS_INLINE double v_abs(double value) {
    return fabs(value);
}
PIXELOPS_INLINE float v_sqrt(float value) {
    return sqrtf(value);
}
PIXELOPS_INLINE double v_sqrt(double value) {
    return sqrt(value);
}

//! The nearest integer, or the even one of two. `value` must be within the range of an int.
PIXELOPS_INLINE int v_round(float value) {
#ifdef __CUDA_ARCH__
    return __float2int_rn(value);
#else
    return static_cast<int>(lrintf(value));
#endif
}

PIXELOPS_INLINE int v_round(double value) {
    return static_cast<int>(rint(value));
}
PIXELOPS_INLINE int v_floor(float value) {
    return static_cast<int>(floorf(value));
}
PIXELOPS_INLINE int v_floor(double value) {
    return static_cast<int>(floor(value));
}

//! `value`, negated where the sign bit of `other` is set.
template <std::floating_point Real>
PIXELOPS_INLINE Real timesSignOf(Real value, Real other) {
    using Bits = std::conditional_t<kIsDouble<Real>, uint64_t, uint32_t>;
    Bits own = 0;
    Bits sign = 0;
    memcpy(&own, &value, sizeof own);
    memcpy(&sign, &other, sizeof sign);
    own ^= sign & ~(~Bits{0} >> 1);
    memcpy(&value, &own, sizeof own);
    return value;
}

//! a b + c, with one rounding.
template <class Real>
PIXELOPS_INLINE Real fused(const Real& a, const Real& b, const Real& c) {
    if constexpr (std::is_same_v<Real, float>) {
        return fmaf(a, b, c);
    } else if constexpr (std::is_same_v<Real, double>) {
        return fma(a, b, c);
    } else {
        return Lanes<Real>::fused(a, b, c);
    }
}

//! a b + c, with one rounding in floats and two in doubles, which not every CPU can fuse.
template <class Real>
PIXELOPS_INLINE Real mulAdd(const Real& a, const Real& b, const Real& c) {
    if constexpr (kIsDouble<Real>) {
        return a * b + c;
    } else {
        return fused(a, b, c);
    }
}

//! a / b, for values far from the ends of the range, where a GPU need not test for them.
template <class Real>
PIXELOPS_INLINE Real ordinaryQuotient(const Real& a, const Real& b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) {
        float inverse = 0;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
        inverse = fmaf(fmaf(-b, inverse, 1), inverse, inverse);
        return fmaf(fmaf(-b, a * inverse, a), inverse, a * inverse);
    }
#endif
    return a / b;
}

//! gain value + offset.
template <class Real, class Number>
PIXELOPS_INLINE Real scaled(const Real& value, Number gain, Number offset) {
    return mulAdd(value, splat<Real>(gain), splat<Real>(offset));
}

//! NaN becomes `low`.
template <class Real, class Number>
PIXELOPS_INLINE Real limited(const Real& value, Number low, Number high) {
    const Real raised = v_select(value > splat<Real>(low), value, splat<Real>(low));
    return v_min(raised, splat<Real>(high));
}

//! The nearest whole number, for floats under 2^22 and doubles under 2^51. NaN stays NaN.
template <class Real>
PIXELOPS_INLINE Real nearestWhole(const Real& value) {
    const Real shift = splat<Real>(kIsDouble<Real> ? 0x1.8p52 : 0x1.8p23);
    return (value + shift) - shift;
}

//! The coefficients start with the constant one.
template <class Real, class Number, class... Rest>
PIXELOPS_INLINE Real polynomial(const Real& x, Number first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return splat<Real>(first);
    } else {
        return mulAdd(polynomial(x, rest...), x, splat<Real>(first));
    }
}

//! atan(t) / t in turns, from t squared, up to 1. These minimax fits are exactly 1/8 at 1, and give
//! the arctangent within 2e-8 in floats and 4e-12 in doubles.
template <class Real>
PIXELOPS_INLINE Real arctangentSlope(const Real& square) {
    if constexpr (kIsDouble<Real>) {
        return polynomial(square, 0.15915494299801644, -0.05305163736953, 0.0318306510875,
                          -0.02273126961269, 0.01763936687182, -0.01422653654339, 0.01135821474998,
                          -0.00833906768548, 0.005107581393196, -0.002326342946247,
                          0.0006763526148222, -9.225555799765e-05);
    } else {
        return polynomial(square, 0.159154847, -0.0530458987, 0.0317430086, -0.0221206211,
                          0.0153037198, -0.00883806869, 0.003435686, -0.000632676412);
    }
}

//! The angle of (x, y) in turns, from -1/2 to 1/2; exact on the axes, and 0 at the origin. It is
//! measured from the quadrant's diagonal, which needs no comparison.
template <class Real>
PIXELOPS_INLINE Real turnsOf(const Real& x, const Real& y) {
    const Real across = v_abs(x) + splat<Real>(0x1p-100);
    const Real up = v_abs(y);
    const Real t = ordinaryQuotient(across - up, across + up);
    const Real fromUpright = mulAdd(t, arctangentSlope(t * t), splat<Real>(0.125));
    return timesSignOf(splat<Real>(0.25) - timesSignOf(fromUpright, x), y);
}

//! log2(x), for x from 1 to 2^32.
template <class Real>
PIXELOPS_INLINE Real binaryLog(Real x) {
    Real exponent = splat<Real>(0.5);
    for (int bits = 16; bits > 0; bits /= 2) {
        const auto isAbove = x >= splat<Real>(1 << bits);
        x = v_select(isAbove, x * splat<Real>(1.0 / (1 << bits)), x);
        exponent = v_select(isAbove, exponent + splat<Real>(bits), exponent);
    }
    const Real rootOfTwo = splat<Real>(std::numbers::sqrt2);
    const Real s = ordinaryQuotient(x - rootOfTwo, x + rootOfTwo);
    const Real series = polynomial(s * s, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11);
    return mulAdd(s * splat<Real>(2 / std::numbers::ln2), series, exponent);
}

//! 2^whole, for a whole number from -126 to 126.
template <std::floating_point Real>
PIXELOPS_INLINE Real wholePower(Real whole) {
    const int bits = (static_cast<int>(whole) + 127) << 23;
    float power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

//! 2^x, for x from -126 to 126; in doubles, within 3e-10 of itself.
template <class Real>
PIXELOPS_INLINE Real binaryPower(Real x) {
    const Real whole = nearestWhole(x);
    const Real series = polynomial((x - whole) * splat<Real>(std::numbers::ln2), 1, 1, 1. / 2,
                                   1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320);
    return series * wholePower(whole);
}

//! `value` as a T: rounded and saturated, if that is an integer type of at most 16 bits.
template <class T, class Real>
PIXELOPS_INLINE T roundedTo(Real value) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(clamped(v_round(value), kLowest<T>, kHighest<T>));
    } else {
        return value;
    }
}

}  // namespace cv::pixelops::detail
