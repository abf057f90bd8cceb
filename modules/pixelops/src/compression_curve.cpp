#include <algorithm>
#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>

#include "opencv2/pixelops/ultrasound.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops {
namespace {

using detail::Checks;
using detail::text;

//! Finds where a curve steps up, among amplitudes that are numbered in rising order.
class StepFinder {
public:
    //! Between the two `checked` amplitudes the curve must rise. Elsewhere it is made to.
    StepFinder(const std::function<double(double)>& curve, double (*amplitudeOf)(int),
               const Vec2d& checked)
        : curve_(curve), amplitudeOf_(amplitudeOf), checked_(checked) {}

    //! For each level, the last number that does not exceed it, up to `marks.back()`.
    std::array<int, 255> limits(const std::vector<int>& marks) {
        limits_.fill(marks.back());
        Point low(0, 0);
        for (const int mark : marks) {
            const Point high = evaluate(mark, low, {marks.back(), 255});
            bisect(low, high);
            low = high;
        }
        return limits_;
    }

private:
    bool isChecked(int number) const {
        return amplitudeOf_(number) >= checked_[0] && amplitudeOf_(number) <= checked_[1];
    }

    //! Points are (number, level).
    Point evaluate(int number, Point before, Point after) const {
        const Checks checks("CompressionCurve");
        const double exact = curve_(amplitudeOf_(number));
        if (std::isnan(exact) && isChecked(number))
            checks.refuse("level", "NaN at " + text(amplitudeOf_(number)), "a number");
        const Point point(number, exact > 0 ? cvFloor(std::min(exact, 255.0) + 0.5) : 0);
        for (const auto& [low, high] : {std::pair(before, point), {point, after}}) {
            if (low.y <= high.y || !isChecked(low.x) || !isChecked(high.x)) continue;
            checks.refuse("level",
                          format("%d at %g but %d at %g", low.y, amplitudeOf_(low.x), high.y,
                                 amplitudeOf_(high.x)),
                          "non-decreasing");
        }
        return {number, std::clamp(point.y, before.y, after.y)};
    }

    void bisect(Point low, Point high) {  // NOLINT(misc-no-recursion): at most 31 deep
        if (low.y == high.y) return;
        if (high.x - low.x == 1)
            return std::fill(limits_.begin() + low.y, limits_.begin() + high.y, low.x);
        const Point middle = evaluate(low.x + (high.x - low.x) / 2, low, high);
        bisect(low, middle);
        bisect(middle, high);
    }

    const std::function<double(double)>& curve_;
    double (*amplitudeOf_)(int);
    Vec2d checked_;
    std::array<int, 255> limits_{};
};

double floatNumbered(int bits) {
    return std::bit_cast<float>(bits);
}

CompressionCurve relativeTo(const char* function, std::optional<double> white,
                            const std::function<double(double)>& level) {
    if (!white) return CompressionCurve(level, CompressionCurve::FRAME_MAXIMUM);
    Checks(function).requirePositive("white", *white);
    return CompressionCurve([&](double amplitude) { return level(amplitude / *white); });
}

}  // namespace

CompressionCurve::CompressionCurve(const std::function<double(double)>& level, Reference reference)
    : reference_(reference) {
    const Checks checks("CompressionCurve");
    if (!level) checks.refuse("level", "empty", "a function");
    checks.requireChoice("reference", reference, FRAME_MAXIMUM + 1, "AMPLITUDE or FRAME_MAXIMUM");
    const Vec2d checked = reference == AMPLITUDE ? Vec2d(1, INT_MAX) : Vec2d(0x1p-30, 1);

    // Octave by octave, so that a curve which rises and falls again is seen to.
    std::vector<int> marks;
    for (int bits = 1; bits <= 31; ++bits) marks.push_back(INT_MAX >> (31 - bits));
    limits_ = StepFinder(level, [](int whole) { return 1.0 * whole; }, checked).limits(marks);

    constexpr int kOctave = 1 << (FLT_MANT_DIG - 1);
    marks.clear();
    for (int exponent = reference == AMPLITUDE ? 127 : 97; exponent <= 255; ++exponent)
        marks.push_back(exponent * kOctave);
    const std::array<int, 255> bits = StepFinder(level, floatNumbered, checked).limits(marks);
    std::ranges::transform(bits, floatLimits_.begin(), floatNumbered);
}

CompressionCurve CompressionCurve::decibels(std::optional<double> white, double dynamicRange,
                                            double gain) {
    const Checks checks("CompressionCurve::decibels");
    checks.requirePositive("dynamicRange", dynamicRange);
    checks.requireWithin("gain", gain, -700, 700);
    return relativeTo(checks.function(), white, [=](double ratio) {
        return 255 * (1 + (20 * std::log10(ratio) + gain) / dynamicRange);
    });
}

CompressionCurve CompressionCurve::power(std::optional<double> white, double exponent) {
    const Checks checks("CompressionCurve::power");
    checks.requirePositive("exponent", exponent);
    return relativeTo(checks.function(), white,
                      [=](double ratio) { return 255 * std::pow(ratio, exponent); });
}

}  // namespace cv::pixelops
