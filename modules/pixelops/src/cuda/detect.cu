// Envelope detection in floats. A block takes a stretch of four lines into shared memory, side by
// side, and a thread detects one output of each; every lane reads the same tap at the same time.
#include "cuda/words.cuh"
#include "math/detect.hpp"
#include "math/pack.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kLines = 4;
constexpr int kMostStaged = 2700;

using Samples = Pack<float, kLines>;

//! Skips a place in every eight, so that lanes a power of two apart meet different banks.
__host__ __device__ constexpr int skewed(int index) {
    return index + (index >> 3);
}

//! Without room to stage its stretch, a block reads it where it is. If an output has many
//! detections, the block's threads share those of a single one.
enum class Way { Staged, Direct, Shared };

constexpr int kManyDetections = 32;

template <class T, Way Chosen>
__global__ void __launch_bounds__(kBlockThreads)
    detect(Tiles tiles, int spanOutputs, DetectPlan plan, View src, View dst) {
    extern __shared__ float4 staged[];
    const auto [top, span] = tiles.at(blockIdx.x);
    const int first = span * spanOutputs;
    const int last = v_min(first + spanOutputs, dst.cols) - 1;
    const int begin = plan.windowStart(first, 0, src.cols);
    const int end = plan.windowStart(last, plan.averaging - 1, src.cols) + plan.tapCount;
    const int channels = plan.detector == Detector::Quadrature ? 2 : 1;
    const T* lines[kLines];
    for (int i = 0; i < kLines; ++i) lines[i] = src.row<T>(v_min(top + i, tiles.rows.end - 1));
    const auto load = [&](int j, int channel) {
        return Samples::of([&](int i) {
            return static_cast<float>(lines[i][clamped(j, 0, src.cols - 1) * channels + channel]);
        });
    };
    const auto sampleAt = [&](int j) {
        const Samples samples =
            channels == 2 ? magnitude(load(j, 0), load(j, 1)) : plan.prepared(load(j, 0));
        return j >= 0 && j < src.cols ? samples : splat<Samples>(0);
    };
    awaitEarlierKernels();
    if constexpr (Chosen == Way::Staged) {
        for (int j = v_max(begin, 0) + static_cast<int>(threadIdx.x) / kLines * 16;
             j < v_min(end, src.cols); j += kBlockThreads / kLines * 16) {
            prefetch(src.row<T>(v_min(top + laneIndex() % kLines, tiles.rows.end - 1)) +
                     j * channels);
        }
#pragma unroll 3
        for (int at = static_cast<int>(threadIdx.x); at < end - begin; at += kBlockThreads) {
            const Samples samples = sampleAt(begin + at);
            staged[skewed(at)] = {samples.at[0], samples.at[1], samples.at[2], samples.at[3]};
        }
        __syncthreads();
    }

    const int thread = static_cast<int>(threadIdx.x);
    const int output = Chosen == Way::Shared ? first : first + thread;
    if (output > last) return;
    Samples totals[] = {splat<Samples>(0)};
    int start = 0;
    const auto sample = [&](int /*detection*/, int k) {
        if constexpr (Chosen != Way::Staged) return sampleAt(start + k);
        const float4 samples = staged[skewed(start - begin + k)];
        return Samples{samples.x, samples.y, samples.z, samples.w};
    };
    if constexpr (Chosen == Way::Shared) {
        // One thread adds them up, in the order that every back end keeps.
        __shared__ Samples detected[kBlockThreads];
        for (int base = 0; base < plan.averaging; base += kBlockThreads) {
            const int count = v_min(kBlockThreads, plan.averaging - base);
            Samples own[] = {splat<Samples>(0)};
            start = plan.windowStart(output, base + v_min(thread, count - 1), src.cols);
            plan.detect(own, sample);
            __syncthreads();
            detected[thread] = own[0];
            __syncthreads();
            for (int i = 0; thread == 0 && i < count; ++i) totals[0] = totals[0] + detected[i];
        }
        if (thread > 0) return;
    } else {
        for (int detection = 0; detection < plan.averaging; ++detection) {
            start = plan.windowStart(output, detection, src.cols);
            plan.detect(totals, sample);
        }
    }
    if (plan.passesThrough(start, src.cols)) totals[0] = sample(0, plan.tapCount / 2);
    const float factor = plan.factorAt(output);
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
        if (top + i < tiles.rows.end) dst.row<float>(top + i)[output] = totals[0].at[i] * factor;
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
    const double spacing =
        std::ldexp(static_cast<double>(plan.step) * plan.averaging, -DetectPlan::kStepBits);
    const int fitting = static_cast<int>((kMostStaged - plan.tapCount - 2) / spacing);
    const Way way = plan.averaging >= kManyDetections ? Way::Shared
                    : fitting >= 4                    ? Way::Staged
                                                      : Way::Direct;
    const bool stages = way == Way::Staged;
    const int outputs = way == Way::Shared ? 1
                        : stages           ? std::min(fitting, kBlockThreads)
                                           : kBlockThreads;
    const Tiles tiles(rows, kLines, dst.cols, outputs);
    const size_t sharedBytes =
        stages ? sizeof(float4) * skewed(static_cast<int>(outputs * spacing) + plan.tapCount + 2)
               : 0;
    withType<int16_t, int, float>(plan.depth, [&]<class T>() {
        withConstant<Way::Staged, Way::Direct, Way::Shared>(way, [&](auto chosen) {
            launchBlocks<detect<T, chosen>>({tiles.count(), kBlockThreads, sharedBytes}, stream,
                                            tiles, outputs, plan, src, dst);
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
