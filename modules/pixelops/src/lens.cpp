#include "lens.hpp"

#include <algorithm>
#include <array>

namespace cv::pixelops::detail {
namespace {

constexpr double kUndistortedPixels = 0.01;
constexpr int kMostIterations = 20;

//! Picks the start and the fewest steps that undistort the frame's rim, and points half way to it.
void planInverse(const Checks& checks, Lens& lens, Rect2d frame, double focalLength) {
    const auto solved = [&](Point2d target, int iterations) {
        Lens trial = lens;
        trial.iterations = iterations;
        trial.undistort(target.x, target.y);
        return target;
    };
    const Point2d corner(std::max(-frame.x, frame.br().x), std::max(-frame.y, frame.br().y));
    const double r2 = corner.dot(corner);
    const auto excessAt = [&](double part) {
        const Point2d target = corner * std::sqrt(part);
        return (norm(solved(target, 4) - solved(-target, 4)) / (2 * norm(target)) - 1) /
               (part * r2);
    };
    const double inner = excessAt(0.45);
    const double slope = (excessAt(0.9) - inner) / (0.45 * r2);
    if (std::isfinite(slope)) {
        lens.guess[0] = static_cast<float>(inner - slope * 0.45 * r2);
        lens.guess[1] = static_cast<float>(slope);
    }

    lens.iterations = 1;
    for (const Point2d place : {Point2d(0, 0),
                                {0.5, 0},
                                {1, 0},
                                {0, 0.5},
                                {1, 0.5},
                                {0, 1},
                                {0.5, 1},
                                {1, 1},
                                {0.25, 0.25},
                                {0.75, 0.75}}) {
        const Point2d target(frame.x + place.x * frame.width, frame.y + place.y * frame.height);
        for (;; ++lens.iterations) {
            const Point2d reached = solved(target, lens.iterations);
            Point2d next = reached;
            lens.improve(next.x, next.y, target.x, target.y);
            if (norm(next - reached) * focalLength < kUndistortedPixels / 2 &&
                reached.dot(target) >= 0)
                break;
            if (lens.iterations == kMostIterations)
                checks.refuse("cameraDistortion", "a model that folds over within the frame",
                              "one that can be inverted there");
        }
    }
}

}  // namespace

Lens lensOf(const Checks& checks, std::vector<double> c, Rect2d frame, double focalLength) {
    if (c.size() == 14 && c[12] == 0 && c[13] == 0) c.resize(12);
    if (!c.empty() && c.size() != 4 && c.size() != 5 && c.size() != 8 && c.size() != 12) {
        checks.refuse("cameraDistortion", text(static_cast<double>(c.size())) + " numbers",
                      "0, 4, 5, 8 or 12, with no tilt");
    }
    c.resize(12);
    for (const double coefficient : c)
        checks.requireWithin("a number in cameraDistortion", coefficient, -1e9, 1e9);
    const auto at = [&](int i) { return static_cast<float>(c[i]); };
    const auto anyFrom = [&](int begin, int end) {
        return std::any_of(c.begin() + begin, c.begin() + end,
                           [](double value) { return value != 0; });
    };
    Lens lens{{at(0), at(1), at(4), at(5), at(6), at(7)},
              {at(2), at(3)},
              {at(8), at(9), at(10), at(11)},
              anyFrom(5, 8),
              anyFrom(8, 12),
              {},
              0};
    if (!anyFrom(0, 12)) return lens;

    // Planning takes longer than queueing a frame does, and the next frame has the same lens.
    thread_local std::array<double, 17> lastKey{};
    thread_local Lens last{};
    std::array<double, 17> key{frame.x, frame.y, frame.width, frame.height, focalLength};
    std::ranges::copy(c, key.begin() + 5);
    if (key != lastKey) {
        planInverse(checks, lens, frame, focalLength);
        last = lens;
        lastKey = key;
    }
    return last;
}

}  // namespace cv::pixelops::detail
