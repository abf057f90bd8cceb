#include "measure/bench.hpp"

#include <deque>

#include "math/floor.hpp"
#include "opencv2/pixelops/backend.hpp"
#include "runtime/call.hpp"
#include "runtime/choice.hpp"

namespace cv::pixelops::detail {
namespace {

//! Four times the largest L2 cache of a GPU that this was tuned on.
constexpr double kRotatedBytes = 240 << 20;
constexpr int kQueuedCalls = 48;
constexpr int kFramesInFlight = 3;

//! Buffers with a load's bytes, in rows of a few kilobytes.
std::vector<Mat> floorBuffers(const Load& load) {
    const int rows = static_cast<int>(load.bytes() / 8192) + 1;
    const auto buffer = [&](size_t bytes) {
        const int units = cvRound(static_cast<double>(bytes) / rows / FloorPlan::kRowUnit);
        Mat mat(rows, std::max(units, 1) * FloorPlan::kRowUnit, CV_8UC1);
        // Any bytes will do, but they must be written, or all pages would be one.
        mat = 1;
        return mat;
    };
    return {buffer(load.bytesIn), buffer(load.bytesOut)};
}

void floorPass(const Arrays& arrays, cuda::Stream* stream) {
    Call call("floor", stream);
    const Array& in = call.input("src", arrays[0]);
    const Array& out = call.output("dst", arrays[1], arrays[1].size(), CV_8UC1);
    call.uses(in);
    call.uses(out);
    call.run(FloorPlan{}, {in.size.height, 0.04 * (in.pixels() + out.pixels())});
}

}  // namespace

const std::vector<Size>& ladderOfSizes() {
    static const std::vector<Size> sizes{{64, 64},     {128, 128},  {256, 256},   {480, 270},
                                         {640, 480},   {1280, 720}, {1920, 1080}, {2560, 1440},
                                         {3840, 2160}, {7680, 4320}};
    return sizes;
}

std::vector<int> ladderOfThreads() {
    std::vector<int> counts;
    for (int count = 1; count < getNumberOfCPUs(); count *= 2) counts.push_back(count);
    counts.push_back(getNumberOfCPUs());
    return counts;
}

std::vector<std::pair<Mode, int>> crossoverModes(Size size, bool hasGpu) {
    std::vector<std::pair<Mode, int>> modes;
    for (const int threads : ladderOfThreads()) {
        modes.emplace_back(Mode::Cpu, threads);
        if (hasGpu) modes.emplace_back(Mode::Pageable, threads);
    }
    if (!hasGpu) return modes;
    for (const Mode mode : {Mode::Resident, Mode::Pinned, Mode::Streamed, Mode::Chained})
        modes.emplace_back(mode, 1);
    if (size.height % 1080 != 0) return modes;
    for (const Mode mode : {Mode::ByHand, Mode::Upload, Mode::Download, Mode::Duplex})
        modes.emplace_back(mode, 1);
    return modes;
}

ThreadCount::ThreadCount(int threads) : outer_(getNumThreads()) {
    setNumThreads(threads);
}

ThreadCount::~ThreadCount() {
    setNumThreads(outer_);
}

Bench::Bench(Workload workload, Size size, double budget)
    : workload_(std::move(workload)), budget_(budget), contents_(randomArrays(workload_, size)) {
    runOnCpu();
    load_ = lastLoad();
}

void Bench::runOnCpu() {
    const BackendScope onCpu(Backend::CPU);
    workload_.run(Arrays(contents_.begin(), contents_.end()), nullptr);
}

const Arrays& Bench::arraysIn(Memory memory) {
    auto& buffers = buffers_.at(static_cast<size_t>(memory));
    if (!buffers) buffers = std::make_unique<Buffers>(contents_, memory, workload_.isAskew);
    return buffers->arrays();
}

Timing Bench::time(Mode mode, int threads) {
    const ThreadCount count(threads);
    switch (mode) {
        case Mode::Cpu:
            return timeOnHost(workload_.run, arraysIn(Memory::Pageable), false);
        case Mode::CpuFloor:
            return timeOnHost(floorPass, Buffers(floorBuffers(load_), Memory::Pageable).arrays(),
                              false);
        case Mode::Resident:
            return timeOnHost(workload_.run, arraysIn(Memory::Device), true);
        case Mode::Kernel:
            return timeQueued(workload_.run, contents_);
        case Mode::KernelFloor:
            return timeQueued(floorPass, floorBuffers(load_));
        case Mode::Pinned:
            return timeOnHost(workload_.run, arraysIn(Memory::Pinned), true);
        case Mode::Pageable:
            return timeOnHost(workload_.run, arraysIn(Memory::Pageable), true);
        case Mode::Streamed:
            return timeStreamed();
        case Mode::Chained:
            return timeWithCopies(Memory::Pinned, kChainLength);
        case Mode::ByHand:
            return timeWithCopies(Memory::Pageable, 1);
        default:
            return timeLink(mode != Mode::Download, mode != Mode::Upload);
    }
}

Timing Bench::timePeer(const Runner& peer, Mode mode, int threads) {
    const ThreadCount count(threads);
    if (mode == Mode::Kernel) return timeQueued(peer, contents_);
    return timeOnHost(peer, Buffers(contents_, Memory::Pageable, workload_.isAskew).arrays(),
                      false);
}

Timing Bench::timeOnHost(const Runner& run, const Arrays& arrays, bool throughGpu) const {
    const BackendScope scope(throughGpu ? Backend::CUDA : Backend::CPU);
    return timeCalls([&] { run(arrays, nullptr); }, budget_);
}

Timing Bench::timeQueued(const Runner& run, const std::vector<Mat>& contents) const {
    const int copies = std::clamp(cvCeil(kRotatedBytes / load_.bytes()), 2, kQueuedCalls);
    std::deque<Buffers> rotation;
    for (int i = 0; i < copies; ++i)
        rotation.emplace_back(contents, Memory::Device,
                              workload_.isAskew && &contents == &contents_);
    cuda::Stream stream;
    size_t next = 0;
    const auto queueAndWait = [&] {
        for (int i = 0; i < kQueuedCalls; ++i) run(rotation[next++ % copies].arrays(), &stream);
        stream.waitForCompletion();
    };
    return timeCalls(queueAndWait, budget_, kQueuedCalls);
}

Timing Bench::timeStreamed() const {
    std::deque<Buffers> frames;
    for (int i = 0; i < kFramesInFlight; ++i) frames.emplace_back(contents_, Memory::Pinned);
    std::array<cuda::Stream, kFramesInFlight> streams;
    const auto nextFrames = [&] {
        for (int i = 0; i < kFramesInFlight; ++i) {
            streams[i].waitForCompletion();
            workload_.run(frames[i].arrays(), &streams[i]);
        }
    };
    const Timing timing = timeCalls(nextFrames, budget_, kFramesInFlight);
    for (cuda::Stream& stream : streams) stream.waitForCompletion();
    return timing;
}

Timing Bench::timeWithCopies(Memory memory, int calls) {
    const Arrays& host = arraysIn(memory);
    const Arrays& device = arraysIn(Memory::Device);
    cuda::Stream stream;
    const auto roundTrip = [&] {
        for (int i = 0; i < workload_.inputs; ++i) device[i].getGpuMatRef().upload(host[i], stream);
        for (int i = 0; i < calls; ++i) workload_.run(device, &stream);
        for (size_t i = workload_.inputs; i < host.size(); ++i) {
            device[i].getGpuMatRef().download(host[i], stream);
        }
        stream.waitForCompletion();
    };
    return timeCalls(roundTrip, budget_, calls);
}

Timing Bench::timeLink(bool up, bool down) const {
    struct Leg {
        cuda::HostMem host;
        cuda::GpuMat device;
        cuda::Stream stream;

        explicit Leg(size_t bytes)
            : host(1, static_cast<int>(bytes), CV_8UC1), device(host.size(), CV_8UC1) {}
    };
    Leg in(up ? load_.bytesIn : 1);
    Leg out(down ? load_.bytesOut : 1);
    const auto copy = [&] {
        if (up) in.device.upload(in.host, in.stream);
        if (down) out.device.download(out.host, out.stream);
        if (up) in.stream.waitForCompletion();
        if (down) out.stream.waitForCompletion();
    };
    return timeCalls(copy, budget_);
}

}  // namespace cv::pixelops::detail
