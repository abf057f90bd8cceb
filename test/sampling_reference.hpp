// Interpolation, slowly and in double precision.
#pragma once

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "trials.hpp"

namespace cv::pixelops::test {

constexpr std::array<int, 4> kInterpolations{INTER_NEAREST, INTER_LINEAR, INTER_CUBIC,
                                             INTER_LANCZOS4};

inline int sampledType(Dice& dice) {
    const int depth = dice.pick({CV_8U, CV_8U, CV_16U, CV_16S, CV_32F, CV_64F});
    const int channels = dice.whole(1, 4);
    return CV_MAKETYPE(depth, channels);
}

//! The pixel that stands for (x, y), or nothing for the fill value.
using EdgeRule = std::function<std::optional<Point>(Point)>;

inline double kernelAt(int interpolation, double offset) {
    const double x = std::abs(offset);
    if (interpolation == INTER_LINEAR) return 1 - x;
    if (interpolation == INTER_LANCZOS4)
        return x < 1e-12
                   ? 1
                   : 4 * std::sin(CV_PI * x) * std::sin(CV_PI * x / 4) / (CV_PI * CV_PI * x * x);
    constexpr double a = -0.75;
    return x <= 1 ? (a + 2) * x * x * x - (a + 3) * x * x + 1
                  : a * (x * x * x - 5 * x * x + 8 * x - 4);
}

//! `image` is CV_64F.
inline Scalar sampleAt(const Mat& image, Point2d at, int interpolation, const EdgeRule& edges,
                       const Scalar& fill = {}) {
    const auto pixel = [&](int x, int y) {
        const std::optional<Point> source = edges({x, y});
        Scalar value = fill;
        for (int c = 0; source && c < image.channels(); ++c)
            value[c] = image.ptr<double>(source->y, source->x)[c];
        return value;
    };
    if (interpolation == INTER_NEAREST) return pixel(cvFloor(at.x + 0.5), cvFloor(at.y + 0.5));
    const int reach = interpolation == INTER_LINEAR ? 1 : interpolation == INTER_CUBIC ? 2 : 4;
    const Point first(cvFloor(at.x) + 1 - reach, cvFloor(at.y) + 1 - reach);
    std::array<double, 8> across{};
    for (int i = 0; i < 2 * reach; ++i) across[i] = kernelAt(interpolation, at.x - first.x - i);
    Scalar sum;
    double total = 0;
    for (int y = first.y; y < first.y + 2 * reach; ++y) {
        const double down = kernelAt(interpolation, at.y - y);
        for (int i = 0; i < 2 * reach; ++i) {
            sum += down * across[i] * pixel(first.x + i, y);
            total += down * across[i];
        }
    }
    return sum / total;
}

inline EdgeRule filledAround(Size size) {
    return [=](Point at) {
        return Rect(Point(), size).contains(at) ? std::optional(at) : std::nullopt;
    };
}

inline EdgeRule clampedTo(Size size) {
    return [=](Point at) {
        return Point(std::clamp(at.x, 0, size.width - 1), std::clamp(at.y, 0, size.height - 1));
    };
}

inline Mat inDoubles(const Mat& image) {
    Mat doubles;
    image.convertTo(doubles, CV_64F);
    return doubles;
}

//! A position as it is, or moved by at most 1/256 pixel each way.
struct Nudge {
    static constexpr int kCount = 13;
    int index;

    //! Whether it moves a position to a multiple of 1/256.
    bool isRounding() const { return index >= 9; }

    Point2d operator()(Point2d at) const {
        if (!isRounding()) return at + Point2d((index + 1) % 3 - 1, (index / 3 + 1) % 3 - 1) / 256;
        const Point corner(index % 2, index / 2 % 2);
        return (Point2d(std::floor(at.x * 256), std::floor(at.y * 256)) + Point2d(corner)) / 256;
    }
};

//! Whether every pixel is what `expectedAt` gives for some position within 1/256 pixel of the true
//! one, up to rounding.
inline testing::AssertionResult isSampled(const Mat& result,
                                          const std::function<Scalar(Point, Nudge)>& expectedAt) {
    const Mat actual = inDoubles(result);
    const bool isFloat = result.depth() >= CV_32F;
    const double lowest = result.depth() == CV_16S ? -32768 : 0;
    const double highest = result.depth() == CV_8U ? 255 : lowest + 65535;
    const double rounding = isFloat ? 1e-4 : 0.5 + 2e-5 * (highest - lowest);
    for (int i = 0; i < static_cast<int>(actual.total()); ++i) {
        const Point at(i % actual.cols, i / actual.cols);
        Scalar low = Scalar::all(DBL_MAX);
        Scalar high = -low;
        bool isWithin = false;
        for (int nudge = 0; nudge < Nudge::kCount && !isWithin; ++nudge) {
            const Scalar expected = expectedAt(at, {nudge});
            isWithin = true;
            for (int c = 0; c < actual.channels(); ++c) {
                const double value =
                    isFloat ? expected[c] : std::clamp(expected[c], lowest, highest);
                low[c] = std::min(low[c], value - rounding);
                high[c] = std::max(high[c], value + rounding);
                isWithin = isWithin && actual.ptr<double>(at.y, at.x)[c] >= low[c] &&
                           actual.ptr<double>(at.y, at.x)[c] <= high[c];
            }
        }
        if (isWithin) continue;
        return testing::AssertionFailure()
               << result(Rect(at, Size(1, 1))) << " is not from " << low << " to " << high << " at "
               << at << " of " << result.size() << " " << typeToString(result.type());
    }
    return testing::AssertionSuccess();
}

}  // namespace cv::pixelops::test
