// A compression curve on the GPU.
#pragma once

#include "cuda/words.cuh"
#include "math/compress.hpp"

namespace cv::pixelops::detail {

//! Lanes that read a kernel argument at different places take turns; in shared memory they don't.
__device__ __forceinline__ const int* sharedLimits(const LevelTree& tree) {
    __shared__ __align__(8) int limits[1 << kLevelBits];
    static_assert(2 * kBlockThreads == 1 << kLevelBits);
    reinterpret_cast<int2*>(limits)[threadIdx.x] =
        reinterpret_cast<const int2*>(tree.limits)[threadIdx.x];
    __syncthreads();
    return limits;
}

}  // namespace cv::pixelops::detail
