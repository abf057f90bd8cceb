// Copying rows in host memory.
#pragma once

#include "math/view.hpp"

namespace cv::pixelops::detail {

struct RowCopy {
    View from;
    View to;
    Rows rows;
    size_t rowBytes;
};

//! Makes all the copies, on as many threads as their size repays.
void copyRows(const RowCopy* copies, int count, bool isStaging = false);

}  // namespace cv::pixelops::detail
