// Samples an image at one position, with the results of math/sampler.hpp.
#pragma once

#include "cuda/words.cuh"
#include "math/sampler.hpp"

namespace cv::pixelops::detail {
namespace {

template <class Real, int Taps>
__device__ constexpr WeightTable<Real, Taps> kWeights;

template <class T, int Channels>
struct alignas(Channels == 3               ? sizeof(T)
               : sizeof(T) * Channels > 16 ? 16
                                           : sizeof(T) * Channels) Pixel {
    T channels[Channels];
};

template <class T, int Channels, int Taps>
class Sampler {
    using Real = RealFor<T>;
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr int kRowBytes = Taps * kPixelBytes;
    using Row = WordsOf<T, Taps * Channels>;

public:
    using Result = Pixel<T, Channels>;

    Sampler(const Sampling& sampling, const View& image) : sampling_(sampling), image_(image) {
        // Small channels come in aligned words, which reach a little to each side.
        const int margin = sizeof(T) < 4 && kRowBytes > sizeof(T) ? ceilDiv(3, kPixelBytes) : 0;
        const Bounds interior =
            sampling.interior({margin, 0}, {image.cols - 1 - margin, image.rows - 1});
        low_ = {ceilDiv(interior.low.x, kSubpixels) * kSubpixels,
                ceilDiv(interior.low.y, kSubpixels) * kSubpixels};
        span_ = {interior.high.x - low_.x, interior.high.y - low_.y};
        hasInterior_ = span_.x >= 0 && span_.y >= 0 && image.step * image.rows < UINT_MAX;
        corner_ = image.row(firstTap<Taps>(low_.y)) + firstTap<Taps>(low_.x) * kPixelBytes;
        skipped_ = reinterpret_cast<uintptr_t>(corner_) % 4;
        alignedCorner_ = corner_ - skipped_;
    }

    __device__ bool hasInterior() const { return hasInterior_; }

    __device__ bool isInterior(Position position) const {
        return hasInterior_ && fromLow(position.x, low_.x) <= unsigned(span_.x) &&
               fromLow(position.y, low_.y) <= unsigned(span_.y);
    }

    //! Relative to the interior, and moved into it. Only if hasInterior().
    __device__ Position inward(Position position) const {
        return {__vimin_s32_relu(position.x - low_.x, span_.x),
                __vimin_s32_relu(position.y - low_.y, span_.y)};
    }

    //! Safe at any position if hasInterior(), and right if it isInterior().
    __device__ __forceinline__ Result interior(Position position) const {
        return sampleFrom(alignedCorner_, skipped_, static_cast<unsigned>(image_.step),
                          inward(position));
    }

    //! A copy in shared memory of the taps of some inward() positions.
    struct Patch {
        int corner;  //!< Where the first tap of position (0, 0) would be.
        int pitch;   //!< 0 if there is no copy.
    };

    //! The block copies the taps of the positions within `bounds`, if they fit `capacity` bytes.
    //! Rows keep their alignment, so the copy is in whole 16-byte pieces.
    template <int Threads>
    __device__ __forceinline__ Patch stage(const Bounds& bounds, uint8_t* memory,
                                           int capacity) const {
        const Position first{bounds.low.x >> kSubpixelBits, bounds.low.y >> kSubpixelBits};
        const int rows = (bounds.high.y >> kSubpixelBits) - first.y + Taps;
        const int pieces =
            ceilDiv(((bounds.high.x >> kSubpixelBits) - first.x + Taps) * kPixelBytes + 15, 16);
        const int drift = static_cast<int>(image_.step) % 16;
        const int pitch = 16 * ((pieces + (drift != 0 ? 1 : 0)) | 1) + drift;
        const int left = (first.x + firstTap<Taps>(low_.x)) * kPixelBytes;
        if (left < 15 || left + 16 * pieces > image_.cols * kPixelBytes ||
            int64_t{rows} * pitch + 32 > capacity)
            return {0, 0};

        const uint8_t* const source = corner_ + first.y * image_.step + first.x * kPixelBytes;
        const int start = misalignment(source, 16);
        constexpr int kAcross = 8;
        for (int row = static_cast<int>(threadIdx.x) / kAcross; row < rows;
             row += Threads / kAcross) {
            const int skipped = (start + row * drift) % 16;
            const uint8_t* const from = source + row * image_.step - skipped;
            uint8_t* const to = memory + start + row * pitch - skipped;
            for (int piece = laneIndex() % kAcross; piece < pieces; piece += kAcross)
                queueCopy(to + 16 * piece, from + 16 * piece);
        }
        awaitCopies();
        return {start - first.y * pitch - first.x * kPixelBytes, pitch};
    }

    __device__ __forceinline__ Result interior(Position position, const uint8_t* memory,
                                               Patch patch) const {
        return sampleFrom(memory, patch.corner, patch.pitch, inward(position));
    }

    __device__ __forceinline__ Result fill() const {
        Result result;
#pragma unroll
        for (int c = 0; c < Channels; ++c)
            result.channels[c] = reinterpret_cast<const T*>(sampling_.fill)[c];
        return result;
    }

    __device__ bool isFilled(Position position) const {
        return !sampling_.keepsOutliers && !sampling_.bounds.contain(position.x, position.y);
    }

    //! `kept` is the output's earlier value, if the sampling keeps outliers.
    __device__ __forceinline__ Result anywhere(Position position, const T* kept) const {
        const Result outside = fill();
        if (!sampling_.bounds.contain(position.x, position.y)) {
            Result result = outside;
#pragma unroll
            for (int c = 0; c < Channels && sampling_.keepsOutliers; ++c)
                result.channels[c] = kept[c];
            return result;
        }
        int columns[Taps];
#pragma unroll
        for (int i = 0; i < Taps; ++i)
            columns[i] = sampling_.across.source(firstTap<Taps>(position.x) + i, image_.cols);
        return interpolate<Taps <= 2 ? Taps : 1>(position, [&](int tap) {
            const int row = sampling_.down.source(firstTap<Taps>(position.y) + tap, image_.rows);
            return wordsOf<T, Taps * Channels>([&](int i) {
                const int column = columns[i / Channels];
                const T sample =
                    image_.row<T>(v_max(row, 0))[v_max(column, 0) * Channels + i % Channels];
                return row == kNoPixel || column == kNoPixel ? outside.channels[i % Channels]
                                                             : sample;
            });
        });
    }

private:
    static __device__ unsigned fromLow(int coordinate, int low) {
        return static_cast<unsigned>(coordinate) - low;
    }

    //! `corner` and all other offsets count from `aligned`, in 32 bits.
    static __device__ __forceinline__ Result sampleFrom(const uint8_t* aligned, unsigned corner,
                                                        unsigned step, Position inward) {
        const auto whole = [](unsigned coordinate) { return coordinate >> kSubpixelBits; };
        const unsigned first = corner + whole(inward.y) * step + whole(inward.x) * kPixelBytes;
        return interpolate(inward, [&](int row) { return loadRow(aligned, first + step * row); });
    }

    static __device__ __forceinline__ Row loadRow(const uint8_t* aligned, unsigned offset) {
        if constexpr (sizeof(T) >= 4 || kRowBytes == sizeof(T)) {
            return wordsOf<T, Taps * Channels>(
                [&](int i) { return reinterpret_cast<const T*>(aligned + offset)[i]; });
        } else {
            constexpr int kCount = sizeof(Row) / 4;
            const int skipped = static_cast<int>(offset % 4);
            const auto* const words = reinterpret_cast<const uint32_t*>(aligned + (offset & ~3U));
            uint32_t raw[kCount + 1];
#pragma unroll
            for (int i = 0; i <= kCount; ++i)
                raw[i] = i < kCount || 4 * i < kRowBytes + skipped ? words[i] : 0;
            return shifted(raw, skipped);
        }
    }

    //! blendBytes(), two taps to an instruction.
    static __device__ __forceinline__ Result blend(Position position, const Row& upper,
                                                   const Row& lower) {
        const uint32_t across = kSubpixels + phaseOf(position.x) * 0xffffU;
        const uint32_t lowerWeights = across * phaseOf(position.y);
        // A weight of 65536 does not fit its half; on a single tap, 65535 rounds to the same byte.
        const uint32_t upperWeights =
            phaseOf(position.x | position.y) == 0 ? 0xffff : across * kSubpixels - lowerWeights;
        constexpr int kLast = sizeof(Row) / 4 - 1;
        Result result;
#pragma unroll
        for (int c = 0; c < Channels; ++c) {
            // Left and right tap of an even channel, then of the next.
            const int order = (c / 2 * 2 | (c / 2 * 2 + Channels) << 4) * 0x101 +
                              ((c | 1) < Channels ? 0x1100 : 0);
            const uint32_t above = __byte_perm(upper[0], upper[kLast], order);
            const uint32_t below = __byte_perm(lower[0], lower[kLast], order);
            const uint32_t sum =
                c % 2 == 0
                    ? __dp2a_lo(lowerWeights, below, __dp2a_lo(upperWeights, above, 0x8000U))
                    : __dp2a_hi(lowerWeights, below, __dp2a_hi(upperWeights, above, 0x8000U));
            result.channels[c] = static_cast<T>(sum >> 16);
        }
        return result;
    }

    static __device__ __forceinline__ Real weight(int coordinate, int tap) {
        if constexpr (Taps > 2) return kWeights<Real, Taps>.at[phaseOf(coordinate)][tap];
        const Real fraction = static_cast<Real>(phaseOf(coordinate)) * Real{1.0 / kSubpixels};
        return tap == 0 ? 1 - fraction : fraction;
    }

    template <int Unrolled = Taps, class RowAt>
    static __device__ __forceinline__ Result interpolate(Position position, const RowAt& rowAt) {
        Result result;
        if constexpr (Taps == 1) {
            const Row row = rowAt(0);
#pragma unroll
            for (int c = 0; c < Channels; ++c) result.channels[c] = row.template element<T>(c);
        } else if constexpr (Taps == 2 && sizeof(T) == 1) {
            result = blend(position, rowAt(0), rowAt(1));
        } else {
            // These are weightedSum()'s sums down, a whole row of taps at a time.
            Real columns[Taps * Channels] = {};
#pragma unroll Unrolled
            for (int tap = 0; tap < Taps; ++tap) {
                const Row row = rowAt(tap);
                const Real down = weight(position.y, tap);
#pragma unroll
                for (int i = 0; i < Taps * Channels; ++i)
                    columns[i] = mulAdd(realAt<T>(row, i), down, columns[i]);
            }
            Real across[Taps];
#pragma unroll
            for (int tap = 0; tap < Taps; ++tap) across[tap] = weight(position.x, tap);
#pragma unroll
            for (int c = 0; c < Channels; ++c) {
                result.channels[c] = roundedTo<T>(weightedSum<Taps, Real>(
                    across, [&](int tap) { return columns[tap * Channels + c]; }));
            }
        }
        return result;
    }

    Sampling sampling_;
    View image_;
    const uint8_t* corner_;  //!< The first tap of `low_`.
    const uint8_t* alignedCorner_;
    unsigned skipped_;
    Position low_;  //!< The interior's first position, which is a whole pixel.
    Position span_;
    bool hasInterior_;
};

}  // namespace
}  // namespace cv::pixelops::detail
