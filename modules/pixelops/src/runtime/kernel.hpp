// The two kernels that an operation provides, by specialising these templates for its plan.
// Both compute `rows` of the work, from views in the order in which the operation declared them.
#pragma once

#include "math/view.hpp"

namespace cv::pixelops::detail {

enum class Tier { Baseline, Avx2, Avx512 };

#ifdef PIXELOPS_CUDA
constexpr bool kHasCuda = true;
#else
constexpr bool kHasCuda = false;
#endif

//! In src/cpu, compiled once for each tier. Runs on one thread.
template <Tier ForTier, class Plan>
void cpuKernel(const Plan& plan, const View* views, Rows rows);

//! In src/cuda. Queues its launches and returns.
template <class Plan>
void cudaKernel(const Plan& plan, const View* views, Rows rows, CudaStream stream);

//! A plan with its kernels, whatever its type.
struct Kernels {
    const void* plan;
    void (*cpu)(const void* plan, Tier tier, const View* views, Rows rows);
    void (*cuda)(const void* plan, const View* views, Rows rows, CudaStream stream);
};

}  // namespace cv::pixelops::detail
