// How well Backend::Auto chooses, what a call costs beside its work, and whether threads stall.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <opencv2/pixelops.hpp>

#include "contests.hpp"
#include "report/tables.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::perf {
namespace {

void report(const std::string& key, const std::string& finding) {
    testing::Test::RecordProperty(key, finding);
    std::cout << key << ": " << finding << std::endl;
}

Backend choiceFor(const Workload& workload, Size size, Memory memory, int threads) {
    const ThreadCount count(threads);
    const BackendScope scope(Backend::Auto);
    workload.run(Buffers(randomArrays(workload, size), memory).arrays(), nullptr);
    return lastDecision().backend;
}

// Sizes, types, parameters and thread counts are drawn so that calibration has seen none of them.
void studyMissRate(double budget) {
    ASSERT_TRUE(loadProfile(defaultProfilePath())) << "calibrate first";
    constexpr int kShapes = 100;
    const std::vector<Contest> contests = matrixContests();
    RNG random(2006);
    int misses = 0;
    int gpuWins = 0;
    for (int i = 0; i < kShapes; ++i) {
        const Workload& workload =
            contests[random.uniform(0, static_cast<int>(contests.size()))].workload;
        const double height = std::exp(random.uniform(std::log(100.0), std::log(2400.0)));
        const Size size(2 * cvRound(height * random.uniform(0.5, 1.0)), 2 * cvRound(height / 2));
        const int threads = cvRound(std::exp(random.uniform(0.0, std::log(getNumberOfCPUs()))));
        Bench bench(workload, size, budget);
        const double cpu = bench.time(Mode::Cpu, threads).median;
        for (const Memory memory : {Memory::Pinned, Memory::Pageable}) {
            const Mode mode = memory == Memory::Pinned ? Mode::Pinned : Mode::Pageable;
            const double gpu = bench.time(mode, threads).median;
            const double chosen =
                choiceFor(workload, size, memory, threads) == Backend::CPU ? cpu : gpu;
            gpuWins += gpu < cpu ? 1 : 0;
            if (chosen <= 1.1 * std::min(cpu, gpu)) continue;
            report(format("miss%d", ++misses),
                   format("%s %s, %s, %d threads: CPU %s, GPU %s; predicted %s and %s",
                          workload.name.c_str(), text(size).c_str(), nameOf(mode), threads,
                          duration(cpu).c_str(), duration(gpu).c_str(),
                          duration(lastDecision().cpuSeconds).c_str(),
                          duration(lastDecision().gpuSeconds).c_str()));
        }
    }
    report("misses", format("%d of %d cases lost over 10%%; the GPU was faster in %d", misses,
                            2 * kShapes, gpuWins));
}

void studySmallCalls(double budget) {
    for (const Workload& workload : workloads()) {
        const Buffers buffers(randomArrays(workload, {32, 32}), Memory::Pageable);
        const auto timeUnder = [&](Backend backend) {
            const BackendScope scope(backend);
            return timeCalls([&] { workload.run(buffers.arrays(), nullptr); }, budget).median;
        };
        const double direct = timeUnder(Backend::CPU);
        const double deciding = timeUnder(Backend::Auto) - direct;
        report(workload.name, format("32x32 takes %.2f us, and deciding %.2f us more (%s)",
                                     direct * 1e6, deciding * 1e6, lastDecision().reason));
    }
}

void studyAlternation() {
    const Workload& workload = workloads().front();
    const Size size(1920, 1080);
    const Buffers ours(randomArrays(workload, size), Memory::Pageable);
    const Buffers theirs(randomArrays(workload, size), Memory::Pageable);
    const MapsOf mapsOf = [](Size frame) { return polarMaps(frame, Warp::Panorama, INTER_LINEAR); };
    const Runner remap = cpu_peers::remap(mapsOf, CV_8UC3, INTER_LINEAR)[0].prepare(size);
    const BackendScope scope(Backend::CPU);
    for (const bool alternate : {false, true}) {
        std::vector<double> seconds;
        for (int i = 0; i < 500; ++i) {
            if (alternate) remap(theirs.arrays(), nullptr);
            TickMeter meter;
            meter.start();
            workload.run(ours.arrays(), nullptr);
            meter.stop();
            seconds.push_back(meter.getTimeSec());
        }
        std::sort(seconds.begin(), seconds.end());
        report(alternate ? "afterRemap" : "alone",
               "median " + duration(seconds[250]) + ", 99th percentile " + duration(seconds[494]));
    }
}

}  // namespace

void addChoiceCases(const Settings& settings) {
    if (settings.hasGpu) {
        addStudy("Choice", "calibrate", [] { calibrate(); });
        addStudy("Choice", "missRate", [=] { studyMissRate(settings.budget); });
    }
    addStudy("Choice", "smallCalls", [=] { studySmallCalls(settings.budget); });
    addStudy("Choice", "alternation", studyAlternation);
}

}  // namespace cv::pixelops::perf
