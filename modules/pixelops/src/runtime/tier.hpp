// Which instruction set the CPU kernels use.
#pragma once

#include "runtime/kernel.hpp"

namespace cv::pixelops::detail {

//! The highest tier that the CPU has and OpenCV allows, through OPENCV_CPU_DISABLE and
//! cv::setUseOptimized().
Tier activeTier();

const char* tierName(Tier tier);

}  // namespace cv::pixelops::detail
