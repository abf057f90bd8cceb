// Timing something until the result is steady.
#pragma once

#include <functional>

namespace cv::pixelops::detail {

//! Seconds for one call, in the terms of OpenCV's perf reports.
struct Timing {
    int samples = 0;
    int outliers = 0;  //!< Samples far above the median, left out of the means and deviations.
    double min = 0;
    double median = 0;
    double mean = 0;
    double stddev = 0;
    double gmean = 0;
    double gstddev = 0;  //!< The deviation of the logarithm: roughly, the relative spread.
};

//! Wall time. After a warm-up, it samples until the median is known to 1%, or `budget` seconds are
//! spent. One run of `body` counts as `calls` calls.
Timing timeCalls(const std::function<void()>& body, double budget, int calls = 1);

}  // namespace cv::pixelops::detail
