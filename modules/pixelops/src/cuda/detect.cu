// Envelope detection in floats. A block takes a stretch of one line into shared memory, and a
// thread detects a few outputs from it; every lane reads the same tap at the same time.
#include "cuda/words.cuh"
#include "math/detect.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kOutputs = 2;
constexpr int kMostStaged = 11 << 10;

//! Skips a word in every 32, so that lanes a power of two apart meet different banks.
__host__ __device__ constexpr int skewed(int index) {
    return index + (index >> 5);
}

//! Without room to stage its stretch, a block reads it where it is.
template <class T, bool Staged, bool Skewed>
__global__ void __launch_bounds__(kBlockThreads)
    detect(Tiles tiles, DetectPlan plan, View src, View dst) {
    extern __shared__ float staged[];
    const auto [y, span] = tiles.at(blockIdx.x);
    const int first = span * kBlockThreads * kOutputs;
    const auto outputAt = [&](int i) {
        return first + i * kBlockThreads + static_cast<int>(threadIdx.x);
    };
    const int last = v_min(first + kBlockThreads * kOutputs, dst.cols) - 1;
    const int begin = plan.windowStart(first, 0, src.cols);
    const int end = plan.windowStart(last, plan.averaging - 1, src.cols) + plan.tapCount;
    const T* const line = src.row<T>(y);
    const int channels = plan.detector == Detector::Quadrature ? 2 : 1;
    const auto load = [&](int j) {
        const T* const sample = line + clamped(j, 0, src.cols - 1) * channels;
        const float value =
            plan.prepared(static_cast<float>(sample[0]), static_cast<float>(sample[channels - 1]));
        return j >= 0 && j < src.cols ? value : 0;
    };
    const auto slot = [](int index) { return Skewed ? skewed(index) : index; };
    awaitEarlierKernels();
    if constexpr (Staged) {
        constexpr int kAhead = 9;
        for (int base = static_cast<int>(threadIdx.x); base < end - begin;
             base += kAhead * kBlockThreads) {
            float values[kAhead];
#pragma unroll
            for (int i = 0; i < kAhead; ++i)
                values[i] = load(v_min(begin + base + i * kBlockThreads, end));
#pragma unroll
            for (int i = 0; i < kAhead; ++i) {
                if (base + i * kBlockThreads < end - begin)
                    staged[slot(base + i * kBlockThreads)] = values[i];
            }
        }
        __syncthreads();
    }

    float totals[kOutputs] = {};
    int starts[kOutputs] = {};
    const auto sample = [&](int i, int k) {
        return Staged ? staged[slot(starts[i] - begin + k)] : load(starts[i] + k);
    };
    for (int detection = 0; detection < plan.averaging; ++detection) {
#pragma unroll
        for (int i = 0; i < kOutputs; ++i)
            starts[i] = plan.windowStart(v_min(outputAt(i), last), detection, src.cols);
        plan.detect(totals, sample);
    }
#pragma unroll
    for (int i = 0; i < kOutputs; ++i) {
        if (outputAt(i) > last) break;
        const float total =
            plan.passesThrough(starts[i], src.cols) ? sample(i, plan.tapCount / 2) : totals[i];
        dst.row<float>(y)[outputAt(i)] = total * plan.factorAt(outputAt(i));
    }
}

constexpr int kGainRows = 8;

//! A lane works out the gain of one column, and uses it on a few rows.
__global__ void __launch_bounds__(kBlockThreads)
    amplify(Tiles tiles, GainPlan plan, View src, View dst) {
    const auto [top, span] = tiles.ofWarp();
    const int x = span * kWarp + laneIndex();
    const float gain = plan.curve.at(x);
    awaitEarlierKernels();
    if (top >= tiles.rows.end || x >= dst.cols) return;
    float samples[kGainRows];
#pragma unroll
    for (int i = 0; i < kGainRows; ++i)
        samples[i] = src.row<float>(v_min(top + i, tiles.rows.end - 1))[x];
#pragma unroll
    for (int i = 0; i < kGainRows; ++i) {
        if (top + i < tiles.rows.end) dst.row<float>(top + i)[x] = samples[i] * gain;
    }
}

}  // namespace

template <>
void cudaKernel(const DetectPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[DetectPlan::kSrc];
    const View& dst = views[DetectPlan::kDst];
    const Tiles tiles(rows, 1, dst.cols, kBlockThreads * kOutputs);
    const int64_t spacing = plan.step * plan.averaging;
    const int64_t stretch =
        (spacing * std::min(dst.cols, kBlockThreads * kOutputs) >> DetectPlan::kStepBits) +
        plan.tapCount + 2;
    const int wholeSpacing = static_cast<int>(
        (spacing + (int64_t{1} << (DetectPlan::kStepBits - 1))) >> DetectPlan::kStepBits);
    withType<int16_t, int, float>(plan.depth, [&](auto sample) {
        using T = decltype(sample);
        if (stretch > kMostStaged)
            return launchBlocks<detect<T, false, false>>({tiles.count(), kBlockThreads}, stream,
                                                         tiles, plan, src, dst);
        withFlag(wholeSpacing % gTune[17] == 0, [&](auto skews) {
            const Grid grid{tiles.count(), kBlockThreads,
                            sizeof(float) * skewed(static_cast<int>(stretch))};
            launchBlocks<detect<T, true, skews>>(grid, stream, tiles, plan, src, dst);
        });
    });
}

template <>
void cudaKernel(const GainPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& dst = views[GainPlan::kDst];
    launchWarps<amplify>(Tiles(rows, kGainRows, dst.cols, kWarp), stream, plan,
                         views[GainPlan::kSrc], dst);
}

}  // namespace cv::pixelops::detail
