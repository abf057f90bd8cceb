// Cosine and sine in integers: the same bits on every back end, and no table to keep on the GPU.
#pragma once

#include <cmath>

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

constexpr int kUnitBits = 30;

//! A unit vector with kUnitBits fractional bits.
struct Direction {
    int x;
    int y;
};

PIXELOPS_INLINE uint32_t productHigh(uint32_t a, uint32_t b) {
    return static_cast<uint32_t>((uint64_t{a} * b + 0x80000000U) >> 32);
}

//! The sum over n of (-1)^n (pi/4)^(Power + 2n) square^n / (Power + 2n)!, up to the 11th power, by
//! Horner's rule. `square` has 32 fractional bits, and so has the result.
template <int Power>
PIXELOPS_INLINE uint32_t taylorTail(uint32_t square) {
    constexpr uint32_t coefficient = [] {
        double term = 4294967296.0;
        for (int n = 1; n <= Power; ++n) term *= 0.78539816339744831 / n;
        return static_cast<uint32_t>(term + 0.5);  // NOLINT(bugprone-incorrect-roundings): positive
    }();
    if constexpr (Power >= 10) {
        return coefficient;
    } else {
        return coefficient - productHigh(square, taylorTail<Power + 2>(square));
    }
}

//! An angle in 2^-64 turns.
inline uint64_t fixedTurn(double turns) {
    const auto magnitude = static_cast<uint64_t>(std::abs(turns - std::trunc(turns)) * 0x1p64);
    return turns < 0 ? -magnitude : magnitude;
}

//! The direction at an angle of `turn` / 2^64 full turns, within 2^-29. The axes are exact.
PIXELOPS_INLINE Direction directionAt(uint64_t turn) {
    const auto octant = static_cast<uint32_t>(turn >> 61);
    const auto along = static_cast<uint32_t>(turn >> 29);
    const uint32_t fromAxis = (octant & 1) != 0 ? ~along : along;
    const uint32_t square = productHigh(fromAxis, fromAxis);
    const auto sine = static_cast<int>((productHigh(fromAxis, taylorTail<1>(square)) + 2) >> 2);
    const auto cosine =
        (1 << kUnitBits) - static_cast<int>((productHigh(square, taylorTail<2>(square)) + 2) >> 2);

    const bool steep = ((octant + 1) & 2) != 0;
    const int x = steep ? sine : cosine;
    const int y = steep ? cosine : sine;
    return {((octant + 2) & 4) != 0 ? -x : x, (octant & 4) != 0 ? -y : y};
}

}  // namespace cv::pixelops::detail
