// Compression to 8 bits.
#pragma once

#include <cfloat>

#include "math/depth.hpp"

namespace cv::pixelops::detail {

constexpr int kLevelBits = 8;

//! A compression curve's 255 limits as a search tree. Node 1 is the root, and an amplitude goes on
//! from node n to 2n + 1 if it exceeds the limit there, and otherwise to 2n. Each depth is thus a
//! small table of its own, and the leaf that is reached is 256 plus the level. Positive floats are
//! ordered as their bits are, so they go through the same search.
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

//! Finds the largest finite amplitude in each of kPeakCount parts of a frame, as a row of floats.
//! The next stage combines them, which spares atomics and the clearing that they need.
struct PeakPlan {
    enum { kSrc, kPeaks };
    static constexpr int kPeakCount = 256;

    Depth depth;
};

template <class Real>
PIXELOPS_INLINE Real higherPeak(const Real& peak, const Real& amplitude) {
    return v_select((amplitude > peak) & (amplitude <= splat<Real>(FLT_MAX)), amplitude, peak);
}

//! What takes a frame's peak to 1. A silent frame's is finite, so that it leaves zeros.
PIXELOPS_INLINE float scaleFor(float peak) {
    return 1 / v_max(peak, FLT_MIN);
}

struct CompressPlan {
    enum { kSrc, kDst, kPeaks };

    LevelTree curve;
    Depth depth;
    bool isRelative;  //!< Whether there are peaks. If so, or for floats, the limits are floats'
                      //!< bits.
};

}  // namespace cv::pixelops::detail
