// Samples an image at a patch of positions, with the results of math/sampler.hpp. Pixels that fit a
// word take a lane each and are gathered. For the others, lanes run along a row of one pixel's
// taps.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "cpu/gather.hpp"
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
    // A lane of two taps is left + 256 right. This weight takes the second term out again.
    const v_uint16 rightAlone = v_mul_wrap(rightWeight, splat<v_uint16>(kSubpixels + 1));
    const auto rowWeights = as<v_int16>((splat<v_int32>(kSubpixels) - down) | down << 16);

    v_uint32 pixels = vx_setzero_u32();
    PIXELOPS_UNROLL
    for (int c = 0; c < Channels; ++c) {
        const auto taps = as<v_uint16>(
            c % 2 == 0 ? (upper[c / 2] & splat<v_uint32>(0xffff)) | lower[c / 2] << 16
                       : upper[c / 2] >> 16 | (lower[c / 2] & splat<v_uint32>(0xffff0000)));
        const v_uint16 across =
            v_add_wrap(v_mul_wrap(taps, leftWeight), v_mul_wrap(taps >> 8, rightAlone));
        // The dot product is signed: 32768 is taken off each row, and given back with the half.
        const auto sum =
            as<v_uint32>(addProducts(splat<v_int32>(0x8000 * kSubpixels + 0x8000),
                                     as<v_int16>(across ^ splat<v_uint16>(0x8000)), rowWeights));
        const v_uint32 moved = c < 2 ? sum >> (16 - 8 * c) : sum << (8 * c - 16);
        pixels = pixels | (moved & splat<v_uint32>(0xffU << (8 * c)));
    }
    return pixels;
}

//! The positions of a part of the output that is one register wide.
struct Patch {
    static constexpr int kMostRows = 32;

    alignas(64) int x[(kMostRows + 1) * kWords];
    alignas(64) int y[(kMostRows + 1) * kWords];
    int rows;
    int columns;  //!< The lanes beyond these hold positions too, but have no output.
    //! For each lane, two opposite corners of a box that holds its positions.
    v_int32 cornersX[2];
    v_int32 cornersY[2];

    PIXELOPS_INLINE void findCorners() {
        const auto find = [&](const int* lanes, v_int32(&corners)[2]) PIXELOPS_INLINED {
            v_int32 low = vx_load(lanes);
            v_int32 high = low;
            for (int row = 1; row < rows; ++row) {
                low = v_min(low, vx_load(lanes + row * kWords));
                high = v_max(high, vx_load(lanes + row * kWords));
            }
            corners[0] = low;
            corners[1] = high;
        };
        find(x, cornersX);
        find(y, cornersY);
    }
};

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

template <class Body>
PIXELOPS_INLINE void forLanes(unsigned mask, const Body& body) {
    for (; mask != 0; mask &= mask - 1) body(__builtin_ctz(mask));
}

//! For the sizes that a pixel can have. A multiplication takes ten cycles.
template <int Factor>
PIXELOPS_INLINE v_int32 timesConstant(const v_int32& words) {
    if constexpr (Factor % 3 == 0) return timesConstant<Factor / 3>(words + words + words);
    return words << __builtin_ctz(Factor);
}

template <class T, int Channels, int Taps>
class Sampler {
    using Real = RealFor<T>;
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr bool kBlendsBytes = Taps == 2 && sizeof(T) == 1;
    static constexpr int kNarrow = 16 / sizeof(Real);
    static constexpr bool kIsNarrow = Taps * Channels <= kNarrow;
    using Down = std::conditional_t<kIsNarrow, Narrow<T>, Register<Real>>;
    static constexpr int kDown = kIsNarrow ? kNarrow : kLanes<Real>;
    static constexpr int kColumns = ceilDiv(Taps * Channels, kDown) * kDown;

public:
    static void run(const Sampling& sampling, const View& image, const Patch& patch, uint8_t* out,
                    ptrdiff_t outStep) {
        const Sampler sampler(sampling, image, patch.y[0] >> kSubpixelBits);
        for (int row = 0; row < patch.rows; ++row) {
            prefetch<kWords * kPixelBytes>(out + row * outStep,
                                           v_max(kWords * kPixelBytes, 128) + kCacheLine);
        }
        if (sampler.isInterior(patch))
            return sampler.sampleInterior(patch.x, patch.y, patch.rows, out, outStep);
        sampler.sampleAnywhere(patch, out, outStep);
    }

    //! For a patch of outliers, whatever its positions.
    static void fill(const Sampling& sampling, const Patch& patch, uint8_t* out,
                     ptrdiff_t outStep) {
        uint8_t pixels[kWords * kPixelBytes];
        for (int i = 0; i < kWords; ++i)
            std::memcpy(pixels + i * kPixelBytes, sampling.fill, kPixelBytes);
        const int rows = patch.rows;
        const int columns = patch.columns;
        for (int row = 0; row < rows; ++row, out += outStep) {
            if (columns == kWords) std::memcpy(out, pixels, sizeof pixels);
            if (columns < kWords) std::memcpy(out, pixels, columns * kPixelBytes);
        }
    }

    //! Where one gather is all the work, the pixels are best found in its shadow. If the patch's
    //! corners are interior, this writes `rows` rows from `pixelsAt(row, x, y)`, which count from
    //! `origin`. Otherwise it returns false.
    template <class PixelsAt>
    static PIXELOPS_INLINE bool gatherInterior(const Sampling& sampling, const View& image,
                                               const Patch& patch, Position origin, int rows,
                                               const PixelsAt& pixelsAt, uint8_t* out,
                                               ptrdiff_t outStep) {
        const Sampler sampler(sampling, image, origin.y >> kSubpixelBits);
        if (!sampler.isInterior(patch)) return false;
        const uint8_t* const base = image.row(sampler.firstRow_);
        const v_int32 start = sampler.offsetsOf(splat<v_int32>(origin.x), splat<v_int32>(origin.y));
        const auto step = splat<v_int32>(image.step);
        for (int row = 0; row < rows; ++row, out += outStep) {
            v_int32 x;
            v_int32 y;
            pixelsAt(row, x, y);
            prefetch<1>(out, 3 * kCacheLine);
            storeLowBytes<kPixelBytes>(
                out, gatherWords(base, y * step + (timesConstant<kPixelBytes>(x) + start)));
        }
        return true;
    }

private:
    // Loads run up to 64 bytes past the taps, so the last rows do not count as interior; nor do
    // rows too far from `nearRow` for 32-bit offsets.
    PIXELOPS_INLINE Sampler(const Sampling& sampling, const View& image, int nearRow)
        : sampling_(sampling), image_(image) {
        const int rowBytes = image.cols * kPixelBytes;
        int lastRow = image.rows - 1 - (rowBytes >= 64 ? 1 : ceilDiv(64, rowBytes));
        if (image.step * image.rows > 1 << 30) {
            const auto reach = static_cast<int>((1 << 29) / image.step);
            firstRow_ = clamped(nearRow - reach, 0, image.rows);
            lastRow = v_min(lastRow, firstRow_ + 2 * reach);
        }
        interior_ = sampling.interior({0, firstRow_}, {image.cols - 1, lastRow});
    }

    PIXELOPS_INLINE bool isInterior(const Patch& patch) const {
        return patch.columns == kWords &&
               v_check_all(interior_.contain(patch.cornersX[0], patch.cornersY[0]) &
                           interior_.contain(patch.cornersX[1], patch.cornersY[1]));
    }

    //! Of the first taps, from the start of `firstRow_`.
    PIXELOPS_INLINE v_int32 offsetsOf(const v_int32& x, const v_int32& y) const {
        return (firstTap<Taps>(y) - splat<v_int32>(firstRow_)) * splat<v_int32>(image_.step) +
               timesConstant<kPixelBytes>(firstTap<Taps>(x));
    }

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

    //! One row of a patch. A load from a store that is still on its way would wait for it, so all
    //! the sums down come before any across.
    static PIXELOPS_INLINE void interpolateRow(const uint8_t* base, ptrdiff_t step,
                                               const int* offsets, const int* xs, const int* ys,
                                               uint8_t* out) {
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

    //! Linear sampling of one channel, a pixel to a lane.
    static PIXELOPS_INLINE void blendGathered(const uint8_t* base, ptrdiff_t step,
                                              const v_int32& offsets, const v_int32& x,
                                              const v_int32& y, uint8_t* out) {
        v_float32 taps[2][2];
        for (int row = 0; row < 2; ++row) {
            const v_uint32 first = gatherWords(base + row * step, offsets);
            if constexpr (sizeof(T) == 4) {
                taps[row][0] = as<v_float32>(first);
                taps[row][1] = as<v_float32>(gatherWords(base + row * step + 4, offsets));
            } else {
                const auto pair =
                    as<std::conditional_t<std::is_signed_v<T>, v_int32, v_uint32>>(first);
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

    // Each step is a loop of its own: as one, they are too long a chain for a core to overlap.
    __attribute__((noinline)) void sampleInterior(const int* xs, const int* ys, int rows,
                                                  uint8_t* out, ptrdiff_t outStep) const {
        const ptrdiff_t step = image_.step;
        const uint8_t* const base = image_.row(firstRow_);
        const auto at = [](const int* lanes, int row)
                            PIXELOPS_INLINED { return vx_load(lanes + row * kWords); };
        alignas(64) int offsets[Patch::kMostRows * kWords];
        const Sampler local = *this;  // No store can change a copy, so it stays in registers.
        for (int i = 0; i < rows; ++i)
            v_store(offsets + i * kWords, local.offsetsOf(at(xs, i), at(ys, i)));
        if constexpr (kBlendsBytes) {
            v_uint32 taps[Patch::kMostRows][2][2];
            for (int i = 0; i < rows; ++i) {
                gatherNeighbours<Channels>(base, at(offsets, i), taps[i][0]);
                gatherNeighbours<Channels>(base + step, at(offsets, i), taps[i][1]);
            }
            for (int i = 0; i < rows; ++i)
                storeLowBytes<Channels>(out + i * outStep, blend<Channels>(taps[i][0], taps[i][1],
                                                                           at(xs, i), at(ys, i)));
        } else if constexpr (Taps == 2 && Channels == 1 && sizeof(T) <= 4) {
            for (int i = 0; i < rows; ++i)
                blendGathered(base, step, at(offsets, i), at(xs, i), at(ys, i), out + i * outStep);
        } else if constexpr (Taps == 1 && kPixelBytes <= 4) {
            for (int i = 0; i < rows; ++i)
                storeLowBytes<kPixelBytes>(out + i * outStep, gatherWords(base, at(offsets, i)));
        } else if constexpr (Taps == 1) {
            for (int i = 0; i < rows; ++i) {
                PIXELOPS_UNROLL
                for (int k = 0; k < kWords; ++k)
                    std::memcpy(out + i * outStep + k * kPixelBytes, base + offsets[i * kWords + k],
                                kPixelBytes);
            }
        } else {
            for (int i = 0; i < rows * kWords; i += kWords, out += outStep)
                interpolateRow(base, step, offsets + i, xs + i, ys + i, out);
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
        if constexpr (Taps == 1) {
            std::memcpy(out, patch, kPixelBytes);
        } else if constexpr (kBlendsBytes) {
            for (int c = 0; c < Channels; ++c)
                out[c] = blendBytes(
                    position, [&](int x, int y) { return patch[y * kStep + x * Channels + c]; });
        } else {
            Real columns[kColumns + kNarrow] = {};
            sumDown(patch, kStep, position.y, columns);
            sumAcross(columns, position.x, patch);
            std::memcpy(out, patch, kPixelBytes);
        }
    }

    __attribute__((noinline)) void sampleAnywhere(const Patch& patch, uint8_t* out,
                                                  ptrdiff_t outStep) const {
        const Bounds bounds = sampling_.bounds;
        const Bounds interior = interior_;
        uint8_t fill[kWords * kPixelBytes];
        for (int i = 0; i < kWords; ++i)
            std::memcpy(fill + i * kPixelBytes, sampling_.fill, kPixelBytes);
        for (int row = 0; row < patch.rows; ++row, out += outStep) {
            const int* const xs = patch.x + row * kWords;
            const int* const ys = patch.y + row * kWords;
            const v_int32 isInterior = interior.contain(vx_load(xs), vx_load(ys));
            const auto exists = static_cast<unsigned>((1 << patch.columns) - 1);
            const unsigned inside = v_signmask(isInterior) & exists;
            if (inside == (1 << kWords) - 1) {
                sampleInterior(xs, ys, 1, out, 0);
                continue;
            }
            if (!sampling_.keepsOutliers && patch.columns == kWords)
                std::memcpy(out, fill, sizeof fill);
            if (!sampling_.keepsOutliers && patch.columns < kWords)
                std::memcpy(out, fill, patch.columns * kPixelBytes);
            if (inside != 0) {
                int safe[2][kWords];
                uint8_t pixels[kWords * kPixelBytes];
                v_store(safe[0], v_select(isInterior, vx_load(xs), splat<v_int32>(interior.low.x)));
                v_store(safe[1], v_select(isInterior, vx_load(ys), splat<v_int32>(interior.low.y)));
                sampleInterior(safe[0], safe[1], 1, pixels, 0);
                forLanes(inside, [&](int i) {
                    std::memcpy(out + i * kPixelBytes, pixels + i * kPixelBytes, kPixelBytes);
                });
            }
            forLanes(v_signmask(bounds.contain(vx_load(xs), vx_load(ys))) & exists & ~inside,
                     [&](int i) {
                         sampleEdge({xs[i], ys[i]}, out + i * kPixelBytes);
                     });
        }
    }

    const Sampling& sampling_;
    View image_;
    int firstRow_ = 0;
    Bounds interior_{};
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
