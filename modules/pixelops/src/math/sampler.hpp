// Reading an image between its pixels.
#pragma once

#include "math/dispatch.hpp"
#include "math/view.hpp"
#include "math/weights.hpp"
#include "opencv2/pixelops/detail/border.inl.hpp"

namespace cv::pixelops::detail {

//! The positions from `low` to `high`, both included.
struct Bounds {
    Position low;
    Position high;

    //! A mask, for a register of positions.
    template <class Int>
    PIXELOPS_INLINE auto contain(const Int& x, const Int& y) const {
        return (x >= splat<Int>(low.x)) & (x <= splat<Int>(high.x)) & (y >= splat<Int>(low.y)) &
               (y <= splat<Int>(high.y));
    }
};

//! What stands in for taps before and after an image; Border::Zero means the fill value.
struct Edges {
    Border before;
    Border after;

    PIXELOPS_INLINE int source(int index, int size) const {
        return borderIndex(index, size, index < 0 ? before : after);
    }
};

struct Sampling {
    alignas(8) uint8_t fill[32];  //!< One pixel.
    Bounds bounds;                //!< Positions outside these are outliers, and get the fill value,
    bool keepsOutliers;           //!< or keep the value that the output had.
    Edges across;
    Edges down;
    int taps;  //!< In each direction: 1, 2, 4 or 8.
    Depth depth;
    int channels;

    PIXELOPS_INLINE int pixelBytes() const { return bytesOf(depth) * channels; }

    //! The positions, other than outliers, whose taps all lie between the given pixels.
    PIXELOPS_INLINE Bounds interior(Position first, Position last) const {
        const auto low = [&](int pixel) { return (pixel + (taps - 1) / 2) * kSubpixels; };
        const auto high = [&](int pixel) { return (pixel - taps / 2 + 1) * kSubpixels - 1; };
        return {{v_max(low(first.x), bounds.low.x), v_max(low(first.y), bounds.low.y)},
                {v_min(high(last.x), bounds.high.x), v_min(high(last.y), bounds.high.y)}};
    }
};

//! The first of the pixels that a coordinate's taps fall on.
template <int Taps, class Int>
PIXELOPS_INLINE Int firstTap(const Int& coordinate) {
    return (coordinate >> kSubpixelBits) - splat<Int>((Taps - 1) / 2);
}

//! The sum of weights[i] value(i), in the order that every back end keeps. An interpolated value is
//! the sum across of the sums down.
template <int Taps, class Real, class Weight, class Value>
PIXELOPS_INLINE Real weightedSum(const Weight* weights, const Value& value) {
    Real sum = value(0) * splat<Real>(weights[0]);
    PIXELOPS_UNROLL
    for (int i = 1; i < Taps; ++i) sum = mulAdd<Real>(value(i), splat<Real>(weights[i]), sum);
    return sum;
}

//! Calls `body` with a channel's type, and as constants the channels and taps. Nearest sampling
//! only moves bytes, so it does not tell signed from unsigned.
template <class Body>
inline void withSampling(const Sampling& sampling, const Body& body) {
    withConstant<1, 2, 3, 4>(sampling.channels, [&](auto channels) {
        if (sampling.taps == 1) {
            const Depth moved = sampling.depth == Depth::S16 ? Depth::U16 : sampling.depth;
            withType<uint8_t, uint16_t, float, double>(
                moved, [&]<class T>() { body(T(), channels, std::integral_constant<int, 1>()); });
            return;
        }
        withType<uint8_t, uint16_t, int16_t, float, double>(sampling.depth, [&]<class T>() {
            withConstant<2, 4, 8>(sampling.taps, [&](auto taps) { body(T(), channels, taps); });
        });
    });
}

}  // namespace cv::pixelops::detail
