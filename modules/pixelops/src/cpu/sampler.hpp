// Samples an image at a run of positions, with the results of math/sampler.hpp. Pixels that fit a
// word take a lane each and are gathered. For the others, lanes run along a row of one pixel's
// taps.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/sampler.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! blendBytes() for a register of pixels, from gatherNeighbours() of their two rows. Both rows of a
//! channel come to share a word: 16-bit multiplies weigh them across, and a dot product down.
template <int Channels>
PIXELOPS_INLINE v_uint32 blend(const v_uint32* upper, const v_uint32* lower, const v_int32& x,
                               const v_int32& y) {
    const v_int32 right = x & splat<v_int32>(kSubpixels - 1);
    const v_int32 down = y & splat<v_int32>(kSubpixels - 1);
    const auto rightWeight = as<v_uint16>(right | right << 16);
    const v_uint16 leftWeight = v_sub_wrap(splat<v_uint16>(kSubpixels), rightWeight);
    const auto rowWeights = as<v_int16>((splat<v_int32>(kSubpixels) - down) | down << 16);

    v_uint32 pixels = vx_setzero_u32();
    PIXELOPS_UNROLL
    for (int c = 0; c < Channels; ++c) {
        const auto taps = as<v_uint16>(
            c % 2 == 0 ? (upper[c / 2] & splat<v_uint32>(0xffff)) | lower[c / 2] << 16
                       : upper[c / 2] >> 16 | (lower[c / 2] & splat<v_uint32>(0xffff0000)));
        const v_uint16 across = v_add_wrap(v_mul_wrap(taps & splat<v_uint16>(0xff), leftWeight),
                                           v_mul_wrap(taps >> 8, rightWeight));
        // The dot product is signed: 32768 is taken off each row, and given back with the half.
        const auto sum =
            as<v_uint32>(addProducts(splat<v_int32>(0x8000 * kSubpixels + 0x8000),
                                     as<v_int16>(across ^ splat<v_uint16>(0x8000)), rowWeights));
        const v_uint32 moved = c < 2 ? sum >> (16 - 8 * c) : sum << (8 * c - 16);
        pixels = pixels | (moved & splat<v_uint32>(0xffU << (8 * c)));
    }
    return pixels;
}

//! The most pixels in a run.
constexpr int kLongestRun = 256;

template <class Real, int Taps>
inline constexpr WeightTable<Real, Taps> kWeights;

//! The channels of one pixel, or for doubles two of them.
template <class T>
using Narrow = std::conditional_t<std::is_same_v<T, double>, v_float64x2, v_float32x4>;

template <class T>
PIXELOPS_INLINE Narrow<T> loadNarrow(const T* samples) {
    if constexpr (sizeof(T) == 1) return v_cvt_f32(v_reinterpret_as_s32(v_load_expand_q(samples)));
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

template <class T, int Channels, int Taps>
class Sampler {
    using Real = RealFor<T>;
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr bool kBlendsBytes = Taps == 2 && sizeof(T) == 1;

public:
    //! Writes `count` pixels. The positions are readable up to a whole register.
    static void run(const Sampling& sampling, const View& image, const int* xs, const int* ys,
                    int count, uint8_t* out) {
        const Sampler sampler(sampling, image, ys[0] >> kSubpixelBits);
        for (int begin = 0, end = 0; begin < count; begin = end) {
            while (end + kWords <= count &&
                   v_check_all(sampler.interior_.contain(vx_load(xs + end), vx_load(ys + end)))) {
                end += kWords;
            }
            if (end > begin) {
                sampler.sampleInterior(xs + begin, ys + begin, end - begin,
                                       out + begin * kPixelBytes);
            } else {
                end = v_min(begin + kWords, count);
                sampler.sampleAnywhere(xs + begin, ys + begin, end - begin,
                                       out + begin * kPixelBytes);
            }
        }
    }

private:
    // Loads run up to 64 bytes past the taps, so the last rows do not count as interior; nor do
    // rows too far from `nearRow` for 32-bit offsets.
    PIXELOPS_INLINE Sampler(const Sampling& sampling, const View& image, int nearRow)
        : sampling_(sampling), image_(image), firstRow_(0) {
        const int rowBytes = image.cols * kPixelBytes;
        int lastRow = image.rows - 1 - (rowBytes >= 64 ? 1 : ceilDiv(64, rowBytes));
        if (image.step * image.rows > 1 << 30) {
            const auto reach = static_cast<int>((1 << 29) / image.step);
            firstRow_ = clamped(nearRow - reach, 0, image.rows);
            lastRow = v_min(lastRow, firstRow_ + 2 * reach);
        }
        interior_ = sampling.interior({0, firstRow_}, {image.cols - 1, lastRow});
    }

    static PIXELOPS_INLINE void interpolate(const uint8_t* corner, ptrdiff_t step,
                                            Position position, uint8_t* out) {
        if constexpr (Taps == 1) {
            std::memcpy(out, corner, kPixelBytes);
        } else if constexpr (kBlendsBytes) {
            for (int c = 0; c < Channels; ++c) {
                out[c] = blendBytes(
                    position, [&](int x, int y) { return corner[y * step + x * Channels + c]; });
            }
        } else {
            constexpr int kNarrow = 16 / sizeof(Real);
            constexpr bool kIsNarrow = Taps * Channels <= kNarrow;
            using Down = std::conditional_t<kIsNarrow, Narrow<T>, Register<Real>>;
            constexpr int kDown = kIsNarrow ? kNarrow : kLanes<Real>;
            constexpr int kColumns = ceilDiv(Taps * Channels, kDown) * kDown;
            alignas(64) Real columns[kColumns + kNarrow];
            v_store(columns + kColumns, splat<Narrow<T>>(0));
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
                v_store(columns + i, weightedSum<Taps, Down>(
                                         kWeights<Real, Taps>.at[phaseOf(position.y)], samples));
            }
            const Real* const across = kWeights<Real, Taps>.at[phaseOf(position.x)];
            T pixel[32 / sizeof(T)];
            PIXELOPS_UNROLL
            for (int c = 0; c < Channels; c += kNarrow) {
                const auto column = [&](int tap) PIXELOPS_INLINED {
                    return loadAtMost(columns + tap * Channels + c);
                };
                v_store(pixel + c, roundNarrow<T>(weightedSum<Taps, Narrow<T>>(across, column)));
            }
            std::memcpy(out, pixel, kPixelBytes);
        }
    }

    //! A load that straddles two recent stores would wait for both to reach the cache.
    static PIXELOPS_INLINE Narrow<T> loadAtMost(const Real* channels) {
        if constexpr (Channels == 1) return splat<Narrow<T>>(*channels);
        if constexpr (Channels == 2 && sizeof(Real) == 4) return v_load_low(channels);
        return v_load(channels);
    }

    // Each step is a loop of its own: as one, they are too long a chain for a core to overlap.
    __attribute__((noinline)) void sampleInterior(const int* xs, const int* ys, int count,
                                                  uint8_t* out) const {
        const ptrdiff_t step = image_.step;
        const uint8_t* const base = image_.row(firstRow_);
        const v_int32 firstRow = splat<v_int32>(firstRow_);
        alignas(64) int offsets[kLongestRun];
        for (int i = 0; i < count; i += kWords) {
            prefetch<kWords * kPixelBytes>(out + i * kPixelBytes,
                                           gTune[2] == 0 ? 0 : count * kPixelBytes);
            v_store(offsets + i,
                    (firstTap<Taps>(vx_load(ys + i)) - firstRow) * splat<v_int32>(step) +
                        firstTap<Taps>(vx_load(xs + i)) * splat<v_int32>(kPixelBytes));
        }
        if constexpr (kBlendsBytes) {
            v_uint32 taps[kLongestRun / kWords][2][2];
            for (int i = 0; i < count; i += kWords) {
                gatherNeighbours<Channels>(base, vx_load(offsets + i), taps[i / kWords][0]);
                gatherNeighbours<Channels>(base + step, vx_load(offsets + i), taps[i / kWords][1]);
            }
            for (int i = 0; i < count; i += kWords) {
                const auto& [upper, lower] = taps[i / kWords];
                storeLowBytes<Channels>(
                    out + i * Channels,
                    blend<Channels>(upper, lower, vx_load(xs + i), vx_load(ys + i)));
            }
        } else if constexpr (Taps == 1 && kPixelBytes <= 4) {
            for (int i = 0; i < count; i += kWords) {
                storeLowBytes<kPixelBytes>(out + i * kPixelBytes,
                                           gatherWords(base, vx_load(offsets + i)));
            }
        } else {
            for (int i = 0; i < count; ++i)
                interpolate(base + offsets[i], step, {xs[i], ys[i]}, out + i * kPixelBytes);
        }
    }

    //! Copies the taps aside by the rules for the edges.
    PIXELOPS_INLINE void sampleEdge(Position position, uint8_t* out) const {
        constexpr int kStep = Taps * kPixelBytes;
        alignas(64) uint8_t patch[Taps * kStep + 64] = {};
        for (int i = 0; i < Taps * Taps; ++i) {
            const uint8_t* const pixel =
                sampling_.pixelAt(image_, firstTap<Taps>(position.x) + i % Taps,
                                  firstTap<Taps>(position.y) + i / Taps);
            std::memcpy(patch + i * kPixelBytes, pixel != nullptr ? pixel : sampling_.fill,
                        kPixelBytes);
        }
        interpolate(patch, kStep, position, out);
    }

    __attribute__((noinline)) void sampleAnywhere(const int* xs, const int* ys, int count,
                                                  uint8_t* out) const {
        const v_int32 x = vx_load(xs);
        const v_int32 y = vx_load(ys);
        if (!v_check_any(sampling_.bounds.contain(x, y))) {
            if (sampling_.keepsOutliers) return;
            uint8_t fill[kPixelBytes];
            std::memcpy(fill, sampling_.fill, kPixelBytes);
            for (int i = 0; i < count; ++i) std::memcpy(out + i * kPixelBytes, fill, kPixelBytes);
            return;
        }
        const v_int32 isInterior = interior_.contain(x, y);
        uint8_t pixels[kWords * kPixelBytes];
        if (v_check_any(isInterior)) {
            int safe[2][kWords];
            v_store(safe[0], v_select(isInterior, x, splat<v_int32>(interior_.low.x)));
            v_store(safe[1], v_select(isInterior, y, splat<v_int32>(interior_.low.y)));
            sampleInterior(safe[0], safe[1], kWords, pixels);
        }
        for (int i = 0; i < count; ++i, out += kPixelBytes) {
            if (interior_.contain(xs[i], ys[i])) {
                std::memcpy(out, pixels + i * kPixelBytes, kPixelBytes);
            } else if (sampling_.bounds.contain(xs[i], ys[i])) {
                sampleEdge({xs[i], ys[i]}, out);
            } else if (!sampling_.keepsOutliers) {
                std::memcpy(out, sampling_.fill, kPixelBytes);
            }
        }
    }

    const Sampling& sampling_;
    View image_;
    int firstRow_;
    Bounds interior_{};
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
