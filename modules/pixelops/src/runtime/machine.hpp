// What the machine is, for profiles and reports.
#pragma once

#include <string>

namespace cv::pixelops::detail {

//! The model, the cores that this process may use, and the instruction set that kernels run with.
std::string cpuName();

//! An environment variable's value, or "".
std::string environment(const char* name);

}  // namespace cv::pixelops::detail
