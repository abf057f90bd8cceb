// Colour to YUV, in fixed point.
#pragma once

#include "math/view.hpp"

namespace cv::pixelops::detail {

constexpr int kColorBits = 15;

//! One row of a colour matrix: a component as a weighted sum of a pixel's channels.
struct Component {
    int16_t weights[3];
    int bias;  //!< The component's offset, and a half for rounding.

    //! The weights of two channels, in the halves of a word, as dot-product instructions take them.
    PIXELOPS_INLINE int pair(int low, int high) const {
        const uint32_t highWeight = high < 3 ? static_cast<uint16_t>(weights[high]) : 0;
        return static_cast<int>(static_cast<uint16_t>(weights[low]) | highWeight << 16);
    }
};

//! A component's level before saturation. `sum` adds up bias and weighted channels over
//! 2^Log2Pixels pixels.
template <int Log2Pixels, class Int>
PIXELOPS_INLINE Int componentLevel(const Int& sum) {
    return sum >> (kColorBits + Log2Pixels);
}

//! The level of one pixel, or with Log2Pixels = 1 of the mean of two.
template <int Log2Pixels>
PIXELOPS_INLINE uint8_t levelOfPixels(const Component& component, const uint8_t* pixel,
                                      const uint8_t* other) {
    int sum = component.bias << Log2Pixels;
    for (int c = 0; c < 3; ++c) {
        sum += component.weights[c] * (Log2Pixels == 0 ? pixel[c] : pixel[c] + other[c]);
    }
    return static_cast<uint8_t>(clamped(componentLevel<Log2Pixels>(sum), 0, 255));
}

enum class Chroma { Full, TopLeft, Averaged };

struct YuvPlan {
    //! With Chroma::Full, kLuma is the whole packed output. Otherwise each chroma plane is two
    //! views, its even and its odd rows, since OpenCV lays two of them side by side in a Mat's row.
    enum { kSrc, kLuma, kChroma };

    Component components[3];  //!< In the order in which they are stored.
    int channels;
    Chroma chroma;
};

//! Row `y` of the plane whose even and odd rows are `halves`.
PIXELOPS_INLINE uint8_t* chromaRow(const View* halves, int y) {
    return y % 2 == 0 ? halves[0].row(y / 2) : halves[1].row(y / 2);
}

}  // namespace cv::pixelops::detail
