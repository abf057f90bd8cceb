// Between colour and YUV: in fixed point for 8 bits, and in floats for more.
#pragma once

#include "math/dispatch.hpp"
#include "math/real.hpp"
#include "math/view.hpp"

namespace cv::pixelops::detail {

enum class Layout { Packed444, Planar444, Packed422, Planar420, Semiplanar420 };

PIXELOPS_INLINE constexpr bool halvesRows(Layout layout) {
    return layout >= Layout::Planar420;
}
PIXELOPS_INLINE constexpr bool halvesColumns(Layout layout) {
    return layout >= Layout::Packed422;
}

struct YuvSides {
    //! A packed frame is all in kLuma. With Planar420 each chroma plane is two views, its even and
    //! its odd rows, since OpenCV lays two of them side by side in a Mat's row.
    enum { kColor, kLuma, kChroma };

    Layout layout;
    int channels;    //!< Of the colour picture.
    bool lumaFirst;  //!< In Packed422.

    PIXELOPS_INLINE int viewCount() const {
        return layout == Layout::Planar420       ? 6
               : layout == Layout::Planar444     ? 4
               : layout == Layout::Semiplanar420 ? 3
                                                 : 2;
    }
};

//! Calls `body` with the layout and the channels, as constants.
template <class Body>
inline void withSides(const YuvSides& sides, const Body& body) {
    withConstant<Layout::Packed444, Layout::Planar444, Layout::Packed422, Layout::Planar420,
                 Layout::Semiplanar420>(sides.layout, [&](auto layout) {
        withConstant<3, 4>(sides.channels, [&](auto channels) { body(layout, channels); });
    });
}

//! The row of the first or the second chroma plane that serves picture row `y`.
template <Layout Kind>
PIXELOPS_INLINE uint8_t* chromaRow(const View* views, int plane, int y) {
    const View* const planes = views + YuvSides::kChroma;
    if constexpr (Kind == Layout::Planar444) return planes[plane].row(y);
    if constexpr (Kind == Layout::Semiplanar420) return planes[0].row(y / 2);
    return y / 2 % 2 == 0 ? planes[2 * plane].row(y / 4) : planes[2 * plane + 1].row(y / 4);
}

//! Where the samples of the last column of an odd width lie, in a layout that halves columns.
template <Layout Kind>
struct LastColumn {
    uint8_t* luma;
    uint8_t* chroma[2];

    PIXELOPS_INLINE LastColumn(const YuvSides& sides, const View* views, int y) {
        const int x = views[YuvSides::kColor].cols - 1;
        luma = views[YuvSides::kLuma].row(y) +
               (Kind == Layout::Packed422 ? 2 * x + (sides.lumaFirst ? 0 : 1) : x);
        for (int i = 0; i < 2; ++i) {
            if constexpr (Kind == Layout::Packed422) {
                chroma[i] = luma + (sides.lumaFirst ? 1 : -1) + 2 * i;
            } else {
                chroma[i] =
                    chromaRow<Kind>(views, i, y) + (Kind == Layout::Planar420 ? x / 2 : x + i);
            }
        }
    }
};

//! Copies the luma out of a frame.
struct LumaPlan : YuvSides {};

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

struct EncodePlan : YuvSides {
    Component components[3];  //!< In the order in which they are stored.
    bool averages;            //!< Otherwise 4:2:0 chroma is that of a block's top-left pixel.
};

//! A lone last column or row is paired with itself, which leaves the mean as it should be.
template <Layout Kind>
PIXELOPS_INLINE void encodeLastColumn(const EncodePlan& plan, const View* views, int y, int below) {
    const View& color = views[YuvSides::kColor];
    const auto pixel = [&](int row) { return color.row(row) + (color.cols - 1) * plan.channels; };
    const LastColumn<Kind> upper(plan, views, y);
    *LastColumn<Kind>(plan, views, below).luma =
        levelOfPixels<0>(plan.components[0], pixel(below), nullptr);
    upper.luma[Kind == Layout::Packed422 ? 2 : 0] =
        levelOfPixels<0>(plan.components[0], pixel(y), nullptr);
    for (int i = 0; i < 2; ++i)
        *upper.chroma[i] = levelOfPixels<1>(plan.components[1 + i], pixel(y), pixel(below));
}

//! Decoding keeps to 16 bits. Samples stand in the high byte, chroma less 128; weights have 13
//! fractional bits; and so the high halves of their products have kLevelFraction.
constexpr int kDecodeBits = 13;
constexpr int kLevelFraction = kDecodeBits - 8;

PIXELOPS_INLINE int v_mul_hi(int a, int b) {
    return a * b >> 16;
}

struct DecodePlan : YuvSides {
    int black;
    int lumaGain;
    int bias;
    //! The picture's outer channels each take one chroma component, and its middle one takes both.
    int outer[2];
    int middle[2];
    bool swapsChroma;  //!< Whether channel 0 takes the component that is stored second.
};

//! What chroma adds to each channel.
template <class Int>
struct ChromaTerms {
    Int terms[3];

    PIXELOPS_INLINE ChromaTerms(const DecodePlan& plan, const Int& first, const Int& second) {
        const Int components[] = {plan.swapsChroma ? second : first,
                                  plan.swapsChroma ? first : second};
        terms[1] = splat<Int>(plan.bias);
        for (int i = 0; i < 2; ++i) {
            terms[2 * i] =
                splat<Int>(plan.bias) + v_mul_hi(components[i], splat<Int>(plan.outer[i]));
            terms[1] = terms[1] + v_mul_hi(components[i], splat<Int>(plan.middle[i]));
        }
    }

    //! Before saturation. `luma` is the product of the sample, raised to black, and its gain.
    PIXELOPS_INLINE Int level(int channel, const Int& luma) const {
        return (luma + terms[channel]) >> kLevelFraction;
    }
};

PIXELOPS_INLINE int centered(int chroma) {
    return (chroma - 128) * 256;
}
PIXELOPS_INLINE int lumaTerm(const DecodePlan& plan, int luma) {
    return v_max(luma, plan.black) * plan.lumaGain >> 8;
}

template <Layout Kind>
PIXELOPS_INLINE void decodeLastColumn(const DecodePlan& plan, const View* views, int y) {
    const View& color = views[YuvSides::kColor];
    uint8_t* const pixel = color.row(y) + (color.cols - 1) * plan.channels;
    const LastColumn<Kind> samples(plan, views, y);
    const ChromaTerms<int> chroma(plan, centered(*samples.chroma[0]), centered(*samples.chroma[1]));
    pixel[plan.channels - 1] = 255;
    for (int c = 0; c < 3; ++c)
        pixel[c] =
            static_cast<uint8_t>(clamped(chroma.level(c, lumaTerm(plan, *samples.luma)), 0, 255));
}

//! Packed444 of 16 bits or floats; or Semiplanar420 with ten bits at the top of 16, which is P010.
struct DeepPlan : YuvSides {
    float weights[3][3];  //!< From the three channels that are read to the three that are written.
    float offsets[3];
    float black;
    Depth color;
    bool encodes;

    template <class Real>
    PIXELOPS_INLINE Real mix(int output, const Real& a, const Real& b, const Real& c) const {
        const float* const row = weights[output];
        return mulAdd(c, splat<Real>(row[2]),
                      mulAdd(b, splat<Real>(row[1]), scaled(a, row[0], offsets[output])));
    }
};

constexpr int kP010Shift = 6;
constexpr int kP010Highest = 1023;

template <class T>
constexpr T kOpaque = std::is_integral_v<T> ? kHighest<T> : 1;

}  // namespace cv::pixelops::detail
