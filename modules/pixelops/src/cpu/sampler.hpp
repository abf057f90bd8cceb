// Samples an 8-bit image at a register of positions, with the results of math/sampler.hpp.
#pragma once

#include <climits>

#include "cpu/primitives.hpp"
#include "math/sampler.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! In each word, one half of `upper` below the same half of `lower`.
template <int Half>
PIXELOPS_INLINE v_uint16 stackHalves(const v_uint32& upper, const v_uint32& lower) {
    return as<v_uint16>(Half == 0 ? (upper & splat<v_uint32>(0xffff)) | lower << 16
                                  : upper >> 16 | (lower & splat<v_uint32>(0xffff0000)));
}

//! Blends four taps. Both rows of a channel share a word: one 16-bit multiply weighs them across,
//! and one dot product weighs them down.
template <int Channels>
PIXELOPS_INLINE v_uint32 blend(const v_uint32 (&taps)[4], const v_int32& x, const v_int32& y) {
    const v_int32 right = x & splat<v_int32>(kSubpixels - 1);
    const v_int32 down = y & splat<v_int32>(kSubpixels - 1);
    const auto rightWeight = as<v_uint16>(right | right << 16);
    const v_uint16 leftWeight = v_sub_wrap(splat<v_uint16>(kSubpixels), rightWeight);
    const auto rowWeights = as<v_int16>((splat<v_int32>(kSubpixels) - down) | down << 16);

    const v_uint16 lefts[] = {stackHalves<0>(taps[0], taps[2]), stackHalves<1>(taps[0], taps[2])};
    const v_uint16 rights[] = {stackHalves<0>(taps[1], taps[3]), stackHalves<1>(taps[1], taps[3])};
    v_uint32 pixels = vx_setzero_u32();
    PIXELOPS_UNROLL
    for (int c = 0; c < Channels; ++c) {
        const auto channel = [&](const v_uint16& pairs) PIXELOPS_INLINED {
            return c % 2 == 0 ? pairs & splat<v_uint16>(0xff) : pairs >> 8;
        };
        const v_uint16 across = v_add_wrap(v_mul_wrap(channel(lefts[c / 2]), leftWeight),
                                           v_mul_wrap(channel(rights[c / 2]), rightWeight));
        // The dot product is signed: 32768 is taken off each row, and given back with the half.
        const auto sum =
            as<v_uint32>(addProducts(splat<v_int32>(0x8000 * kSubpixels + 0x8000),
                                     as<v_int16>(across ^ splat<v_uint16>(0x8000)), rowWeights));
        const v_uint32 moved = c < 2 ? sum >> (16 - 8 * c) : sum << (8 * c - 16);
        pixels = pixels | (moved & splat<v_uint32>(0xffU << (8 * c)));
    }
    return pixels;
}

template <int Channels, bool Linear>
class Sampler {
public:
    //! Offsets are 32-bit, so a sampler serves the `reach` rows to each side of `row`.
    PIXELOPS_INLINE Sampler(const View& image, int row, int reach)
        : image_(image),
          row_(clamped(row, 0, image.rows - 1)),
          canGather_((reach + 2) * image.step + ptrdiff_t{image.cols} * Channels < INT_MAX) {}

    PIXELOPS_INLINE bool covers(const v_int32& x, const v_int32& y) const {
        return canGather_ && v_check_all(isInterior(image_, x, y));
    }

    //! Only for positions that it covers().
    PIXELOPS_INLINE v_uint32 interior(const v_int32& x, const v_int32& y) const {
        const uint8_t* const base = image_.row(row_);
        const v_int32 column = x >> kSubpixelBits;
        const v_int32 offsets =
            ((y >> kSubpixelBits) - splat<v_int32>(row_)) * splat<v_int32>(image_.step) +
            column * splat<v_int32>(Channels);
        if constexpr (!Linear) return gatherWords(base, offsets);

        v_uint32 taps[4];
        PIXELOPS_UNROLL
        for (ptrdiff_t row = 0; row < 2; ++row) {
            v_uint32* const pair = taps + 2 * row;
            if constexpr (Channels <= 2) {
                pair[0] = gatherWords(base + row * image_.step, offsets);
                pair[1] = pair[0] >> (8 * Channels);
            } else {
                gatherWordPairs<Channels>(base + row * image_.step, offsets, pair[0], pair[1]);
            }
        }
        return blend<Channels>(taps, x, y);
    }

    __attribute__((noinline)) v_uint32 anywhere(const v_int32& x, const v_int32& y) const {
        if (covers(x, y)) return interior(x, y);
        const v_int32 before = splat<v_int32>(-kSubpixels);
        if (v_check_all((x < before) | (x >= splat<v_int32>(image_.cols * kSubpixels)) |
                        (y < before) | (y >= splat<v_int32>(image_.rows * kSubpixels)))) {
            return vx_setzero_u32();
        }
        int xs[kWords];
        int ys[kWords];
        uint32_t pixels[kWords];
        v_store(xs, x);
        v_store(ys, y);
        for (int i = 0; i < kWords; ++i) {
            pixels[i] = sampleAnywhere<Channels, Linear>(image_, xs[i], ys[i]);
        }
        return vx_load(pixels);
    }

private:
    View image_;
    int row_;
    bool canGather_;
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
