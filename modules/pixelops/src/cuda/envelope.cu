// The FIR envelope of integers. A group of lanes runs along one window, so its loads are
// adjacent whatever the step or alignment. It does as many windows as it has lanes, then trades
// partial sums until each lane holds one whole sum to divide and compress.
#include "cuda/levels.cuh"
#include "math/envelope.hpp"

namespace cv::pixelops::detail {
namespace {

//! Lane i of a group gets the group's total of sums[i].
template <class Sum, int Group>
__device__ __forceinline__ Sum sumEach(Sum (&sums)[Group]) {
#pragma unroll
    for (int half = Group / 2; half > 0; half /= 2) {
        const bool upper = (laneIndex() & half) != 0;
#pragma unroll
        for (int i = 0; i < half; ++i) {
            const Sum given = upper ? sums[i] : sums[i + half];
            sums[i] = (upper ? sums[i + half] : sums[i]) + __shfl_xor_sync(~0U, given, half);
        }
    }
    return sums[0];
}

constexpr int kGroup = 8;
constexpr int kUnroll = 4;

template <class T, class Sum>
__global__ void __launch_bounds__(kBlockThreads, sizeof(T) == 4 ? 5 : 6)
    envelope(Tiles tiles, EnvelopePlan plan, View src, View dst) {
    const auto [y, span] = tiles.ofWarp();
    __shared__ int16_t taps[2 * kMaxHalfTaps];
    for (int k = static_cast<int>(threadIdx.x); k < 2 * plan.halfLength; k += kBlockThreads)
        taps[k] = static_cast<int16_t>(plan.tap(k));
    __syncthreads();
    const int* const limits = plan.compress ? sharedLimits(plan.curve) : nullptr;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    const T* const line = src.row<T>(y);
    const int member = laneIndex() % kGroup;
    const int output = span * kWarp + laneIndex();
    const int j = v_min(output, dst.cols - 1) * plan.step;
    const int length = 2 * plan.halfLength;

    // A window that leaves the line is moved inside it, and its sum is not used.
    const int ownStart = v_max(v_min(j - plan.halfLength, src.cols - length), 0);
    const T* windows[kGroup];
    Sum sums[kGroup] = {};
#pragma unroll
    for (int i = 0; i < kGroup; ++i)
        windows[i] = line + __shfl_sync(~0U, ownStart, i, kGroup) + member;
    const int readable = length <= src.cols ? length - member : 0;
    for (int base = 0; base < readable; base += kGroup * kUnroll) {
        int samples[kUnroll][kGroup];
#pragma unroll
        for (int i = 0; i < kGroup; ++i) {
#pragma unroll
            for (int u = 0; u < kUnroll; ++u) {
                const int k = base + u * kGroup;
                samples[u][i] = k < readable ? __ldg(windows[i] + k) : 0;
            }
        }
#pragma unroll
        for (int u = 0; u < kUnroll; ++u) {
            const int tap = taps[v_min(base + u * kGroup + member, length - 1)];
#pragma unroll
            for (int i = 0; i < kGroup; ++i) sums[i] += Sum{negatedMagnitude(samples[u][i])} * tap;
        }
    }
    const Sum sum = sumEach(sums);

    if (output >= dst.cols) return;
    const int amplitude = plan.isFiltered(j, src.cols) ? filteredEnvelope(sum, plan.divisor)
                                                       : unfilteredEnvelope(line[j]);
    if (plan.compress) {
        dst.row(y)[output] = static_cast<uint8_t>(levelOf(limits, amplitude));
    } else {
        dst.row<int>(y)[output] = amplitude;
    }
}

template <class T, class Sum>
void launchEnvelope(const EnvelopePlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& dst = views[EnvelopePlan::kDst];
    launchWarps<envelope<T, Sum>>(Tiles(rows, 1, dst.cols, kWarp), stream, plan,
                                  views[EnvelopePlan::kSrc], dst);
}

}  // namespace

template <>
void cudaKernel(const EnvelopePlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.depth == Depth::S32) return launchEnvelope<int, int64_t>(plan, views, rows, stream);
    if (plan.sumBits > 31) return launchEnvelope<int16_t, int64_t>(plan, views, rows, stream);
    launchEnvelope<int16_t, int>(plan, views, rows, stream);
}

}  // namespace cv::pixelops::detail
