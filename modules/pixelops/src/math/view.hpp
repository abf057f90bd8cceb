// What the module's own kernels need beside View and Rows.
#pragma once

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

//! One of `count` even parts of `rows` rows.
PIXELOPS_INLINE Rows partOf(int rows, int index, int count) {
    return {static_cast<int>(int64_t{rows} * index / count),
            static_cast<int>(int64_t{rows} * (index + 1) / count)};
}

//! Enough for a whole sequence of fringe captures.
constexpr int kMaxViews = 112;

}  // namespace cv::pixelops::detail
