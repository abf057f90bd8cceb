#include "runtime/profile.hpp"

#include <algorithm>

namespace cv::pixelops::detail {
namespace {

//! A place between two neighbouring measurements.
struct Between {
    size_t lower;
    size_t upper;
    double share;  //!< Of the upper one.

    double mix(double atLower, double atUpper) const {
        return atLower + share * (atUpper - atLower);
    }
};

//! `scale` maps the axis to one along which time is close to linear.
template <class T, class Scale>
Between locate(const std::vector<T>& axis, T value, const Scale& scale) {
    const size_t upper = std::lower_bound(axis.begin(), axis.end(), value) - axis.begin();
    if (upper == 0) return {0, 0, 0};
    if (upper == axis.size()) return {upper - 1, upper - 1, 0};
    const double from = scale(axis[upper - 1]);
    return {upper - 1, upper, (scale(value) - from) / (scale(axis[upper]) - from)};
}

const Curves* mostAlike(const std::vector<Curves>& all, const char* operation, double intensity) {
    const auto distance = [&](const Curves& curves) {
        return std::max(curves.intensity / intensity, intensity / curves.intensity);
    };
    const Curves* best = nullptr;
    for (const Curves& curves : all) {
        if (curves.operation != operation) continue;
        if (best == nullptr || distance(curves) < distance(*best)) best = &curves;
    }
    return best;
}

}  // namespace

std::optional<Prediction> Profile::predict(const Load& load, int threadCount) const {
    const double intensity = load.nanoseconds / load.bytes();
    const Curves* const alike = mostAlike(curves, load.operation, intensity);
    if (alike == nullptr) return std::nullopt;

    const auto atBytes = [&](const std::vector<double>& times, double bytes) {
        const Between size = locate(alike->bytes, bytes, [](double same) { return same; });
        return std::max(1.0, bytes / alike->bytes.back()) *
               size.mix(times[size.lower], times[size.upper]);
    };
    const Between team = locate(threads, threadCount, [](int count) { return 1.0 / count; });
    const auto atThreads = [&](const std::vector<std::vector<double>>& times, double bytes) {
        return team.mix(atBytes(times[team.lower], bytes), atBytes(times[team.upper], bytes));
    };

    // Heavier parameters cost the CPU what a larger frame does. On the GPU they hide behind the
    // link at first.
    const double heavier = intensity / alike->intensity;
    const double launch = alike->resident.front();
    const double kernel = launch + heavier * (atBytes(alike->resident, load.bytes()) - launch);
    return Prediction{atThreads(alike->cpu, heavier * load.bytes()),
                      std::max(atBytes(alike->pinned, load.bytes()), kernel),
                      std::max(atThreads(alike->pageable, load.bytes()), kernel)};
}

}  // namespace cv::pixelops::detail
