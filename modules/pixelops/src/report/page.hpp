// The report as one self-contained page.
#pragma once

#include "report/results.hpp"

namespace cv::pixelops::detail {

std::string htmlReport(const Results& results);

}  // namespace cv::pixelops::detail
