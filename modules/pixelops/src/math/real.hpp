// Functions of floats and doubles, or registers of them. They use only correctly rounded
// operations, in one order, so they give the same bits on every back end, which libraries' do not.
#pragma once

#include <cmath>
#include <cstring>

#include "math/depth.hpp"

namespace cv::pixelops::detail {

template <class Real>
constexpr bool kIsDouble = std::is_same_v<typename Lanes<Real>::Element, double>;

constexpr double kTwoPi = 6.283185307179586;
constexpr double kLn2 = 0.6931471805599453;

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

//! a b + c, with one rounding in floats and two in doubles.
template <class Real>
PIXELOPS_INLINE Real mulAdd(const Real& a, const Real& b, const Real& c) {
    if constexpr (kIsDouble<Real>) {
        return a * b + c;
    } else if constexpr (std::is_same_v<Real, float>) {
        return fmaf(a, b, c);
    } else {
        return Lanes<Real>::fused(a, b, c);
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

//! atan(t) in turns, for t from 0 to 1: minimax fits, within 6e-9 and 4e-12.
template <class Real>
PIXELOPS_INLINE Real arctangentTurns(const Real& t) {
    if constexpr (kIsDouble<Real>) {
        return t * polynomial(t * t, 0.1591549430012, -0.05305163768224, 0.03183066002559,
                              -0.02273138651968, 0.01764021031318, -0.01423023145679,
                              0.01136855500983, -0.00835794893303, 0.00512996953295,
                              -0.002342952296314, 0.0006833542004398, -9.353519867274e-05);
    } else {
        return t * polynomial(t * t, 0.1591548373, -0.05304612094, 0.03174594493, -0.02213626999,
                              0.01534602985, -0.008898717835, 0.003479594023, -0.0006453033427);
    }
}

//! The angle of (x, y) in turns, from -1/2 to 1/2; 0 at the origin.
template <class Real>
PIXELOPS_INLINE Real turnsOf(const Real& x, const Real& y) {
    const Real zero = splat<Real>(0);
    const Real across = v_abs(x);
    const Real up = v_abs(y);
    const Real longer = v_max(v_max(across, up), splat<Real>(1e-37));
    const Real octant = arctangentTurns(ordinaryQuotient(v_min(across, up), longer));
    const Real quadrant = v_select(up > across, splat<Real>(0.25) - octant, octant);
    const Real half = v_select(x < zero, splat<Real>(0.5) - quadrant, quadrant);
    return v_select(y < zero, zero - half, half);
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
    const Real rootOfTwo = splat<Real>(1.4142135623730951);
    const Real s = ordinaryQuotient(x - rootOfTwo, x + rootOfTwo);
    const Real series = polynomial(s * s, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11);
    return mulAdd(s * splat<Real>(2 / kLn2), series, exponent);
}

//! 2^x, for a scalar x from -126 to 126; in doubles, within 3e-10 of itself.
template <class Real>
PIXELOPS_INLINE Real binaryPower(Real x) {
    const Real whole = nearestWhole(x);
    const Real series = polynomial((x - whole) * splat<Real>(kLn2), 1, 1, 1. / 2, 1. / 6, 1. / 24,
                                   1. / 120, 1. / 720, 1. / 5040, 1. / 40320);
    const int bits = (static_cast<int>(whole) + 127) << 23;
    float power = 0;
    memcpy(&power, &bits, sizeof power);
    return series * power;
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
