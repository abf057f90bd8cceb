// The floor. Every thread makes about two 16-byte accesses to the larger buffer, or as many as give
// it one in the smaller, and a warp's accesses are adjacent.
#include "cuda/launch.cuh"
#include "math/floor.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kThreads = 256;
constexpr int kInFlight = 4;

__global__ void __launch_bounds__(kThreads)
    pass(const uint4* in, size_t inCount, uint4* out, size_t outCount) {
    const size_t threads = size_t{gridDim.x} * kThreads;
    const size_t first = size_t{blockIdx.x} * kThreads + threadIdx.x;
    awaitEarlierKernels();
    uint4 mixed{};
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
        const uint4 read = first + i * threads < inCount ? in[first + i * threads] : uint4{};
        mixed = {mixed.x ^ read.x, mixed.y ^ read.y, mixed.z ^ read.z, mixed.w ^ read.w};
    }
    for (size_t at = first; at < outCount; at += threads) out[at] = mixed;
    // Keeps the loads of the threads that have nothing to store.
    if ((mixed.x & mixed.y & mixed.z & mixed.w) == ~0U) out[0] = mixed;
}

}  // namespace

template <>
void cudaKernel(const FloorPlan& /*plan*/, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[FloorPlan::kSrc];
    const View& dst = views[FloorPlan::kDst];
    const auto count = [&](const View& view) { return size_t{1} * rows.count() * view.cols / 16; };
    const size_t threads =
        ceilDiv<size_t>(std::max(count(src), count(dst)), gTune[15] ? gTune[15] : kInFlight);
    launchBlocks<pass>(ceilDiv<size_t>(threads, kThreads), kThreads, stream,
                       src.row<const uint4>(rows.begin), count(src), dst.row<uint4>(rows.begin),
                       count(dst));
}

}  // namespace cv::pixelops::detail
