#include "report/crossover.hpp"

#include <cmath>

#include "runtime/errors.hpp"

namespace cv::pixelops::detail {
namespace {

struct Contest {
    Size size;
    double gpuSeconds;
    double lead;    //!< The logarithm of the CPU's time over the GPU's.
    double spread;  //!< Of that logarithm.
};

Crossing crossingOf(const std::vector<Contest>& contests, double spreadsForGpu) {
    const auto lead = [&](size_t i) {
        return contests[i].lead + spreadsForGpu * contests[i].spread;
    };
    size_t first = contests.size();
    while (first > 0 && lead(first - 1) > 0) --first;
    if (first == contests.size()) return {};
    if (first == 0) return {Crossing::Always, contests[0].size, 0, 0};

    const Contest& lost = contests[first - 1];
    const Contest& won = contests[first];
    const double share = lead(first - 1) / (lead(first - 1) - lead(first));
    const auto between = [&](double from, double to) { return from * std::pow(to / from, share); };
    return {Crossing::From, won.size, between(lost.size.area(), won.size.area()),
            between(lost.gpuSeconds, won.gpuSeconds)};
}

std::string against(int threads) {
    return "against " + threadsText(threads);
}

}  // namespace

std::optional<Crossover> findCrossover(const Measurements& times, const std::string& workload,
                                       Mode gpu, int threads) {
    std::vector<Contest> contests;
    for (const Measurement* cpu : times.curve(workload, Mode::Cpu, threads)) {
        // Only for ordinary Mats do the CPU's threads help the GPU, by copying.
        const Measurement* const other =
            times.beside(*cpu, gpu, gpu == Mode::Pageable ? threads : 1);
        if (other == nullptr) continue;
        contests.push_back({cpu->size, other->timing.median,
                            std::log(cpu->timing.median / other->timing.median),
                            std::hypot(cpu->timing.gstddev, other->timing.gstddev)});
    }
    if (contests.empty()) return std::nullopt;
    return Crossover{crossingOf(contests, 0), crossingOf(contests, 1), crossingOf(contests, -1)};
}

std::string describe(const Crossing& crossing) {
    if (crossing.kind == Crossing::From) return text(crossing.size);
    return crossing.kind == Crossing::Always ? "always" : "never";
}

std::string describeUncertainty(const Crossover& crossover) {
    const auto bound = [](const Crossing& crossing) {
        if (crossing.kind != Crossing::From) return describe(crossing);
        return format(crossing.pixels < 9.95e6 ? "%.2g" : "%.0f", crossing.pixels / 1e6);
    };
    const std::string earliest = bound(crossover.earliest);
    const std::string latest = bound(crossover.latest);
    const std::string unit = crossover.earliest.kind == Crossing::From ? " Mpx" : "";
    if (earliest == latest) return unit.empty() ? "" : earliest + unit;
    if (crossover.latest.kind == Crossing::Never) return earliest + unit + " to never";
    return earliest + " to " + latest + " Mpx";
}

std::string verdict(const Measurements& times, const std::string& workload, const GpuRoute& route) {
    std::string won;
    std::string lost;
    for (const int threads : times.threadCounts()) {
        const auto crossover = findCrossover(times, workload, route.mode, threads);
        if (!crossover) continue;
        if (crossover->likely.kind != Crossing::Never) {
            const std::string from = crossover->likely.kind == Crossing::From ? "from " : "";
            won = "GPU " + from + describe(crossover->likely) + " " + route.phrase + " " +
                  against(threads);
            lost.clear();
        } else if (lost.empty()) {
            lost = won.empty()
                       ? format("GPU never %s, even %s", route.phrase, against(threads).c_str())
                       : format("; never against %d or more", threads);
        }
    }
    return won + lost;
}

std::vector<std::string> verdicts(const Measurements& times, const std::string& workload) {
    std::vector<std::string> sentences;
    for (const GpuRoute& route : {kGpuRoutes[1], kGpuRoutes[0], kGpuRoutes.back()}) {
        if (const std::string words = verdict(times, workload, route); !words.empty())
            sentences.push_back(words + ".");
    }
    return sentences;
}

}  // namespace cv::pixelops::detail
