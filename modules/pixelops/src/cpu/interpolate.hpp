// From taps to pixels, with the results of math/sampler.hpp. Pixels that fit a word take a lane
// each and are gathered. For the others, lanes run along a row of one pixel's taps.
#pragma once

#include "cpu/convert.hpp"
#include "cpu/gather.hpp"
#include "math/sampler.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Where blend() wants its lower taps. A byte cannot hold the weight 256, so a position on a
//! row takes that row twice, with the weights 255 and 1.
PIXELOPS_INLINE v_int32 lowerOffsets(const v_int32& upper, const v_int32& y, ptrdiff_t step) {
    return upper + (splat<v_int32>(step) & ((y << (32 - kSubpixelBits)) != vx_setzero_s32()));
}

//! blendBytes() for a register of pixels: one dot product down, one across.
template <int Channels>
PIXELOPS_INLINE v_uint32 blend(const Neighbours<Channels>& upper, const Neighbours<Channels>& lower,
                               const v_int32& x, const v_int32& y) {
    const v_int32 right = x & splat<v_int32>(kSubpixels - 1);
    const v_int32 down = v_max(y & splat<v_int32>(kSubpixels - 1), splat<v_int32>(1));
    // 255 down + 256 has the bytes 256 - down and down.
    const auto rowWeights = as<v_uint8>(
        v_add_wrap(v_mul_wrap(as<v_uint16>(down | down << 16), splat<v_uint16>(kSubpixels - 1)),
                   splat<v_uint16>(kSubpixels)));
    const auto columnWeights = as<v_int16>((splat<v_int32>(kSubpixels) - right) | right << 16);

    v_uint8 squares[Channels];
    squaresOf(upper, lower, squares);
    v_uint32 pixels = vx_setzero_u32();
    PIXELOPS_UNROLL
    for (int c = 0; c < Channels; ++c) {
        // What weighPairs() took off comes back with the half that rounds.
        const auto sum =
            as<v_uint32>(addProducts(splat<v_int32>(0x8000 * kSubpixels + 0x8000),
                                     weighPairs(squares[c], rowWeights), columnWeights));
        const v_uint32 moved = c < 2 ? sum >> (16 - 8 * c) : sum << (8 * c - 16);
        pixels = c == 0 ? moved : pixels | (moved & splat<v_uint32>(0xffU << (8 * c)));
    }
    return pixels;
}

//! Linear sampling of one channel, a pixel to a lane.
template <class T>
PIXELOPS_INLINE void blendGathered(const uint8_t* base, ptrdiff_t step, const v_int32& offsets,
                                   const v_int32& x, const v_int32& y, uint8_t* out) {
    v_float32 taps[2][2];
    for (int row = 0; row < 2; ++row) {
        const v_uint32 first = gatherWords(base + row * step, offsets);
        if constexpr (sizeof(T) == 4) {
            taps[row][0] = as<v_float32>(first);
            taps[row][1] = as<v_float32>(gatherWords(base + row * step + 4, offsets));
        } else {
            const auto pair = as<std::conditional_t<std::is_signed_v<T>, v_int32, v_uint32>>(first);
            taps[row][0] = v_cvt_f32(as<v_int32>(pair << 16 >> 16));
            taps[row][1] = v_cvt_f32(as<v_int32>(pair >> 16));
        }
    }
    const auto between = [](const v_float32& before, const v_float32& after,
                            const v_int32& position) PIXELOPS_INLINED {
        const v_float32 part = v_cvt_f32(position & splat<v_int32>(kSubpixels - 1)) *
                               splat<v_float32>(1.0 / kSubpixels);
        return mulAdd(after, part, before * (splat<v_float32>(1) - part));
    };
    const v_float32 blended =
        between(between(taps[0][0], taps[1][0], y), between(taps[0][1], taps[1][1], y), x);
    storeLowBytes<sizeof(T)>(
        out, sizeof(T) == 4 ? as<v_uint32>(blended) : as<v_uint32>(v_round(blended)));
}

template <class Real, int Taps>
inline constexpr WeightTable<Real, Taps> kWeights;

//! The channels of one pixel, or for doubles two of them.
template <class T>
using Narrow = std::conditional_t<std::is_same_v<T, double>, v_float64x2, v_float32x4>;

template <class T>
PIXELOPS_INLINE Narrow<T> loadNarrow(const T* samples) {
    if constexpr (sizeof(T) == 1)
        return v_cvt_f32(v_reinterpret_as_s32(v_load_expand_q(AlignedBytes<4>(samples).at)));
    if constexpr (sizeof(T) == 2) return v_cvt_f32(v_reinterpret_as_s32(v_load_expand(samples)));
    if constexpr (sizeof(T) > 2) return v_load(samples);
}

template <class T>
PIXELOPS_INLINE auto roundNarrow(const Narrow<T>& values) {
    if constexpr (std::is_floating_point_v<T>) {
        return values;
    } else {
        const v_int32x4 words = v_round(values);
        if constexpr (std::is_same_v<T, uint16_t>) return v_pack_u(words, words);
        if constexpr (std::is_same_v<T, int16_t>) return v_pack(words, words);
        if constexpr (std::is_same_v<T, uint8_t>)
            return v_pack_u(v_pack(words, words), v_pack(words, words));
    }
}

//! Weighs the taps of any pixel. Its loads run up to 64 bytes past a row of them.
template <class T, int Channels, int Taps>
class Interpolator {
    using Real = RealFor<T>;
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr int kNarrow = 16 / sizeof(Real);
    static constexpr bool kIsNarrow = Taps * Channels <= kNarrow;
    using Down = std::conditional_t<kIsNarrow, Narrow<T>, Register<Real>>;
    static constexpr int kDown = kIsNarrow ? kNarrow : kLanes<Real>;
    static constexpr int kColumns = ceilDiv(Taps * Channels, kDown) * kDown;

public:
    static PIXELOPS_INLINE void pixel(const uint8_t* corner, ptrdiff_t step, Position position,
                                      uint8_t* out) {
        alignas(64) Real columns[kColumns + kNarrow];
        v_store(columns + kColumns, splat<Narrow<T>>(0));
        sumDown(corner, step, position.y, columns);
        alignas(8) uint8_t bytes[32];
        sumAcross(columns, position.x, bytes);
        std::memcpy(out, bytes, kPixelBytes);
    }

    //! A register of pixels. A load from a store that is still on its way would wait for it, so all
    //! the sums down come before any across.
    static PIXELOPS_INLINE void row(const uint8_t* base, ptrdiff_t step, const int* offsets,
                                    const int* xs, const int* ys, uint8_t* out) {
        alignas(64) Real columns[kWords * kColumns + kNarrow];
        v_store(columns + kWords * kColumns, splat<Narrow<T>>(0));
        PIXELOPS_ROLLED
        for (int i = 0; i < kWords; ++i)
            sumDown(base + offsets[i], step, ys[i], columns + i * kColumns);
        alignas(8) uint8_t pixels[kWords * kPixelBytes + 32];
        PIXELOPS_ROLLED
        for (int i = 0; i < kWords; ++i)
            sumAcross(columns + i * kColumns, xs[i], pixels + i * kPixelBytes);
        std::memcpy(out, pixels, kWords * kPixelBytes);
    }

private:
    //! The sums down the columns of one pixel's taps.
    static PIXELOPS_INLINE void sumDown(const uint8_t* corner, ptrdiff_t step, int y,
                                        Real* columns) {
        PIXELOPS_UNROLL
        for (int i = 0; i < kColumns; i += kDown) {
            const auto samples = [&](int row) PIXELOPS_INLINED {
                const T* const first = reinterpret_cast<const T*>(corner + row * step) + i;
                if constexpr (kIsNarrow) {
                    return loadNarrow(first);
                } else {
                    return loadAs<Real>(first);
                }
            };
            v_store(columns + i,
                    weightedSum<Taps, Down>(kWeights<Real, Taps>.at[phaseOf(y)], samples));
        }
    }

    //! Writes up to 32 bytes, of which the first are the pixel.
    static PIXELOPS_INLINE void sumAcross(const Real* columns, int x, uint8_t* out) {
        PIXELOPS_UNROLL
        for (int c = 0; c < Channels; c += kNarrow) {
            const auto column = [&](int tap) PIXELOPS_INLINED {
                return v_load(columns + tap * Channels + c);
            };
            v_store(reinterpret_cast<T*>(out) + c,
                    roundNarrow<T>(
                        weightedSum<Taps, Narrow<T>>(kWeights<Real, Taps>.at[phaseOf(x)], column)));
        }
    }
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
