#include "measure/bench.hpp"
#include "opencv2/pixelops/backend.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"
#include "runtime/profile_in_use.hpp"
#include "workloads.hpp"

namespace cv::pixelops {
namespace detail {
namespace {

constexpr double kBudget = 0.03;

Curves measureCurves(const Workload& workload, const std::vector<int>& threads) {
    Curves curves;
    curves.cpu.resize(threads.size());
    curves.pageable.resize(threads.size());
    for (const Size size : ladderOfSizes()) {
        // Beyond 4K, time is in proportion to size on both sides.
        if (size.width > 3840) break;
        Bench bench(workload, size, kBudget);
        curves.operation = bench.load().operation;
        curves.intensity = bench.load().nanoseconds / bench.load().bytes();
        curves.bytes.push_back(bench.load().bytes());
        curves.resident.push_back(bench.time(Mode::Resident).median);
        curves.pinned.push_back(bench.time(Mode::Pinned).median);
        for (size_t i = 0; i < threads.size(); ++i) {
            curves.cpu[i].push_back(bench.time(Mode::Cpu, threads[i]).median);
            curves.pageable[i].push_back(bench.time(Mode::Pageable, threads[i]).median);
        }
    }
    return curves;
}

}  // namespace
}  // namespace detail

void calibrate(const std::string& path) {
    detail::Profile profile{
        detail::cpuName(), detail::gpu::deviceName(), detail::ladderOfThreads(), {}};
    if (profile.gpu.empty()) {
        CV_Error(Error::GpuNotSupported, "there is no usable GPU, and so no choice to calibrate");
    }
    for (const detail::Workload& workload : detail::workloads()) {
        profile.curves.push_back(detail::measureCurves(workload, profile.threads));
    }
    detail::writeProfile(profile, path);
    detail::adoptProfile(std::move(profile));
}

}  // namespace cv::pixelops
