// The FIR envelope, and compression to 8 bits.
#pragma once

#include <climits>

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

enum class Sample { UInt16, Int16, Int32 };

constexpr int kLevelBits = 8;

//! A compression curve's 255 limits as a search tree. Node 1 is the root, and an amplitude goes on
//! from node n to 2n + 1 if it exceeds the limit there, and otherwise to 2n. Each depth is thus a
//! small table of its own, and the leaf that is reached is 256 plus the level.
struct alignas(8) LevelTree {
    int limits[1 << kLevelBits];
};

PIXELOPS_INLINE int levelOf(const int* limits, int amplitude) {
    int node = 1;
    for (int depth = 0; depth < kLevelBits; ++depth) {
        node = 2 * node + (amplitude > limits[node] ? 1 : 0);
    }
    return node - (1 << kLevelBits);
}

struct CompressPlan {
    enum { kSrc, kDst };

    LevelTree curve;
    Sample sample;
};

constexpr int kMaxHalfTaps = 512;

struct EnvelopePlan {
    enum { kSrc, kDst };

    LevelTree curve;  //!< Used if `compress`.
    int16_t halfTaps[kMaxHalfTaps];
    int halfLength;
    int divisor;
    int step;
    int sumBits;  //!< No sum, nor any part of one, reaches 2^sumBits in magnitude.
    Sample sample;
    bool compress;

    //! Tap `k` of the whole filter, whose window for sample j starts at j - halfLength.
    PIXELOPS_INLINE int tap(int k) const {
        return halfTaps[k < halfLength ? halfLength - 1 - k : k - halfLength];
    }

    PIXELOPS_INLINE bool isFiltered(int j, int cols) const {
        return j >= halfLength && j <= cols - halfLength;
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
