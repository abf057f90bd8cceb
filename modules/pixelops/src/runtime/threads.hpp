// Dividing work on the CPU among threads.
#pragma once

#include <functional>

#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! The threads that OpenCV's setting allows this caller.
int allowedThreads();

//! Returns the number of threads that the work was offered to.
int runOnCpu(const Job& job, Tier tier);

//! Calls `body` for ranges that cover the work, on as many threads as that repays.
void shareRows(const Work& work, const std::function<void(Rows)>& body);

}  // namespace cv::pixelops::detail
