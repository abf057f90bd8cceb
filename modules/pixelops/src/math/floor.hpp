// The floor: a plain pass that reads one buffer and writes another, to measure operations against.
#pragma once

namespace cv::pixelops::detail {

//! Both views are packed and aligned, and their rows are multiples of kRowUnit bytes.
struct FloorPlan {
    enum { kSrc, kDst };
    static constexpr int kRowUnit = 64;
};

}  // namespace cv::pixelops::detail
