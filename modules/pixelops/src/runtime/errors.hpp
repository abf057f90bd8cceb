// The one form of a refusal.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace cv::pixelops::detail {

//! Throws "<argument> is <given>; it must be <accepted>", in the name of `function`.
[[noreturn]] void refuse(const char* function, const char* argument, const std::string& given,
                         const std::string& accepted);

[[noreturn]] void throwNoCuda(const char* function);

std::string text(double value);
std::string text(Size size);
std::string text(Point2d point);

}  // namespace cv::pixelops::detail
