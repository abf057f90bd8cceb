#include "runtime/errors.hpp"

#include <cfloat>

namespace cv::pixelops::detail {

void Checks::refuse(const std::string& argument, const std::string& given,
                    const std::string& accepted) const {
    throw Exception(Error::StsBadArg, argument + " is " + given + "; it must be " + accepted,
                    function_, __FILE__, __LINE__);
}

void Checks::requireWithin(const char* argument, double value, double low, double high) const {
    if (value >= low && value <= high) return;
    refuse(argument, text(value), "from " + text(low) + " to " + text(high));
}

void Checks::requirePositive(const char* argument, double value) const {
    if (!(value >= FLT_MIN && value <= FLT_MAX))
        refuse(argument, text(value), "positive and finite");
}

void Checks::requireChoice(const char* argument, int value, int count, const char* names) const {
    if (value < 0 || value >= count) refuse(argument, text(value), names);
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
