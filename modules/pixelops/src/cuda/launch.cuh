// What every kernel of the module starts from.
#pragma once

#include "math/dispatch.hpp"
#include "opencv2/pixelops/detail/launch.inl.hpp"
#include "runtime/kernel.hpp"

namespace cv::pixelops::detail {

//! Starts a line of memory on its way to the second-level cache.
__device__ __forceinline__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace cv::pixelops::detail
