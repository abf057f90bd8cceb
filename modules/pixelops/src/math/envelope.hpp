// The FIR envelope of integers, which is exact.
#pragma once

#include "math/compress.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxHalfTaps = 512;

struct EnvelopePlan {
    enum { kSrc, kDst };

    LevelTree curve;  //!< Used if `compress`.
    int16_t halfTaps[kMaxHalfTaps];
    int halfLength;
    int divisor;
    int step;
    int sumBits;  //!< No sum, nor any part of one, reaches 2^sumBits in magnitude.
    Depth depth;
    bool compress;

    //! Tap `k` of the whole filter, whose window for sample j starts at j - halfLength.
    PIXELOPS_INLINE int tap(int k) const {
        return halfTaps[k < halfLength ? halfLength - 1 - k : k - halfLength];
    }

    PIXELOPS_INLINE bool isFiltered(int j, int cols) const {
        return j >= halfLength && j <= cols - halfLength;
    }

    //! A double holds any sum under 2^53, and a larger one saturates over a small divisor.
    PIXELOPS_INLINE bool dividesInDoubles() const {
        return sumBits <= 53 || (divisor < 1 << 21 && divisor > -(1 << 21));
    }
};

//! -|sample|. Unlike |sample| it always fits the sample's type, so sums are kept negated.
PIXELOPS_INLINE int negatedMagnitude(int sample) {
    return static_cast<int>(sample > 0 ? -static_cast<uint32_t>(sample) : sample);
}

PIXELOPS_INLINE int saturatedInt(int64_t value) {
    return static_cast<int>(clamped<int64_t>(value, INT_MIN, INT_MAX));
}

PIXELOPS_INLINE int unfilteredEnvelope(int sample) {
    return saturatedInt(-int64_t{negatedMagnitude(sample)});
}

//! A 32-bit sum is under 2^31 in magnitude, so it can be negated.
template <class Sum>
PIXELOPS_INLINE int filteredEnvelope(Sum negatedSum, int divisor) {
    return saturatedInt(-negatedSum / divisor);
}

}  // namespace cv::pixelops::detail
