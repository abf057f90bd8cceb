// The neighbourhood mean.
#pragma once

#include "math/border.hpp"

namespace cv::pixelops::detail {

//! One direction of a box window. The source view takes in the part of its parent that windows
//! reach, so kernels meet a border only at the view's own edges.
struct BoxAxis {
    int window;  //!< Pixels in the window.
    int first;   //!< The source index at which the window of output 0 starts; may be negative.
    int size;    //!< Pixels in the source.
    Border border;

    //! The source index of pixel `tap` in the window of `output`, or kNoPixel.
    PIXELOPS_INLINE int source(int output, int tap) const {
        return borderIndex(first + output + tap, size, border);
    }

    //! How many of the pixels in the window of `output` count towards the mean.
    PIXELOPS_INLINE int counted(int output) const {
        if (border != Border::Exclude) return window;
        return v_min(first + output + window, size) - v_max(first + output, 0);
    }
};

struct BoxPlan {
    enum { kSrc, kDst };

    BoxAxis x;
    BoxAxis y;
    int channels;
};

//! Divides a sum of at most nine bytes by their number, rounding half up: the mean is bits 16 to 23
//! of (sum + half) * reciprocal. The reciprocal's excess adds under 0.04, which crosses no integer.
struct SmallMean {
    uint32_t half;
    uint32_t reciprocal;

    static PIXELOPS_INLINE constexpr SmallMean of(uint32_t count) {
        return {count / 2, ceilDiv(65536U, count)};
    }

    PIXELOPS_INLINE uint32_t scaled(uint32_t sum) const { return (sum + half) * reciprocal; }
};

}  // namespace cv::pixelops::detail
