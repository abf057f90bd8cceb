// The box filter. A block sums down the columns for a few output rows, into shared memory; sums
// along those rows there; then divides and stores. A tall window is first summed down by a kernel
// of its own, into scratch. In both directions, neighbouring windows share the part that they have
// in common.
#include "cuda/words.cuh"
#include "math/box.hpp"
#include "runtime/gpu/resources.hpp"

namespace cv::pixelops::detail {
namespace {

//! Samples that a lane loads or stores together.
constexpr int kGroup = 4;
constexpr int kBandRows = kBlockWarps;
//! Adjacent windows along a row that one lane sums. Odd, so that lanes meet different banks.
constexpr int kRun = 7;
constexpr int kWideWindow = 3 * kRun;
constexpr size_t kMostSharedBytes = 47 << 10;

template <class Sum>
struct alignas(16) Group {
    Sum at[kGroup];

    __device__ Group operator+(const Group& other) const {
        return {
            {at[0] + other.at[0], at[1] + other.at[1], at[2] + other.at[2], at[3] + other.at[3]}};
    }
    __device__ Group operator-(const Group& other) const {
        return {
            {at[0] - other.at[0], at[1] - other.at[1], at[2] - other.at[2], at[3] - other.at[3]}};
    }
};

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

//! sums[i] is the sum of term(i) to term(i + window - 1).
template <int Count, class Value, class Term>
__device__ __forceinline__ void sumWindows(Value (&sums)[Count], int window, const Term& term) {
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

//! Calls `body` with a function from a row of the source to a group of its samples, from `first`
//! on. Each way of loading gets its own copy of `body`, so that its loads are in flight together.
template <class T, class Sum, class Body>
__device__ __forceinline__ void withGroupAt(const BoxPlan& plan, const View& src, int first,
                                            const Body& body) {
    const auto scaledUp = [&](T sample) {
        if constexpr (std::is_floating_point_v<T>)
            return static_cast<Sum>(sample) * static_cast<Sum>(plan.prescale);
        return static_cast<Sum>(sample);
    };
    using Packed = WordsOf<T, kGroup>;
    const uint8_t* const column = src.data + ptrdiff_t{first} * sizeof(T);
    const bool isInside = first >= 0 && first + kGroup <= src.cols * plan.channels;
    if (isInside && (misalignment(column, alignof(Packed)) | src.step % alignof(Packed)) == 0) {
        return body([&](int row) {
            const Packed words = *reinterpret_cast<const Packed*>(column + row * src.step);
            Group<Sum> group;
#pragma unroll
            for (int i = 0; i < kGroup; ++i) group.at[i] = scaledUp(words.template element<T>(i));
            return group;
        });
    }
    int sources[kGroup];
#pragma unroll
    for (int i = 0; i < kGroup; ++i) {
        const int channel = isInside ? 0 : positiveModulo(first + i, plan.channels);
        const int pixel = isInside ? 0
                                   : borderIndex((first + i - channel) / plan.channels, plan.x.size,
                                                 plan.x.border);
        sources[i] = isInside            ? first + i
                     : pixel == kNoPixel ? -1
                                         : pixel * plan.channels + channel;
    }
    body([&](int row) {
        Group<Sum> group;
#pragma unroll
        for (int i = 0; i < kGroup; ++i)
            group.at[i] = sources[i] < 0 ? Sum() : scaledUp(src.row<T>(row)[sources[i]]);
        return group;
    });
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

    template <class Load>
    __device__ __forceinline__ auto term(int tap, const Load& load) const {
        const int row = sources[v_min(tap, last)];
        return row == kNoPixel ? decltype(load(0)){} : load(row);
    }
};

extern __shared__ __align__(16) uint8_t sharedMemory[];

//! For tall windows. A lane takes a group of columns down a band that is no taller than the window.
template <class T, class Sum>
__global__ void __launch_bounds__(kBlockThreads)
    sumDown(Tiles tiles, BoxPlan plan, View src, View sums) {
    const auto [top, span] = tiles.at(blockIdx.x);
    const int height = v_min(tiles.bandRows, tiles.rows.end - top);
    const int first = (span * kBlockThreads + static_cast<int>(threadIdx.x)) * kGroup;
    const BandRows rows(plan.y, top, height, reinterpret_cast<int*>(sharedMemory));
    awaitEarlierKernels();
    if (first >= src.cols * plan.channels) return;

    withGroupAt<T, Sum>(plan, src, first, [&, top = top](const auto& load) {
        constexpr int kAhead = sizeof(Sum) == 4 ? 8 : 4;
        const auto out = [&](int y) -> Group<Sum>& {
            return sums.row<Group<Sum>>(top + y)[first / kGroup];
        };
        // Calls `use` for each term in turn, with several of them loaded ahead of its stores.
        const auto forTerms = [&](int count, const auto& termAt, const auto& use) {
            for (int base = 0; base < count; base += kAhead) {
                decltype(termAt(0)) terms[kAhead];
#pragma unroll
                for (int i = 0; i < kAhead; ++i) terms[i] = termAt(v_min(base + i, count - 1));
#pragma unroll
                for (int i = 0; i < kAhead; ++i) {
                    if (base + i < count) use(base + i, terms[i]);
                }
            }
        };
        const int window = plan.y.window;
        Group<Sum> total{};
        forTerms(
            window, [&](int i) { return rows.term(window - 1 - i, load); },
            [&](int i, const Group<Sum>& term) {
                total = total + term;
                if (window - 1 - i < (std::is_integral_v<T> ? 1 : height))
                    out(window - 1 - i) = total;
            });
        if constexpr (std::is_integral_v<T>) {
            forTerms(
                height - 1, [&](int i) { return rows.term(window + i, load) - rows.term(i, load); },
                [&](int i, const Group<Sum>& change) { out(i + 1) = total = total + change; });
        } else {
            struct Parts {
                Group<Sum> upper, entering;
            };
            total = {};
            forTerms(
                height - 1,
                [&](int i) {
                    return Parts{out(i + 1), rows.term(window + i, load)};
                },
                [&](int i, const Parts& parts) {
                    total = total + parts.entering;
                    out(i + 1) = parts.upper + total;
                });
        }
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

//! One warp sums along one row. A wide window is put together from the totals of runs.
template <class Sum>
__device__ __forceinline__ void sumAlong(const BoxPlan& plan, const Layout& layout, int count,
                                         const Sum* in, Sum* totals, Sum* out) {
    const int channels = plan.channels;
    const int window = plan.x.window;
    const auto startOf = [&](unsigned run) {
        return (channels == 3 ? run / 3 : run >> (channels / 2)) * (kRun - 1) * channels + run;
    };
    const int wholeRuns = window >= kWideWindow ? window / kRun - 1 : 0;
    if (wholeRuns > 0) {
        for (int run = laneIndex(); run < layout.runs; run += kWarp) {
            Sum total = 0;
#pragma unroll
            for (int i = 0; i < kRun; ++i) total += in[startOf(run) + i * channels];
            totals[run] = total;
        }
        __syncwarp();
    }
    for (int run = laneIndex(); static_cast<int>(startOf(run)) < count; run += kWarp) {
        const auto term = [&](int i) { return in[startOf(run) + i * channels]; };
        Sum sums[kRun];
        if (wholeRuns > 0) {
            Sum shared = term(kRun - 1);
            for (int i = 1; i <= wholeRuns; ++i) shared += totals[run + i * channels];
            for (int i = (wholeRuns + 1) * kRun; i < window; ++i) shared += term(i);
            completeWindows(sums, shared, window, term);
        } else {
            sumWindows(sums, window, term);
        }
#pragma unroll
        for (int i = 0; i < kRun; ++i) out[startOf(run) + i * channels] = sums[i];
    }
    __syncwarp();
}

//! One warp divides and stores one row, whose first sample is `first`.
template <class Dst, class Real, class Sum>
__device__ __noinline__ void divideRow(const BoxPlan plan, const Sum* sums, int first, int count,
                                       int y, int cols, uint8_t* row) {
    const int rowsCounted = plan.y.counted(y);
    const Divisor<Real> whole(plan,
                              static_cast<Real>(plan.normalize ? rowsCounted * plan.x.window : 1));
    const auto output = [](const Divisor<Real>& divisor, Sum sum) {
        if constexpr (std::is_integral_v<Dst>) {
            const int floor = v_floor(divisor.template beforeFloor<Dst>(static_cast<Real>(sum)));
            return static_cast<Dst>(v_max(v_min(floor, kHighest<Dst>), kLowest<Dst>));
        } else {
            return static_cast<Dst>(divisor.quotient(static_cast<Real>(sum)));
        }
    };
    using Packed = WordsOf<Dst, kGroup>;
    Dst* const out = reinterpret_cast<Dst*>(row) + first;
    const bool excludes = plan.normalize && plan.x.border == Border::Exclude;
    const int begin = clamped(excludes ? -plan.x.first * plan.channels - first : 0, 0, count);
    const int end = clamped(
        excludes ? (plan.x.size - plan.x.first - plan.x.window + 1) * plan.channels - first : count,
        begin, count);
    const int groupsBegin =
        v_min<int>(begin + (-misalignment(out + begin, alignof(Packed)) & (alignof(Packed) - 1)) /
                               static_cast<int>(sizeof(Dst)),
                   end);
    const int groupsEnd = groupsBegin + (end - groupsBegin) / kGroup * kGroup;
    for (int at = groupsBegin + laneIndex() * kGroup; at < groupsEnd; at += kWarp * kGroup) {
        const Group<Sum> group =
            groupsBegin % kGroup == 0
                ? *reinterpret_cast<const Group<Sum>*>(sums + at)
                : Group<Sum>{{sums[at], sums[at + 1], sums[at + 2], sums[at + 3]}};
        *reinterpret_cast<Packed*>(out + at) =
            wordsOf<Dst, kGroup>([&](int i) { return output(whole, group.at[i]); });
    }
    for (int i = laneIndex(); i < count - (groupsEnd - groupsBegin); i += kWarp) {
        const int at = i < groupsBegin ? i : i - groupsBegin + groupsEnd;
        const int counted = rowsCounted * plan.x.counted((first + at) / plan.channels);
        out[at] =
            output(excludes ? Divisor<Real>(plan, static_cast<Real>(counted)) : whole, sums[at]);
    }
}

template <class Real, class Sum, class... Arguments>
__device__ __forceinline__ void divideRowIn(const BoxPlan& plan, const Sum* sums,
                                            Arguments... arguments) {
    if (plan.dst == Depth::F32) divideRow<float, Real>(plan, sums, arguments...);
    if constexpr (!std::is_same_v<Sum, float>) {
        if (plan.dst == Depth::U8) divideRow<uint8_t, Real>(plan, sums, arguments...);
        if (plan.dst == Depth::U16) divideRow<uint16_t, Real>(plan, sums, arguments...);
        if (plan.dst == Depth::S16) divideRow<int16_t, Real>(plan, sums, arguments...);
        if (plan.dst == Depth::S32) divideRow<int, Real>(plan, sums, arguments...);
    }
    if constexpr (kIsDouble<Real>) {
        if (plan.dst == Depth::F64) divideRow<double, Real>(plan, sums, arguments...);
    }
}

//! `summed` is what is still to be added up, which after sumDown() is a window of one row.
template <class T, class Sum, bool Spills>
__global__ void __launch_bounds__(kBlockThreads)
    filter(Tiles tiles, BoxPlan plan, BoxPlan summed, Layout layout, View src, View dst) {
    __shared__ int rowTable[64];
    Sum* const memory = Spills ? reinterpret_cast<Sum*>(layout.spilled) +
                                     size_t{blockIdx.x} * kBandRows * layout.rowSamples()
                               : reinterpret_cast<Sum*>(sharedMemory);
    const auto [top, span] = tiles.at(blockIdx.x);
    const int height = v_min(kBandRows, tiles.rows.end - top);
    const int first = span * layout.span;
    const int count = v_min(layout.span, dst.cols * plan.channels - first);
    const BandRows rows(summed.y, top, height, rowTable);
    awaitEarlierKernels();

    const int needed = layout.lead + count + (plan.x.window - 1) * plan.channels;
    for (int at = static_cast<int>(threadIdx.x) * kGroup; at < needed;
         at += kBlockThreads * kGroup) {
        withGroupAt<T, Sum>(
            summed, src, first + plan.x.first * plan.channels - layout.lead + at,
            [&](const auto& load) {
                Group<Sum> sums[kBandRows];
                sumWindows(sums, summed.y.window, [&](int tap) { return rows.term(tap, load); });
#pragma unroll
                for (int i = 0; i < kBandRows; ++i)
                    *reinterpret_cast<Group<Sum>*>(memory + i * layout.rowSamples() + at) = sums[i];
            });
    }
    __syncthreads();
    if (warpIndex() >= height) return;

    Sum* const columns = memory + warpIndex() * layout.rowSamples();
    Sum* const totals = columns + layout.pitch;
    Sum* const sums = totals + ceilDiv(layout.runs, kGroup) * kGroup;
    sumAlong(plan, layout, count, columns + layout.lead, totals, sums);
    const int y = top + warpIndex();
    if (std::is_same_v<Sum, double> || (std::is_same_v<Sum, int> && plan.dividesInDoubles)) {
        divideRowIn<double>(plan, sums, first, count, y, dst.cols, dst.row(y));
    } else if constexpr (!std::is_same_v<Sum, double>) {
        divideRowIn<float>(plan, sums, first, count, y, dst.cols, dst.row(y));
    }
}

template <class Sum>
size_t tileBytes(const Layout& layout) {
    return sizeof(Sum) * kBandRows * layout.rowSamples();
}

Layout layoutWith(const BoxPlan& plan, int span) {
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
    const int wanted = std::max(gTune[5], ceilDiv(4 * halo, kWarp * kRun));
    for (int turns = wanted; turns > wanted / 16; --turns) {
        if (tileBytes<Sum>(ofTurns(turns)) <= kMostSharedBytes) return ofTurns(turns);
    }
    return ofTurns(wanted);
}

template <class T, class Sum>
void launchBox(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
               CudaStream stream) {
    Layout layout = layoutFor<Sum>(plan);
    const bool spills = tileBytes<Sum>(layout) > kMostSharedBytes;
    const auto tilesOf = [&](Rows part) {
        return Tiles(part, kBandRows, dst.cols * plan.channels, layout.span);
    };
    const auto gridOf = [&](Rows part) {
        return Grid{tilesOf(part).count(), kBlockThreads, spills ? 0 : tileBytes<Sum>(layout)};
    };
    if (plan.y.window <= gTune[9] && !spills) {
        return launchBlocks<filter<T, Sum, false>>(gridOf(rows), stream, tilesOf(rows), plan, plan,
                                                   layout, src, dst);
    }

    const size_t step = sizeof(Sum) * ceilDiv(src.cols * plan.channels, kGroup) * kGroup;
    const size_t bandBytes =
        kBandRows * step + (spills ? tilesOf(rows).spans * tileBytes<Sum>(layout) : 0);
    const int bands = ceilDiv(rows.count(), kBandRows);
    const int stripBands =
        ceilDiv<size_t>(bands, ceilDiv(bands * bandBytes, size_t(gTune[15]) << 20));
    const auto scratch = gpu::deviceScratch(stripBands * bandBytes, stream);
    layout.spilled = scratch.get() + stripBands * kBandRows * step;

    BoxPlan summed = plan;
    summed.y = {1, 0, rows.end, Border::Zero};
    summed.prescale = 1;
    const int tallBand = std::min(plan.y.window, std::max(16, plan.y.window / gTune[14]));
    for (int top = rows.begin; top < rows.end; top += stripBands * kBandRows) {
        const Rows strip{top, std::min(top + stripBands * kBandRows, rows.end)};
        const View sums{scratch.get() - top * step, static_cast<ptrdiff_t>(step), strip.end,
                        src.cols};
        const Tiles tall(strip, tallBand, src.cols * plan.channels, kBlockThreads * kGroup);
        launchBlocks<sumDown<T, Sum>>(
            {tall.count(), kBlockThreads, sizeof(int) * (plan.y.window + tallBand)}, stream, tall,
            plan, src, sums);
        withFlag(spills, [&](auto flag) {
            launchBlocks<filter<Sum, Sum, flag>>(gridOf(strip), stream, tilesOf(strip), plan,
                                                 summed, layout, sums, dst);
        });
    }
}

}  // namespace

template <>
void cudaKernel(const BoxPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withBoxTypes(plan, [&](auto sample, auto sum) {
        launchBox<decltype(sample), decltype(sum)>(plan, views[BoxPlan::kSrc], views[BoxPlan::kDst],
                                                   rows, stream);
    });
}

}  // namespace cv::pixelops::detail
