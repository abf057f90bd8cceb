#include <algorithm>
#include <climits>
#include <cmath>

#include "opencv2/pixelops/ultrasound.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops {
namespace {

using detail::refuse;
using detail::text;

constexpr const char* kName = "CompressionCurve";

struct CurvePoint {
    int amplitude;
    int level;
};

CurvePoint evaluate(const std::function<double(double)>& curve, int amplitude) {
    const double level = curve(amplitude);
    if (std::isnan(level)) refuse(kName, "level", "NaN at " + text(amplitude), "a number");
    return {amplitude, cvFloor(std::clamp(level, 0.0, 255.0) + 0.5)};
}

// Bisects until every step of the curve lies between two neighbouring amplitudes.
// NOLINTNEXTLINE(misc-no-recursion): at most 31 deep
void findSteps(const std::function<double(double)>& curve, CurvePoint low, CurvePoint high,
               std::array<int, 255>& limits) {
    if (low.level > high.level) {
        refuse(
            kName, "level",
            format("%d at %d but %d at %d", low.level, low.amplitude, high.level, high.amplitude),
            "non-decreasing");
    }
    if (low.level == high.level) return;
    if (high.amplitude - low.amplitude == 1) {
        std::fill(limits.begin() + low.level, limits.begin() + high.level, low.amplitude);
        return;
    }
    const CurvePoint middle = evaluate(curve, low.amplitude + (high.amplitude - low.amplitude) / 2);
    findSteps(curve, low, middle, limits);
    findSteps(curve, middle, high, limits);
}

}  // namespace

CompressionCurve::CompressionCurve(const std::function<double(double)>& level) {
    if (!level) refuse(kName, "level", "empty", "a function");
    limits_.fill(INT_MAX);
    // Octave by octave, so that a curve which rises and falls again is seen to.
    CurvePoint low{0, 0};
    for (int bits = 1; bits <= 31; ++bits) {
        const CurvePoint high = evaluate(level, INT_MAX >> (31 - bits));
        findSteps(level, low, high, limits_);
        low = high;
    }
}

CompressionCurve CompressionCurve::decibels(double white, double dynamicRange) {
    for (const auto& [name, value] : {std::pair("white", white), {"dynamicRange", dynamicRange}}) {
        if (!(std::isfinite(value) && value > 0)) {
            refuse("CompressionCurve::decibels", name, text(value), "positive and finite");
        }
    }
    return CompressionCurve([=](double amplitude) {
        return 255 * (1 + 20 * std::log10(amplitude / white) / dynamicRange);
    });
}

}  // namespace cv::pixelops
