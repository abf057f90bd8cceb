// The one form of a refusal, and the checks that most parameters need.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace cv::pixelops::detail {

//! Refuses arguments in the name of one function.
class Checks {
public:
    explicit Checks(const char* function) : function_(function) {}

    const char* function() const { return function_; }

    //! Throws "<argument> is <given>; it must be <accepted>".
    [[noreturn]] void refuse(const std::string& argument, const std::string& given,
                             const std::string& accepted) const;

    //! Refuses a number outside [low, high], or NaN.
    void requireWithin(const char* argument, double value, double low, double high) const;

    //! Refuses all but numbers above 0 that a float can hold.
    void requirePositive(const char* argument, double value) const;

    //! Refuses a value that is not among the first `count` of an enum. The message gives `names`.
    void requireChoice(const char* argument, int value, int count, const char* names) const;

private:
    const char* function_;
};

[[noreturn]] void throwNoCuda(const char* function);

std::string text(double value);
std::string text(Size size);
std::string text(Point2d point);

}  // namespace cv::pixelops::detail
