// What a call costs beside its pixels, whether threads stall, and how cost grows with size.
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "bare_launch.hpp"
#include "contests.hpp"
#include "report/tables.hpp"

namespace cv::pixelops::perf {
namespace {

const Size kSmall(32, 32);

void studySmallCalls(double budget) {
    for (const Workload& workload : workloads()) {
        const Buffers buffers(randomArrays(workload, kSmall), Memory::Pageable);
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

//! `before` runs ahead of each call, outside its time. The result is sorted.
std::vector<double> secondsOfEach(int calls, const std::function<void()>& before,
                                  const std::function<void()>& call) {
    std::vector<double> seconds;
    for (int i = 0; i < calls; ++i) {
        before();
        TickMeter meter;
        meter.start();
        call();
        meter.stop();
        seconds.push_back(meter.getTimeSec());
    }
    std::ranges::sort(seconds);
    return seconds;
}

#ifdef PIXELOPS_CUDA
void studyHostTime() {
    constexpr int kQueued = 32;
    cuda::Stream stream;
    const auto queueing = [&](const std::function<void()>& call) {
        const auto queueAll = [&] {
            for (int i = 0; i < kQueued; ++i) call();
        };
        return secondsOfEach(101, [&] { stream.waitForCompletion(); }, queueAll)[50] / kQueued;
    };
    for (const Workload& workload : workloads()) {
        // It waits for the stream.
        if (workload.name == "phase_error_table") continue;
        const Buffers buffers(randomArrays(workload, kSmall), Memory::Device);
        const auto call = [&] { workload.run(buffers.arrays(), &stream); };
        const double whole = queueing(call);
        const double bare = queueing([&] { launchNothing(stream); });
        const int launches = launchesOf(call, stream);
        report(workload.name, format("queueing takes %.2f us, %.2f us beyond %d empty launches",
                                     whole * 1e6, (whole - launches * bare) * 1e6, launches));
    }
}
#endif

void studyStalls() {
    const Workload& workload = workloads().front();
    const Size size(1920, 1080);
    const Buffers ours(randomArrays(workload, size), Memory::Pageable);
    const Buffers theirs(randomArrays(workload, size), Memory::Pageable);
    const MapsOf mapsOf = [](Size frame) {
        return polarMaps(frame, Warp::Panorama, INTER_NEAREST);
    };
    const Runner remap = cpu_peers::remap(mapsOf, CV_8UC3, INTER_NEAREST)[0].prepare(size);
    const BackendScope scope(Backend::CPU);
    const auto runOurs = [&] { workload.run(ours.arrays(), nullptr); };
    const auto runTheirs = [&] { remap(theirs.arrays(), nullptr); };
    const auto study = [](const char* name, const std::function<void()>& before,
                          const std::function<void()>& call) {
        const std::vector<double> seconds = secondsOfEach(500, before, call);
        report(name,
               "median " + duration(seconds[250]) + ", 99th percentile " + duration(seconds[494]));
    };
    study("alone", [] {}, runOurs);
    study("afterRemap", runTheirs, runOurs);
    study("remapAlone", [] {}, runTheirs);
    study("remapAfterOurs", runOurs, runTheirs);

    std::vector<std::jthread> spinners(getNumberOfCPUs());
    for (std::jthread& spinner : spinners) {
        spinner = std::jthread([](const std::stop_token& token) {
            while (!token.stop_requested()) {
            }
        });
    }
    study("busyMachine", [] {}, runOurs);
    study("remapOnBusyMachine", [] {}, runTheirs);
}

//! The most heap that is in use, beyond what was before, while `call` runs.
double extraHeapDuring(const std::function<void()>& call) {
    const auto inUse = [] {
        const struct mallinfo2 heap = mallinfo2();
        return static_cast<double>(heap.uordblks + heap.hblkhd);
    };
    releaseMemory();
    const double before = inUse();
    double most = before;
    std::atomic<bool> done{false};
    std::thread watcher([&] {
        while (!done) most = std::max(most, inUse());
    });
    call();
    done = true;
    watcher.join();
    return most - before;
}

void studyGrowth(const Settings& settings) {
    for (const Workload& workload : workloads()) {
        std::array<Vec3d, 2> perByte;
        for (const int large : {0, 1}) {
            const Size size = large == 0 ? Size(3840, 2160) : Size(12144, 6832);
            Bench bench(workload, size, settings.budget);
            const double cpu = bench.time(Mode::Cpu, getNumberOfCPUs()).median;
            const double gpu = settings.hasGpu ? bench.time(Mode::Resident).median : 0;
            const double heap = extraHeapDuring([&] { bench.runOnCpu(); });
            perByte.at(large) = Vec3d(cpu, gpu, heap) / bench.load().bytes();
        }
        report(workload.name,
               format("a byte of ten times 4K takes %.2f of the time on the CPU",
                      perByte[1][0] / perByte[0][0]) +
                   (settings.hasGpu ? format(" and %.2f on the GPU", perByte[1][1] / perByte[0][1])
                                    : "") +
                   format("; scratch is %.3f of the arrays at 4K, and %.3f there", perByte[0][2],
                          perByte[1][2]));
    }
}

}  // namespace

void addOverheadCases(const Settings& settings) {
    addStudy("Overhead", "smallCalls", [=] { studySmallCalls(settings.budget); });
#ifdef PIXELOPS_CUDA
    if (settings.hasGpu) addStudy("Overhead", "hostTime", studyHostTime);
#endif
    addStudy("Overhead", "stalls", studyStalls);
    addStudy("Overhead", "growth", [=] { studyGrowth(settings); });
}

}  // namespace cv::pixelops::perf
