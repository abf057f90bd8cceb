// The fringe pipeline. A warp takes a span of a row, and a lane four adjacent pixels of it.
#include "cuda/planes.cuh"
#include "math/fringe.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kPixels = 4;

//! The usual sequence has up to four periods of four steps, in aligned rows of integers, and no
//! error table. Its kernel has all frames in flight at once, and keeps them in shared memory.
constexpr int kUsualSteps = 4;
constexpr int kUsualFrames = 4 * kUsualSteps;
constexpr int kUsualViews = kUsualFrames + 2;

template <class T>
using FrameWords = WordsOf<T, kPixels>[kUsualFrames][kBlockThreads];

template <bool IsUsual>
using PlanesFor = std::conditional_t<IsUsual, Planes<kUsualViews>, Planes<>>;

//! See math/fringe.hpp.
template <bool IsUsual>
struct Pixels {
    using Real = Pack<float, kPixels>;
    static constexpr int kFramesTogether = 4;

    const PlanesFor<IsUsual>& planes;
    const float* errors;
    int first;  //!< The warp's first column.
    int y;
    const void* staged = nullptr;  //!< If IsUsual, the block's FrameWords.

    __device__ int own() const { return first + laneIndex() * kPixels; }

    template <class T, int Most, int Channels = 1>
    __device__ __forceinline__ auto frames(int view, int count) const {
        Pack<WordsOf<T, kPixels * Channels>, Most> loaded;
        if constexpr (IsUsual && std::is_integral_v<T>) {
#pragma unroll
            for (int i = 0; i < Most; ++i)
                loaded.at[i] = (*static_cast<const FrameWords<T>*>(staged))[view + i][threadIdx.x];
        } else {
            const uint8_t* rows[Most];
#pragma unroll
            for (int i = 0; i < Most; ++i) rows[i] = planes.row(view + v_min(i, count - 1), y);
            loadRows(loaded.at, rows, own() * Channels * sizeof(T),
                     planes.cols * Channels * sizeof(T));
        }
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

    __device__ bool has(int view) const { return planes.at[view].data != nullptr; }
    __device__ Real row() const { return splat<Real>(y); }
    __device__ Real columns() const {
        return Real::of([&](int i) { return static_cast<float>(own()) + static_cast<float>(i); });
    }
};

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    decodeUsual(Tiles tiles, FringePlan plan, Planes<kUsualViews> planes) {
    __builtin_assume(plan.from == FringePlan::Frames);
    __builtin_assume(plan.decoding.steps == kUsualSteps);
    __builtin_assume(!plan.decoding.usesRatio);
    __builtin_assume(plan.decoding.errorCount == 0);
    __builtin_assume(plan.unwrapping.method != Unwrapping::GrayCode);
    __shared__ FrameWords<T> staged;
    const auto [y, span] = tiles.ofWarp();
    const Pixels<true> pixels{planes, nullptr, span * kWarp * kPixels, y, staged};
    const size_t offset =
        y * planes.at[0].step + v_min(pixels.own(), planes.cols - kPixels) * sizeof(T);
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;
    WordsOf<T, kPixels> words[kUsualFrames];
    const int frames = plan.unwrapping.periods * kUsualSteps;
#pragma unroll
    for (int i = 0; i < kUsualFrames; ++i) {
        if (i < frames)
            words[i] = *reinterpret_cast<const WordsOf<T, kPixels>*>(planes.at[i].data + offset);
    }
#pragma unroll
    for (int i = 0; i < kUsualFrames; ++i) {
        if (i < frames) staged[i][threadIdx.x] = words[i];
    }
    plan.findSurface<T>(pixels);
}

template <class T, bool StopsAtWrapped>
__global__ void __launch_bounds__(kBlockThreads)
    decode(Tiles tiles, FringePlan plan, Planes<> planes) {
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
    const Pixels<false> pixels{planes, errors, span * kWarp * kPixels, y};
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
    fitHeights(Tiles tiles, HeightFitPlan plan, Planes<> planes) {
    const auto [y, span] = tiles.ofWarp();
    awaitEarlierKernels();
    if (y < tiles.rows.end) plan.apply(Pixels<false>{planes, nullptr, span * kWarp * kPixels, y});
}

Tiles spansOf(const View* views, Rows rows) {
    return {rows, 1, views[0].cols, kWarp * kPixels};
}

bool isUsual(const FringePlan& plan, const View* views) {
    const int frames = plan.unwrapping.periods * plan.decoding.steps;
    const auto isAlike = [&](const View& view) {
        return view.step == views[0].step &&
               (reinterpret_cast<uintptr_t>(view.data) | view.step) % 8 == 0;
    };
    return plan.from == FringePlan::Frames && plan.to != FringePlan::Wrapped &&
           plan.depth != Depth::F32 && plan.decoding.steps == kUsualSteps &&
           frames <= kUsualFrames && plan.decoding.errorCount == 0 &&
           plan.unwrapping.method != Unwrapping::GrayCode && views[0].cols % kPixels == 0 &&
           std::all_of(views, views + frames, isAlike);
}

}  // namespace

template <>
void cudaKernel(const FringePlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (isUsual(plan, views)) {
        return withType<uint8_t, uint16_t>(plan.depth, [&]<class T>() {
            launchWarps<decodeUsual<T>>(spansOf(views, rows), stream, plan,
                                        Planes<kUsualViews>(views, plan.viewCount()));
        });
    }
    withType<uint8_t, uint16_t, float>(plan.depth, [&]<class T>() {
        withFlag(plan.to == FringePlan::Wrapped, [&](auto stops) {
            launchWarps<decode<T, stops>>(spansOf(views, rows), stream, plan,
                                          Planes<>(views, plan.viewCount()));
        });
    });
}

template <>
void cudaKernel(const HeightFitPlan& plan, const View* views, Rows rows, CudaStream stream) {
    launchWarps<fitHeights>(spansOf(views, rows), stream, plan, Planes<>(views, plan.planes + 1));
}

}  // namespace cv::pixelops::detail
