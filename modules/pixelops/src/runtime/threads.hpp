// Dividing work on the CPU among threads.
#pragma once

#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! The threads that OpenCV's setting allows this caller.
int allowedThreads();

//! Returns the number of threads that the work was offered to.
int runOnCpu(const Job& job, Tier tier);

struct RowCopy {
    View from;
    View to;
    Rows rows;
    size_t rowBytes;
};

//! Makes all the copies, on as many threads as their size repays.
void copyRows(const RowCopy* copies, int count, bool isStaging = false);

}  // namespace cv::pixelops::detail
