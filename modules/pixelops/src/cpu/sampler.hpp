// Samples an image at a patch of positions: a register at a time where all taps are in the image,
// and a pixel at a time along its edges.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/interpolate.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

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
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr bool kBlendsBytes = Taps == 2 && sizeof(T) == 1;
    static constexpr int kOverread = Taps == 1 || kBlendsBytes ? 4 : 64;

public:
    static void run(const Sampling& sampling, const View& image, const Patch& patch, uint8_t* out,
                    ptrdiff_t outStep) {
        const Sampler sampler(sampling, image, patch.y[0] >> kSubpixelBits);
        if (sampler.isInterior(patch))
            return sampler.sampleInterior(patch.x, patch.y, patch.rows, out, outStep);
        sampler.sampleAnywhere(patch, out, outStep);
    }

    //! For a patch of outliers, whatever its positions.
    static void fill(const Sampling& sampling, const Patch& patch, uint8_t* out,
                     ptrdiff_t outStep) {
        const Fill fill(sampling);
        const int rows = patch.rows;
        const int columns = patch.columns;
        for (int row = 0; row < rows; ++row) fill.write(out + row * outStep, columns);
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
        const ptrdiff_t step = image.step;
        for (int row = 0; row < rows; ++row, out += outStep) {
            v_int32 x;
            v_int32 y;
            pixelsAt(row, x, y);
            prefetchLaterStrip(out);
            storeLowBytes<kPixelBytes>(out, gatherWords(base, offsetsFrom(start, x, y, step)));
        }
        return true;
    }

private:
    //! A register's worth of the fill value.
    struct Fill {
        uint8_t pixels[kWords * kPixelBytes];

        PIXELOPS_INLINE explicit Fill(const Sampling& sampling) {
            for (int i = 0; i < kWords; ++i)
                std::memcpy(pixels + i * kPixelBytes, sampling.fill, kPixelBytes);
        }

        PIXELOPS_INLINE void write(uint8_t* out, int count) const {
            if (count == kWords) std::memcpy(out, pixels, sizeof pixels);
            if (count < kWords) std::memcpy(out, pixels, count * kPixelBytes);
        }
    };

    // Loads run past the taps, so the last rows do not count as interior; nor do rows too far from
    // `nearRow` for 32-bit offsets.
    PIXELOPS_INLINE Sampler(const Sampling& sampling, const View& image, int nearRow)
        : sampling_(sampling), image_(image) {
        const int rowBytes = image.cols * kPixelBytes;
        int lastRow = image.rows - 1 - (rowBytes >= kOverread ? 1 : ceilDiv(kOverread, rowBytes));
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

    static PIXELOPS_INLINE v_int32 offsetsFrom(const v_int32& start, const v_int32& columns,
                                               const v_int32& rows, ptrdiff_t step) {
        return rows * splat<v_int32>(step) + (timesConstant<kPixelBytes>(columns) + start);
    }

    //! Of the first taps, from the start of `firstRow_`.
    PIXELOPS_INLINE v_int32 offsetsOf(const v_int32& x, const v_int32& y) const {
        return offsetsFrom(vx_setzero_s32(), firstTap<Taps>(x),
                           firstTap<Taps>(y) - splat<v_int32>(firstRow_), image_.step);
    }

    //! Each row of a strip is in another cache line, which a core would not foresee.
    static PIXELOPS_INLINE void prefetchLaterStrip(const uint8_t* out) {
        prefetch<kWords * kPixelBytes>(out, v_max(kWords * kPixelBytes, 128) + kCacheLine);
    }

    //! One register of pixels. `first` has the offsets of their first taps from `base`.
    static PIXELOPS_INLINE void sampleRow(const uint8_t* base, ptrdiff_t step, const int* first,
                                          const int* xs, const int* ys, uint8_t* out) {
        if constexpr (kBlendsBytes) {
            Neighbours<Channels> upper;
            Neighbours<Channels> lower;
            upper.gather(base, vx_load(first));
            lower.gather(base, lowerOffsets(vx_load(first), vx_load(ys), step));
            storeLowBytes<Channels>(out, blend(upper, lower, vx_load(xs), vx_load(ys)));
        } else if constexpr (Taps == 2 && Channels == 1 && sizeof(T) <= 4) {
            blendGathered<T>(base, step, vx_load(first), vx_load(xs), vx_load(ys), out);
        } else if constexpr (Taps == 1 && kPixelBytes <= 4) {
            storeLowBytes<kPixelBytes>(out, gatherWords(base, vx_load(first)));
        } else if constexpr (Taps == 1) {
            PIXELOPS_UNROLL
            for (int i = 0; i < kWords; ++i)
                std::memcpy(out + i * kPixelBytes, base + first[i], kPixelBytes);
        } else {
            Interpolator<T, Channels, Taps>::row(base, step, first, xs, ys, out);
        }
    }

    // The offsets have a loop of their own, so that no load waits for one.
    __attribute__((noinline)) void sampleInterior(const int* xs, const int* ys, int rows,
                                                  uint8_t* out, ptrdiff_t outStep) const {
        alignas(64) int offsets[Patch::kMostRows * kWords];
        const Sampler local = *this;  // No store can change a copy, so it stays in registers.
        for (int i = 0; i < rows * kWords; i += kWords)
            v_store(offsets + i, local.offsetsOf(vx_load(xs + i), vx_load(ys + i)));
        const uint8_t* const base = image_.row(firstRow_);
        for (int i = 0; i < rows * kWords; i += kWords, out += outStep) {
            prefetchLaterStrip(out);
            sampleRow(base, local.image_.step, offsets + i, xs + i, ys + i, out);
        }
    }

    //! Copies the taps aside by the rules for the edges.
    PIXELOPS_INLINE void sampleEdge(Position position, uint8_t* out) const {
        constexpr int kStep = Taps * kPixelBytes;
        alignas(64) uint8_t taps[Taps * kStep + kOverread];
        std::memset(taps + Taps * kStep, 0, kOverread);
        const int left = firstTap<Taps>(position.x);
        const bool hasWholeRows = left >= 0 && left + Taps <= image_.cols;
        int columns[Taps];
        for (int x = 0; x < Taps; ++x) columns[x] = sampling_.across.source(left + x, image_.cols);
        PIXELOPS_ROLLED
        for (int y = 0; y < Taps; ++y) {
            const int row = sampling_.down.source(firstTap<Taps>(position.y) + y, image_.rows);
            if (hasWholeRows && row != kNoPixel) {
                std::memcpy(taps + y * kStep, image_.row(row) + left * kPixelBytes, kStep);
                continue;
            }
            for (int x = 0; x < Taps; ++x) {
                const bool exists = row != kNoPixel && columns[x] != kNoPixel;
                std::memcpy(taps + y * kStep + x * kPixelBytes,
                            exists ? image_.row(row) + columns[x] * kPixelBytes : sampling_.fill,
                            kPixelBytes);
            }
        }
        if constexpr (Taps == 1) {
            std::memcpy(out, taps, kPixelBytes);
        } else if constexpr (kBlendsBytes) {
            for (int c = 0; c < Channels; ++c)
                out[c] = blendBytes(
                    position, [&](int x, int y) { return taps[y * kStep + x * Channels + c]; });
        } else {
            Interpolator<T, Channels, Taps>::pixel(taps, kStep, position, out);
        }
    }

    //! Interior pixels from rows that have others too, collected until they fill a register.
    struct Stragglers {
        int x[2 * kWords];
        int y[2 * kWords];
        uint8_t* out[2 * kWords];
        int count = 0;
    };

    //! Takes the last of them, as many as a register holds.
    PIXELOPS_INLINE void sampleStragglers(Stragglers& some) const {
        const int first = v_max(some.count - kWords, 0);
        for (int i = some.count; i < kWords; ++i) {
            some.x[i] = some.x[0];
            some.y[i] = some.y[0];
        }
        uint8_t pixels[kWords * kPixelBytes];
        sampleInterior(some.x + first, some.y + first, 1, pixels, 0);
        for (int i = first; i < some.count; ++i)
            std::memcpy(some.out[i], pixels + (i - first) * kPixelBytes, kPixelBytes);
        some.count = first;
    }

    __attribute__((noinline)) void sampleAnywhere(const Patch& patch, uint8_t* out,
                                                  ptrdiff_t outStep) const {
        constexpr unsigned kAll = (1 << kWords) - 1;
        const unsigned exists = kAll >> (kWords - patch.columns);
        const Bounds bounds = sampling_.bounds;
        const Bounds interior = interior_;
        const Fill fill(sampling_);
        Stragglers stragglers;
        for (int row = 0; row < patch.rows; ++row, out += outStep) {
            prefetchLaterStrip(out);
            const int* const xs = patch.x + row * kWords;
            const int* const ys = patch.y + row * kWords;
            const unsigned inside = v_signmask(interior.contain(vx_load(xs), vx_load(ys))) & exists;
            if (inside == kAll) {
                sampleInterior(xs, ys, 1, out, 0);
                continue;
            }
            const unsigned sampled = v_signmask(bounds.contain(vx_load(xs), vx_load(ys))) & exists;
            if (sampled != exists && !sampling_.keepsOutliers) fill.write(out, patch.columns);
            forLanes(sampled & ~inside,
                     [&](int i) { sampleEdge({xs[i], ys[i]}, out + i * kPixelBytes); });
            forLanes(inside, [&](int i) {
                stragglers.x[stragglers.count] = xs[i];
                stragglers.y[stragglers.count] = ys[i];
                stragglers.out[stragglers.count++] = out + i * kPixelBytes;
            });
            if (stragglers.count >= kWords) sampleStragglers(stragglers);
        }
        if (stragglers.count > 0) sampleStragglers(stragglers);
    }

    const Sampling& sampling_;
    View image_;
    int firstRow_ = 0;
    Bounds interior_{};
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
