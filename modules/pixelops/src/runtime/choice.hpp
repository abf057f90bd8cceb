// The choice of back end, and the record of it.
#pragma once

#include <opencv2/core/cuda.hpp>

#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! For a job that came through a cv::cuda door, or has device data.
void runOnGpu(const Job& job, cuda::Stream* stream);

//! For a job with host data alone.
void runWhereBest(const Job& job);

//! Whether a BackendScope or the environment sends host data to the GPU.
bool isGpuRequested();

//! The load of the calling thread's last job.
const Load& lastLoad();

}  // namespace cv::pixelops::detail
