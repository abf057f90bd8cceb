// The histogram of a phase. A block counts one part of the rows, in shared memory.
#include "cuda/parts.cuh"
#include "math/histogram.hpp"

namespace cv::pixelops::detail {
namespace {

template <bool IsLarge>
__global__ void __launch_bounds__(kPartThreads)
    countPhases(int firstPart, HistogramPlan plan, View src, View dst) {
    __shared__ int counts[kMaxErrors + 1];
    const int thread = static_cast<int>(threadIdx.x);
    const int part = firstPart + static_cast<int>(blockIdx.x);
    const Rows rows = partOf(src.rows, part, plan.parts);
    if (thread < plan.bins) counts[thread] = 0;
    __syncthreads();
    awaitEarlierKernels();
    forSamples<float, IsLarge>(src, rows, [&](float phase) {
        const int bin = static_cast<int>(plan.binOf(phase));
        if (bin < plan.bins) atomicAdd(counts + bin, 1);
    });
    __syncthreads();
    if (thread < plan.bins) dst.row<int>(part)[thread] = counts[thread];
}

}  // namespace

template <>
void cudaKernel(const HistogramPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[HistogramPlan::kSrc];
    withPartGrid(src, rows.count(), plan.parts, [&](const Grid& grid, auto isLarge) {
        launchBlocks<countPhases<isLarge>>(grid, stream, rows.begin, plan, src,
                                           views[HistogramPlan::kDst]);
    });
}

}  // namespace cv::pixelops::detail
