// Where each pixel of a panorama lies in the source.
#pragma once

#include "math/sampler.hpp"
#include "math/trig.hpp"

namespace cv::pixelops::detail {

//! Lengths have kUnitBits fractional bits.
struct PanoramaPlan {
    enum { kSrc, kDst };

    //! The centre, plus the half step that makes truncating a position round it.
    int64_t centerX;
    int64_t centerY;
    int topRadius;           //!< The whole pixels in the radius of output row 0.
    int radiusFraction;      //!< The rest, which all rows share.
    uint64_t turnPerColumn;  //!< In 2^-64 turns.
    int channels;
    bool linear;
};

//! The bits that a length has beyond those of a sample position.
constexpr int kFineBits = kUnitBits - kSubpixelBits;

//! One coordinate of a column of the panorama, as it moves inwards from row to row.
struct RayAxis {
    int64_t start;
    int step;

    PIXELOPS_INLINE int64_t exactAt(int row) const { return start + int64_t{step} * row; }
    PIXELOPS_INLINE int at(int row) const { return static_cast<int>(exactAt(row) >> kFineBits); }
};

struct Ray {
    RayAxis x;
    RayAxis y;
};

PIXELOPS_INLINE RayAxis rayAxis(const PanoramaPlan& plan, int64_t center, int direction) {
    const int64_t fraction = int64_t{direction} * plan.radiusFraction >> kUnitBits;
    return {center + int64_t{direction} * plan.topRadius + fraction, -direction};
}

PIXELOPS_INLINE Ray rayOf(const PanoramaPlan& plan, int column) {
    const Direction direction = directionAt(plan.turnPerColumn * static_cast<uint32_t>(column));
    return {rayAxis(plan, plan.centerX, direction.x), rayAxis(plan, plan.centerY, direction.y)};
}

}  // namespace cv::pixelops::detail
