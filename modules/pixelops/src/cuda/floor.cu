// The floor. Every thread makes two 16-byte accesses to the larger buffer, a warp's accesses are
// adjacent, and the launch is a plain one.
#include "cuda/launch.cuh"
#include "math/floor.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kThreads = 256;
constexpr int kInFlight = 2;

__global__ void __launch_bounds__(kThreads)
    pass(const uint4* in, size_t inCount, uint4* out, size_t outCount) {
    const size_t threads = size_t{gridDim.x} * kThreads;
    const size_t first = size_t{blockIdx.x} * kThreads + threadIdx.x;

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
    const size_t threads = ceilDiv<size_t>(std::max(count(src), count(dst)), kInFlight);
    pass<<<ceilDiv<size_t>(threads, kThreads), kThreads, 0, stream>>>(
        src.row<const uint4>(rows.begin), count(src), dst.row<uint4>(rows.begin), count(dst));
    CV_CUDEV_SAFE_CALL(cudaGetLastError());
}

}  // namespace cv::pixelops::detail
