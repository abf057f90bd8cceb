// What the box kernels share: sums down the columns into shared memory, and along the rows there.
// In both directions, neighbouring windows share the part that they have in common.
#pragma once

#include "cuda/words.cuh"
#include "math/box.hpp"

namespace cv::pixelops::detail {

//! Samples that a lane loads or stores together.
constexpr int kGroup = 4;
constexpr int kBandRows = kBlockWarps;
//! Adjacent windows along a row that one lane sums. Odd, so that lanes meet different banks.
constexpr int kRun = 7;
constexpr int kWideWindow = 3 * kRun;
constexpr size_t kMostSharedBytes = 47 << 10;

//! Given the part that `Count` consecutive windows share, adds what each has before and after it.
//! Nothing is subtracted, so a NaN or a huge value stays in the windows that hold it.
template <int Count, class Value, class Term>
__device__ __forceinline__ void completeWindows(Value (&sums)[Count], const Value& shared,
                                                int window, const Term& term) {
    sums[Count - 1] = shared;
#pragma unroll
    for (int i = Count - 2; i >= 0; --i) sums[i] = sums[i + 1] + term(i);
    Value after = term(window);
#pragma unroll
    for (int i = 1; i < Count; ++i) {
        sums[i] = sums[i] + after;
        if (i + 1 < Count) after = after + term(window + i);
    }
}

//! sums[i] is the sum of term(i) to term(i + window - 1). Only `Exact` terms may be subtracted.
template <bool Exact, int Count, class Value, class Term>
__device__ __forceinline__ void sumWindows(Value (&sums)[Count], int window, const Term& term) {
    if (window == 1) {
#pragma unroll
        for (int i = 0; i < Count; ++i) sums[i] = term(i);
        return;
    }
    if (Exact && window < Count) {
        Value sum{};
#pragma unroll
        for (int at = 0; at < Count - 1; ++at) {
            if (at < window) sum = sum + term(at);
        }
        sums[0] = sum;
#pragma unroll
        for (int i = 1; i < Count; ++i) sums[i] = sums[i - 1] + term(window + i - 1) - term(i - 1);
        return;
    }
    if (window < Count) {
#pragma unroll
        for (Value& sum : sums) sum = {};
#pragma unroll
        for (int at = 0; at < 2 * Count - 2; ++at) {
            const Value value = term(v_min(at, window + Count - 2));
#pragma unroll
            for (int i = 0; i < Count; ++i) {
                if (i <= at && at < i + window) sums[i] = sums[i] + value;
            }
        }
        return;
    }
    Value shared{};
#pragma unroll 6
    for (int at = Count - 1; at < window; ++at) shared = shared + term(at);
    completeWindows(sums, shared, window, term);
}

//! The source rows that a band of `height` outputs reads, worked out once for its block.
struct BandRows {
    const int* sources;
    int last;

    __device__ BandRows(const BoxAxis& axis, int top, int height, int* table)
        : sources(table), last(axis.window + height - 2) {
        for (int tap = static_cast<int>(threadIdx.x); tap <= last; tap += kBlockThreads)
            table[tap] = axis.source(top, tap);
        __syncthreads();
    }
};

//! Calls `body` with a function from a tap of the band to a group of that row's samples, from
//! `first` on. Each way of loading gets its own copy of `body`, so that its loads are in flight
//! together.
template <class T, class Body>
__device__ __forceinline__ void withGroupAt(const BoxPlan& plan, const View& src,
                                            const BandRows& rows, int first, const Body& body) {
    using Packed = WordsOf<T, kGroup>;
    const uint8_t* const column = src.data + ptrdiff_t{first} * sizeof(T);
    const bool isInside = first >= 0 && first + kGroup <= src.cols * plan.channels;
    if (isInside && (misalignment(column, alignof(Packed)) | src.step % alignof(Packed)) == 0 &&
        src.step <= INT_MAX) {
        return body([&](int tap) {
            const int row = rows.sources[v_min(tap, rows.last)];
            Packed words{};
            if (row != kNoPixel)
                words = *reinterpret_cast<const Packed*>(column +
                                                         int64_t{row} * static_cast<int>(src.step));
            return words;
        });
    }
    int sources[kGroup];
#pragma unroll
    for (int i = 0; i < kGroup; ++i) sources[i] = first + i;
#pragma unroll 1
    for (int i = 0; i < kGroup && !isInside; ++i) {
        const int channel = positiveModulo(sources[0], plan.channels);
        const int pixel =
            borderIndex((sources[0] - channel) / plan.channels, plan.x.size, plan.x.border);
        for (int k = 1; k < kGroup; ++k) sources[k - 1] = sources[k];
        sources[kGroup - 1] = pixel == kNoPixel ? kNoPixel : pixel * plan.channels + channel;
    }
    body([&](int tap) {
        const int row = rows.sources[v_min(tap, rows.last)];
        return wordsOf<T, kGroup>([&](int i) {
            return row == kNoPixel || sources[i] == kNoPixel ? T() : src.row<T>(row)[sources[i]];
        });
    });
}

//! How a block's memory is laid out. All lengths count samples.
struct Layout {
    int span;          //!< Outputs in a row of a tile.
    int lead;          //!< Before the first window, so that loads are aligned.
    int pitch;         //!< Of a row of column sums.
    int runs;          //!< Of kRun pixels in that row, for each channel.
    uint8_t* spilled;  //!< The memory of all blocks, if the window is too wide for shared memory.

    __host__ __device__ int rowSamples() const {
        return pitch + ceilDiv(runs, kGroup) * kGroup + span + 4 * kRun + kGroup;
    }
};

template <class Sum>
size_t tileBytes(const Layout& layout) {
    return sizeof(Sum) * kBandRows * layout.rowSamples();
}

inline Layout layoutWith(const BoxPlan& plan, int span) {
    const int lead = positiveModulo(plan.x.first * plan.channels, kGroup);
    const int windows = span + (plan.x.window - 1) * plan.channels;
    const int runs =
        plan.x.window < kWideWindow ? 0 : ceilDiv(windows, kRun * plan.channels) * plan.channels;
    return {span, lead, ceilDiv(lead + windows + 4 * kRun, kGroup) * kGroup, runs, nullptr};
}

//! Spans are whole turns of a warp along the row, and several windows long if that fits.
template <class Sum>
Layout layoutFor(const BoxPlan& plan) {
    const int halo = (plan.x.window - 1) * plan.channels;
    const auto ofTurns = [&](int turns) {
        return layoutWith(plan,
                          turns * kWarp / plan.channels * plan.channels * kRun / kGroup * kGroup);
    };
    const int wanted = std::max(2, ceilDiv(8 * halo, kWarp * kRun));
    for (int turns = wanted; turns > wanted / 32; --turns) {
        if (tileBytes<Sum>(ofTurns(turns)) <= kMostSharedBytes) return ofTurns(turns);
    }
    return ofTurns(wanted);
}

template <int Channels, class Sum>
__device__ __forceinline__ void sumAlong(int window, int runs, int count, const Sum* in,
                                         Sum* totals, Sum* out) {
    const auto startOf = [](unsigned run) {
        return static_cast<int>(run / Channels * (kRun - 1) * Channels + run);
    };
    for (int run = laneIndex(); run < runs; run += kWarp) {
        Sum total = 0;
#pragma unroll
        for (int i = 0; i < kRun; ++i) total += in[startOf(run) + i * Channels];
        totals[run] = total;
    }
    __syncwarp();
    for (int run = laneIndex(); startOf(run) < count; run += kWarp) {
        const auto term = [first = in + startOf(run)](int i) { return first[i * Channels]; };
        Sum sums[kRun];
        if (runs > 0) {
            Sum shared = term(kRun - 1);

#pragma unroll 4
            for (int i = 1; i < window / kRun; ++i) shared += totals[run + i * Channels];
            for (int i = window / kRun * kRun; i < window; ++i) shared += term(i);
            completeWindows(sums, shared, window, term);
        } else {
            sumWindows<std::is_integral_v<Sum>>(sums, window, term);
        }
#pragma unroll
        for (int i = 0; i < kRun; ++i) out[startOf(run) + i * Channels] = sums[i];
    }
    __syncwarp();
}

//! One warp sums along one row of a block's memory, and returns where the sums are. A wide window
//! is put together from the totals of runs.
template <class Sum>
__device__ __forceinline__ const Sum* sumAlong(const BoxPlan& plan, const Layout& layout, int count,
                                               Sum* row) {
    const Sum* const in = row + layout.lead;
    Sum* const totals = row + layout.pitch;
    Sum* const out = totals + ceilDiv(layout.runs, kGroup) * kGroup;
    if (plan.channels == 1) sumAlong<1>(plan.x.window, layout.runs, count, in, totals, out);
    if (plan.channels == 2) sumAlong<2>(plan.x.window, layout.runs, count, in, totals, out);
    if (plan.channels == 3) sumAlong<3>(plan.x.window, layout.runs, count, in, totals, out);
    if (plan.channels == 4) sumAlong<4>(plan.x.window, layout.runs, count, in, totals, out);
    return out;
}

template <class Dst, class Real, class Sum>
__device__ __forceinline__ Dst outputOf(const Divisor<Real>& divisor, Sum sum) {
    if constexpr (std::is_integral_v<Dst>) {
        const int whole =
            v_round(divisor.template beforeRounding<Dst, Sum>(static_cast<Real>(sum)));
        return static_cast<Dst>(v_max(v_min(whole, kHighest<Dst>), kLowest<Dst>));
    } else {
        return static_cast<Dst>(divisor.quotient(static_cast<Real>(sum)));
    }
}

//! The mean of under 256 bytes is the top byte of scaled(). The reciprocal's excess adds under
//! 1/255, which crosses no integer.
struct ByteMean {
    uint32_t reciprocal;
    uint32_t half;

    __host__ __device__ explicit ByteMean(uint32_t count)
        : reciprocal(ceilDiv(1U << 24, count)), half(count / 2 * reciprocal) {}

    __device__ uint32_t scaled(uint32_t sum) const { return sum * reciprocal + half; }
};

//! A block's part of the output: `height` rows from `top`, and `count` samples from `first`.
struct Band {
    int top, height, first, count;

    __device__ Band(const Tiles& tiles, const Layout& layout, int rowSamples) {
        const Tiles::Place place = tiles.at(blockIdx.x);
        top = place.y;
        height = v_min(tiles.bandRows, tiles.rows.end - top);
        first = place.span * layout.span;
        count = v_min(layout.span, rowSamples - first);
    }

    //! The block's threads share the groups of columns that its windows cover. `body` gets a
    //! group's place in a row of the block's memory, and what withGroupAt() gives.
    template <class T, class Body>
    __device__ __forceinline__ void forGroups(const BoxPlan& plan, const Layout& layout,
                                              const View& src, int* rowTable,
                                              const Body& body) const {
        const BandRows rows(plan.y, top, height, rowTable);
        awaitEarlierKernels();
        const int needed = layout.lead + count + (plan.x.window - 1) * plan.channels;
        for (int at = static_cast<int>(threadIdx.x) * kGroup; at < needed;
             at += kBlockThreads * kGroup) {
            withGroupAt<T>(plan, src, rows, first + plan.x.first * plan.channels - layout.lead + at,
                           [&](const auto& load) { body(at, load); });
        }
        __syncthreads();
    }
};

//! Returns false, having done nothing, unless the window and the depths have such a kernel.
bool launchSmallBox(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
                    CudaStream stream);

//! For a plan that isMeanOfFewBytes().
void launchByteMeans(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
                     CudaStream stream);

}  // namespace cv::pixelops::detail
