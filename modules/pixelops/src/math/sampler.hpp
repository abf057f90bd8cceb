// Reading an 8-bit image between its pixels. A pixel travels as a word, first channel lowest.
#pragma once

#include "math/view.hpp"

namespace cv::pixelops::detail {

//! Sample positions count in 1/256 pixel.
constexpr int kSubpixelBits = 8;
constexpr int kSubpixels = 1 << kSubpixelBits;

//! Kernels read whole words around a position, so their fast paths keep this many pixels away from
//! the left and right edges.
constexpr int kSamplerMargin = 8;

//! The pixel at (x, y), or 0 outside the image.
template <int Channels>
PIXELOPS_INLINE uint32_t pixelOrZero(const View& image, int x, int y) {
    if (x < 0 || x >= image.cols || y < 0 || y >= image.rows) return 0;
    const uint8_t* const pixel = image.row(y) + ptrdiff_t{x} * Channels;
    uint32_t word = 0;
    for (int c = 0; c < Channels; ++c) word |= uint32_t{pixel[c]} << (8 * c);
    return word;
}

//! The definition of sampling, for any position. Linear sampling is exact until its one rounding,
//! so the kernels' faster forms for the interior give the same bits.
template <int Channels, bool Linear>
PIXELOPS_INLINE uint32_t sampleAnywhere(const View& image, int positionX, int positionY) {
    const int x = positionX >> kSubpixelBits;
    const int y = positionY >> kSubpixelBits;
    if constexpr (!Linear) return pixelOrZero<Channels>(image, x, y);

    const uint32_t right = positionX & (kSubpixels - 1);
    const uint32_t down = positionY & (kSubpixels - 1);
    uint32_t sums[Channels] = {};
    for (int tap = 0; tap < 4; ++tap) {
        const uint32_t pixel = pixelOrZero<Channels>(image, x + tap % 2, y + tap / 2);
        const uint32_t weight =
            (tap % 2 != 0 ? right : kSubpixels - right) * (tap / 2 != 0 ? down : kSubpixels - down);
        for (int c = 0; c < Channels; ++c) sums[c] += weight * (pixel >> (8 * c) & 0xff);
    }
    uint32_t word = 0;
    for (int c = 0; c < Channels; ++c) word |= (sums[c] + 0x8000) >> 16 << (8 * c);
    return word;
}

//! Whether a position is far enough inside for the fast paths; a mask, for a register of them.
template <class Int>
PIXELOPS_INLINE auto isInterior(const View& image, const Int& positionX, const Int& positionY) {
    return (positionX >= splat<Int>(kSamplerMargin * kSubpixels)) &
           (positionX < splat<Int>((image.cols - kSamplerMargin) * kSubpixels)) &
           (positionY >= splat<Int>(0)) & (positionY < splat<Int>((image.rows - 1) * kSubpixels));
}

}  // namespace cv::pixelops::detail
