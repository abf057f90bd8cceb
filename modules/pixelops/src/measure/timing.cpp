#include "measure/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>
#include <vector>

namespace cv::pixelops::detail {
namespace {

constexpr double kShortestSample = 20e-6;
constexpr double kWantedError = 0.01;
constexpr size_t kLeastSamples = 3;
constexpr size_t kLeastSteadySamples = 10;

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

template <class Map>
std::pair<double, double> meanAndDeviation(const std::vector<double>& values, const Map& map) {
    double sum = 0;
    for (const double value : values) sum += map(value);
    const auto count = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values) squares += std::pow(map(value) - sum / count, 2);
    return {sum / count, std::sqrt(squares / std::max(count - 1, 1.0))};
}

Timing summarise(std::vector<double> seconds) {
    std::ranges::sort(seconds);
    const size_t count = seconds.size();
    Timing timing;
    timing.samples = static_cast<int>(count);
    timing.min = seconds.front();
    timing.median = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;

    const double upperQuartile = seconds[3 * (count - 1) / 4];
    const double fence = upperQuartile + 3 * (upperQuartile - seconds[count / 4]);
    seconds.erase(std::ranges::upper_bound(seconds, fence), seconds.end());
    timing.outliers = static_cast<int>(count - seconds.size());
    std::tie(timing.mean, timing.stddev) = meanAndDeviation(seconds, [](double x) { return x; });
    const auto [logMean, logDeviation] =
        meanAndDeviation(seconds, [](double x) { return std::log(x); });
    timing.gmean = std::exp(logMean);
    timing.gstddev = logDeviation;
    return timing;
}

}  // namespace

Timing timeCalls(const std::function<void()>& body, double budget, int calls) {
    // The first run allocates and loads, and so says nothing of the others.
    body();
    int warmUps = 0;
    const double warmStart = now();
    for (; warmUps == 0 || now() - warmStart < budget / 10; ++warmUps) body();
    const int batch = static_cast<int>(std::ceil(kShortestSample * warmUps / (now() - warmStart)));

    std::vector<double> seconds;
    const double start = now();
    for (size_t nextCheck = kLeastSteadySamples;;) {
        const double before = now();
        for (int i = 0; i < batch; ++i) body();
        const double after = now();
        seconds.push_back((after - before) / batch / calls);
        if (seconds.size() >= kLeastSamples && after - start > budget) return summarise(seconds);
        if (seconds.size() < nextCheck || after - start < budget / 4) continue;
        const Timing timing = summarise(seconds);
        // The standard error of a median is 1.25 times that of a mean.
        if (1.25 * timing.gstddev < kWantedError * std::sqrt(timing.samples)) return timing;
        nextCheck = seconds.size() * 3 / 2;
    }
}

}  // namespace cv::pixelops::detail
