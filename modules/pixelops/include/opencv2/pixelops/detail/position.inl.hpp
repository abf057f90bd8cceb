// Places between pixels, and what is sampled there.
#pragma once

#include "opencv2/pixelops/detail/border.inl.hpp"

namespace cv::pixelops::detail {

constexpr int kSubpixelBits = 8;
constexpr int kSubpixels = 1 << kSubpixelBits;

//! A user's coordinates beyond this, either way, are outliers.
constexpr int kMapReach = 1 << 22;

//! Positions count in 1/256 pixel. For nearest sampling they include half a pixel, so that dropping
//! the fraction rounds them.
struct Position {
    int x;
    int y;
};

PIXELOPS_INLINE int phaseOf(int coordinate) {
    return coordinate & (kSubpixels - 1);
}

//! Linear sampling of bytes is exact until its one rounding, which lets kernels use integer
//! dot products. `tap(column, row)` gives one channel of the four pixels.
template <class Tap>
PIXELOPS_INLINE uint8_t blendBytes(Position position, const Tap& tap) {
    const int right = phaseOf(position.x);
    const int down = phaseOf(position.y);
    const auto across = [&](int row) {
        return tap(0, row) * (kSubpixels - right) + tap(1, row) * right;
    };
    return static_cast<uint8_t>((across(0) * (kSubpixels - down) + across(1) * down + 0x8000) >>
                                16);
}

//! Nearest or linear sampling of CV_8U, 16U, 16S or 32F.
struct PlainSampling {
    View image;
    alignas(4) uint8_t fill[16];
    Position low;  //!< Positions beyond these two get the fill value.
    Position high;
    int depth;
    int channels;
    Border border;
    bool isLinear;
};

}  // namespace cv::pixelops::detail
