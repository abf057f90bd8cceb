// How well Backend::Auto chooses.
#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/pixelops.hpp>

#include "contests.hpp"
#include "report/tables.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::perf {
namespace {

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

}  // namespace

void addChoiceCases(const Settings& settings) {
    if (!settings.hasGpu) return;
    addStudy("Choice", "calibrate", [] { calibrate(); });
    addStudy("Choice", "missRate", [=] { studyMissRate(settings.budget); });
}

}  // namespace cv::pixelops::perf
