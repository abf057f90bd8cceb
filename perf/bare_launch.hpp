// What a GPU call's launches cost by themselves.
#pragma once

#include <functional>
#include <opencv2/core/cuda.hpp>

namespace cv::pixelops::perf {

//! Queues a kernel that has no arguments and does nothing.
void launchNothing(cuda::Stream& stream);

//! How many kernels `call` queues on `stream`.
int launchesOf(const std::function<void()>& call, cuda::Stream& stream);

}  // namespace cv::pixelops::perf
