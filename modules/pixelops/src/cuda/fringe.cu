// The fringe pipeline. A warp takes a span of a row, and a lane four adjacent pixels of it.
#include "cuda/words.cuh"
#include "math/fringe.hpp"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kPixels = 4;

//! Many views of one size, in the little room that a kernel's arguments have.
struct Planes {
    struct Plane {
        uint8_t* data;
        ptrdiff_t step;
    };

    Plane at[kMaxFrames + 4];
    int cols;

    Planes(const View* views, int count) : at{}, cols(views[0].cols) {
        for (int i = 0; i < count; ++i)
            at[i] = {views[i].present() ? views[i].data : nullptr, views[i].step};
    }

    __device__ uint8_t* row(int view, int y) const { return at[view].data + y * at[view].step; }
};

//! See math/fringe.hpp.
struct Pixels {
    using Real = Pack<float, kPixels>;
    static constexpr int kFramesTogether = 4;

    const Planes& planes;
    const float* errors;
    int first;  //!< The warp's first column.
    int y;

    __device__ int own() const { return first + laneIndex() * kPixels; }

    template <class T, int Most, int Channels = 1>
    __device__ __forceinline__ auto frames(int view, int count) const {
        const uint8_t* rows[Most];
#pragma unroll
        for (int i = 0; i < Most; ++i) rows[i] = planes.row(view + v_min(i, count - 1), y);
        Pack<WordsOf<T, kPixels * Channels>, Most> loaded;
        loadRows(loaded.at, rows, own() * Channels * sizeof(T), planes.cols * Channels * sizeof(T));
        return [=](int frame, int channel = 0) {
            return Real::of(
                [&](int i) { return realAt<T>(loaded.at[frame], i * Channels + channel); });
        };
    }

    template <class T>
    __device__ __forceinline__ Real load(int view) const {
        return frames<T, 1>(view, 1)(0);
    }

    __device__ __forceinline__ void loadChannels(int view, Real (&out)[4]) const {
        const auto pixels = frames<float, 1, 4>(view, 1);
#pragma unroll
        for (int c = 0; c < 4; ++c) out[c] = pixels(0, c);
    }

    __device__ Real errorAt(const Real& entry, int next) const {
        return Real::of([&](int i) { return errors[static_cast<int>(entry.at[i]) + next]; });
    }

    template <class T, int Channels, class Value>
    __device__ __forceinline__ void storeEach(int view, const Value& value) const {
        constexpr int kBytes = Channels * sizeof(T);
        storeSpan(planes.row(view, y), first * kBytes, planes.cols * kBytes,
                  wordsOf<T, kPixels * Channels>(value));
    }

    __device__ __forceinline__ void store(int view, const Real& values) const {
        storeEach<float, 1>(view, [&](int i) { return values.at[i]; });
    }

    template <int Channels>
    __device__ __forceinline__ void storeChannels(int view, const Real (&values)[Channels]) const {
        storeEach<float, Channels>(view,
                                   [&](int i) { return values[i % Channels].at[i / Channels]; });
    }

    __device__ __forceinline__ void storeMask(int view, const Real& phases) const {
        storeEach<uint8_t, 1>(view, [&](int i) { return phases.at[i] > -FLT_MAX ? 255 : 0; });
    }

    __device__ bool has(int view) const {
        return planes.at[view].data != nullptr;
    }
    __device__ Real row() const {
        return splat<Real>(y);
    }
    __device__ Real columns() const {
        return Real::of([&](int i) { return static_cast<float>(own()) + static_cast<float>(i); });
    }
};

template <class T, bool StopsAtWrapped>
__global__ void __launch_bounds__(kBlockThreads)
    decode(Tiles tiles, FringePlan plan, Planes planes) {
    __shared__ float errors[kMaxErrors + 1];
    if (plan.decoding.errorCount > 0) {
        for (int i = static_cast<int>(threadIdx.x); i <= plan.decoding.errorCount;
             i += kBlockThreads)
            errors[i] = plan.decoding.errors[i];
        __syncthreads();
    }
    const auto [y, span] = tiles.ofWarp();
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;
    const Pixels pixels{planes, errors, span * kWarp * kPixels, y};
    // Each period's frames are loaded only when its turn comes.
    if (!StopsAtWrapped && plan.from == FringePlan::Frames &&
        laneIndex() + 4 < plan.unwrapping.periods * plan.decoding.steps) {
        prefetch(planes.row(laneIndex() + 4, y) + pixels.first * sizeof(T));
    }
    if constexpr (StopsAtWrapped) {
        plan.findWrapped<T>(pixels);
    } else {
        plan.findSurface<T>(pixels);
    }
}

__global__ void __launch_bounds__(kBlockThreads)
    fitHeights(Tiles tiles, HeightFitPlan plan, Planes planes) {
    const auto [y, span] = tiles.ofWarp();
    awaitEarlierKernels();
    if (y < tiles.rows.end) plan.apply(Pixels{planes, nullptr, span * kWarp * kPixels, y});
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    drawPatterns(Tiles tiles, PatternPlan plan, Planes planes) {
    const auto [top, span] = tiles.ofWarp();
    const int x = (span * kWarp + laneIndex()) * kPixels;
    const int ownRow = top + laneIndex();
    const int height = v_min(tiles.bandRows, tiles.rows.end - top);
    awaitEarlierKernels();
    for (int frame = 0; frame < plan.frames && height > 0; ++frame) {
        // Horizontal fringes need a level for each of the band's rows, and a lane works out one.
        const auto levels = wordsOf<T, kPixels>(
            [&](int i) { return plan.level(frame, plan.horizontal ? ownRow : x + i); });
        for (int row = 0; row < height; ++row) {
            auto words = levels;
            for (uint32_t& word : words.at)
                word = __shfl_sync(~0U, word, plan.horizontal ? row : laneIndex());
            storeSpan(planes.row(frame, top + row), span * kWarp * kPixels * sizeof(T),
                      planes.cols * sizeof(T), words);
        }
    }
}

constexpr int kCountingThreads = 1024;
constexpr int kCountedTogether = 9;

__global__ void __launch_bounds__(kCountingThreads)
    countPhases(int firstPart, HistogramPlan plan, View src, View dst) {
    __shared__ int counts[kMaxErrors + 1];
    const int thread = static_cast<int>(threadIdx.x);
    const int part = firstPart + static_cast<int>(blockIdx.x);
    const Rows rows = partOf(src.rows, part, HistogramPlan::kParts);
    if (thread <= plan.bins) counts[thread] = 0;
    __syncthreads();
    awaitEarlierKernels();
    for (int x = thread; x < src.cols; x += kCountingThreads) {
        for (int top = rows.begin; top < rows.end; top += kCountedTogether) {
            float phases[kCountedTogether];
#pragma unroll
            for (int i = 0; i < kCountedTogether; ++i)
                phases[i] = top + i < rows.end ? src.row<float>(top + i)[x] : -1;
#pragma unroll
            for (const float phase : phases) {
                const int bin = static_cast<int>(plan.binOf(phase));
                if (bin < plan.bins) atomicAdd(counts + bin, 1);
            }
        }
    }
    __syncthreads();
    if (thread < plan.bins) dst.row<int>(part)[thread] = counts[thread];
}

Tiles spansOf(const View* views, Rows rows, int bandRows = 1) {
    return {rows, bandRows, views[0].cols, kWarp * kPixels};
}

}  // namespace

template <>
void cudaKernel(const FringePlan& plan, const View* views, Rows rows, CudaStream stream) {
    withType<uint8_t, uint16_t, float>(plan.depth, [&](auto sample) {
        withFlag(plan.to == FringePlan::Wrapped, [&](auto stops) {
            launchWarps<decode<decltype(sample), stops>>(spansOf(views, rows), stream, plan,
                                                         Planes(views, plan.viewCount()));
        });
    });
}

template <>
void cudaKernel(const HeightFitPlan& plan, const View* views, Rows rows, CudaStream stream) {
    launchWarps<fitHeights>(spansOf(views, rows), stream, plan, Planes(views, plan.planes + 1));
}

template <>
void cudaKernel(const PatternPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withType<uint8_t, uint16_t>(plan.depth, [&](auto sample) {
        launchWarps<drawPatterns<decltype(sample)>>(spansOf(views, rows, kWarp), stream, plan,
                                                    Planes(views, plan.frames));
    });
}

template <>
void cudaKernel(const HistogramPlan& plan, const View* views, Rows rows, CudaStream stream) {
    launchBlocks<countPhases>({static_cast<unsigned>(rows.count()), kCountingThreads}, stream,
                              rows.begin, plan, views[HistogramPlan::kSrc],
                              views[HistogramPlan::kDst]);
}

}  // namespace cv::pixelops::detail
