// Compression to 8 bits, a few adjacent pixels to a lane; and the search for a frame's peak, a
// block to each part.
#include "cuda/levels.cuh"
#include "cuda/parts.cuh"

namespace cv::pixelops::detail {
namespace {

//! Below this, four pixels a lane are needed to give every multiprocessor enough warps.
constexpr double kManyPixels = 2e6;

__device__ __forceinline__ float peakOfWarp(float peak) {
#pragma unroll
    for (int half = kWarp / 2; half > 0; half /= 2)
        peak = v_max(peak, __shfl_xor_sync(~0U, peak, half));
    return peak;
}

template <class T, bool IsLarge>
__global__ void __launch_bounds__(kPartThreads) findPeaks(View src, float* peaks) {
    __shared__ float ofWarps[kPartThreads / kWarp];
    const Rows rows = partOf(src.rows, static_cast<int>(blockIdx.x), PeakPlan::kPeakCount);
    awaitEarlierKernels();
    float peak = 0;
    forSamples<T, IsLarge>(src, rows,
                           [&](T sample) { peak = higherPeak(peak, static_cast<float>(sample)); });
    peak = peakOfWarp(peak);
    if (laneIndex() == 0) ofWarps[warpIndex()] = peak;
    __syncthreads();
    if (warpIndex() > 0) return;
    peak = peakOfWarp(ofWarps[laneIndex() % (blockDim.x / kWarp)]);
    if (laneIndex() == 0) peaks[blockIdx.x] = peak;
}

template <class T, int Pixels>
__global__ void __launch_bounds__(kBlockThreads)
    compress(Tiles tiles, CompressPlan plan, View src, View dst, const float* peaks) {
    constexpr int kBytes = sizeof(T);
    const auto [y, span] = tiles.ofWarp();
    const int first = span * kWarp * Pixels;
    const int* const limits = sharedLimits(plan.curve);
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    WordsOf<T, Pixels> in[1];
    loadRows(in, {src.row(y)}, (first + laneIndex() * Pixels) * kBytes, src.cols * kBytes);
    float scale = 1;
    if (plan.isRelative) {
        float peak = 0;
#pragma unroll
        for (int i = 0; i < PeakPlan::kPeakCount; i += kWarp)
            peak = v_max(peak, peaks[i + laneIndex()]);
        scale = scaleFor(peakOfWarp(peak));
    }
    storeSpan(dst.row(y), first, dst.cols, wordsOf<uint8_t, Pixels>([&](int i) {
                  const T sample = in[0].template element<T>(i);
                  const bool inFloats = std::is_same_v<T, float> || plan.isRelative;
                  const int amplitude =
                      inFloats ? __float_as_int(fmaxf(static_cast<float>(sample) * scale, 0))
                               : static_cast<int>(sample);
                  return static_cast<uint8_t>(levelOf(limits, amplitude));
              }));
}

}  // namespace

template <>
void cudaKernel(const PeakPlan& plan, const View* views, Rows /*all*/, CudaStream stream) {
    withType<uint16_t, int16_t, int, float>(plan.depth, [&]<class T>() {
        const View& src = views[PeakPlan::kSrc];
        withPartGrid(src, PeakPlan::kPeakCount, PeakPlan::kPeakCount,
                     [&](const Grid& grid, auto isLarge) {
                         launchBlocks<findPeaks<T, isLarge>>(grid, stream, src,
                                                             views[PeakPlan::kPeaks].row<float>(0));
                     });
    });
}

template <>
void cudaKernel(const CompressPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[CompressPlan::kSrc];
    const float* const peaks =
        plan.isRelative ? views[CompressPlan::kPeaks].row<float>(0) : nullptr;
    withType<uint16_t, int16_t, int, float>(plan.depth, [&]<class T>() {
        withConstant<4, 16>(1.0 * src.cols * rows.count() < kManyPixels ? 4 : 16, [&](auto pixels) {
            launchWarps<compress<T, pixels>>(Tiles(rows, 1, src.cols, kWarp * pixels), stream, plan,
                                             src, views[CompressPlan::kDst], peaks);
        });
    });
}

}  // namespace cv::pixelops::detail
