// The box filter. A block sums down the columns for a few output rows, into shared memory; sums
// along those rows there; then divides and stores. A tall window is first summed down by a kernel
// of its own, into scratch.
#include "cuda/box_sums.cuh"
#include "runtime/gpu/resources.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kTallestFused = 24;
constexpr size_t kMostScratchBytes = 40 << 20;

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

template <class T, class Sum>
__device__ __forceinline__ Group<Sum> termsOf(const WordsOf<T, kGroup>& words, float prescale) {
    Group<Sum> group;
#pragma unroll
    for (int i = 0; i < kGroup; ++i) {
        group.at[i] = static_cast<Sum>(words.template element<T>(i));
        if constexpr (std::is_floating_point_v<T>) group.at[i] *= prescale;
    }
    return group;
}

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

    withGroupAt<T>(plan, src, rows, first, [&, top = top](const auto& load) {
        using Packed = WordsOf<T, kGroup>;
        const auto terms = [&](const Packed& words) {
            return termsOf<T, Sum>(words, plan.prescale);
        };
        constexpr int kAhead = sizeof(Sum) == 4 ? 8 : 4;
        const auto out = [&](int y) -> Group<Sum>& {
            return sums.row<Group<Sum>>(top + y)[first / kGroup];
        };
        // Calls `use` for each term in turn, with several of them loaded ahead of its stores.
        const auto forTerms = [&](int count, const auto& fetch, const auto& use) {
            for (int base = 0; base < count; base += kAhead) {
                decltype(fetch(0)) fetched[kAhead];
#pragma unroll
                for (int i = 0; i < kAhead; ++i) fetched[i] = fetch(v_min(base + i, count - 1));
#pragma unroll
                for (int i = 0; i < kAhead; ++i) {
                    if (base + i < count) use(base + i, fetched[i]);
                }
            }
        };
        const int window = plan.y.window;
        Group<Sum> total{};
        forTerms(
            window, [&](int i) { return load(window - 1 - i); },
            [&](int i, const Packed& words) {
                total = total + terms(words);
                if (!std::is_integral_v<T> && window - 1 - i < height) out(window - 1 - i) = total;
            });
        if constexpr (std::is_integral_v<T>) {
            struct Ends {
                Packed entering, leaving;
            };
            out(0) = total;
            forTerms(
                height - 1, [&](int i) { return Ends{load(window + i), load(i)}; },
                [&](int i, const Ends& ends) {
                    out(i + 1) = total = total + terms(ends.entering) - terms(ends.leaving);
                });
        } else {
            struct Parts {
                Group<Sum> upper, entering;
            };
            total = {};
            forTerms(
                height - 1, [&](int i) { return Parts{out(i + 1), terms(load(window + i))}; },
                [&](int i, const Parts& parts) {
                    total = total + parts.entering;
                    out(i + 1) = parts.upper + total;
                });
        }
    });
}

//! One warp divides and stores one row, whose first sample is `first`.
template <class Dst, class Real, class Sum>
__device__ __noinline__ void divideRow(const BoxPlan plan, const Sum* sums, int first, int count,
                                       int y, int cols, uint8_t* row) {
    const int rowsCounted = plan.y.counted(y);
    const Divisor<Real> whole(plan,
                              static_cast<Real>(plan.normalize ? rowsCounted * plan.x.window : 1));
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
            wordsOf<Dst, kGroup>([&](int i) { return outputOf<Dst>(whole, group.at[i]); });
    }
    for (int i = laneIndex(); i < count - (groupsEnd - groupsBegin); i += kWarp) {
        const int at = i < groupsBegin ? i : i - groupsBegin + groupsEnd;
        const int counted = rowsCounted * plan.x.counted((first + at) / plan.channels);
        out[at] = outputOf<Dst>(excludes ? Divisor<Real>(plan, static_cast<Real>(counted)) : whole,
                                sums[at]);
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
    __shared__ int rowTable[kTallestFused + kBandRows];
    Sum* const memory = Spills ? reinterpret_cast<Sum*>(layout.spilled) +
                                     size_t{blockIdx.x} * kBandRows * layout.rowSamples()
                               : reinterpret_cast<Sum*>(sharedMemory);
    const Band band(tiles, layout, dst.cols * plan.channels);
    const auto [top, height, first, count] = band;
    band.forGroups<T>(summed, layout, src, rowTable, [&](int at, const auto& load) {
        Group<Sum> sums[kBandRows];
        sumWindows<false>(sums, summed.y.window,
                          [&](int tap) { return termsOf<T, Sum>(load(tap), summed.prescale); });
#pragma unroll
        for (int i = 0; i < kBandRows; ++i)
            *reinterpret_cast<Group<Sum>*>(memory + i * layout.rowSamples() + at) = sums[i];
    });
    if (warpIndex() >= height) return;

    const Sum* const sums =
        sumAlong(plan, layout, count, memory + warpIndex() * layout.rowSamples());
    const int y = top + warpIndex();
    if (std::is_same_v<Sum, double> || (std::is_same_v<Sum, int> && plan.dividesInDoubles)) {
        divideRowIn<double>(plan, sums, first, count, y, dst.cols, dst.row(y));
    } else if constexpr (!std::is_same_v<Sum, double>) {
        divideRowIn<float>(plan, sums, first, count, y, dst.cols, dst.row(y));
    }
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
    if (plan.y.window <= kTallestFused && !spills) {
        return launchBlocks<filter<T, Sum, false>>(gridOf(rows), stream, tilesOf(rows), plan, plan,
                                                   layout, src, dst);
    }

    const size_t step = sizeof(Sum) * ceilDiv(src.cols * plan.channels, kGroup) * kGroup;
    const size_t bandBytes =
        kBandRows * step + (spills ? tilesOf(rows).spans * tileBytes<Sum>(layout) : 0);
    const int bands = ceilDiv(rows.count(), kBandRows);
    const int stripBands = ceilDiv<size_t>(bands, ceilDiv(bands * bandBytes, kMostScratchBytes));
    const auto scratch = gpu::deviceScratch(stripBands * bandBytes, stream);
    layout.spilled = scratch.get() + stripBands * kBandRows * step;

    BoxPlan summed = plan;
    summed.y = {1, 0, rows.end, Border::Zero};
    summed.prescale = 1;
    const int tallBand = std::min(plan.y.window, std::max(16, plan.y.window / 3));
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
    if (launchSmallBox(plan, views[BoxPlan::kSrc], views[BoxPlan::kDst], rows, stream)) return;
    if (plan.isMeanOfFewBytes())
        return launchByteMeans(plan, views[BoxPlan::kSrc], views[BoxPlan::kDst], rows, stream);
    withBoxTypes(plan, [&]<class T, class Sum>() {
        launchBox<T, Sum>(plan, views[BoxPlan::kSrc], views[BoxPlan::kDst], rows, stream);
    });
}

}  // namespace cv::pixelops::detail
