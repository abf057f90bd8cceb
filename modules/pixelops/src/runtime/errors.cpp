#include "runtime/errors.hpp"

namespace cv::pixelops::detail {

void refuse(const char* function, const char* argument, const std::string& given,
            const std::string& accepted) {
    throw Exception(Error::StsBadArg,
                    std::string(argument) + " is " + given + "; it must be " + accepted, function,
                    __FILE__, __LINE__);
}

void throwNoCuda(const char* function) {
    throw Exception(Error::GpuNotSupported, "The library is compiled without CUDA support",
                    function, __FILE__, __LINE__);
}

std::string text(double value) {
    return format("%.10g", value);
}

std::string text(Size size) {
    return format("%dx%d", size.width, size.height);
}

std::string text(Point2d point) {
    return "(" + text(point.x) + ", " + text(point.y) + ")";
}

}  // namespace cv::pixelops::detail
