// The ways in which a workload is timed.
#pragma once

#include <array>
#include <memory>

#include "measure/buffers.hpp"
#include "measure/timing.hpp"
#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! Unless it says otherwise, a mode times one call until it is done, on the same buffers each time.
enum class Mode {
    Cpu,
    CpuFloor,
    Resident,     //!< The GPU, with device data.
    Kernel,       //!< The same, but queued back to back, on buffers rotated past the GPU's cache.
    KernelFloor,  //!< The floor, timed as Kernel is.
    Pinned,       //!< Through the GPU, from and to pinned memory.
    Pageable,     //!< Through the GPU, from and to ordinary Mats.
    Streamed,     //!< For each frame of a stream of pinned frames, with several in flight.
    Chained,      //!< For each of kChainLength calls between one pinned upload and one download.
    ByHand,       //!< GpuMat::upload, the call, and GpuMat::download, on ordinary Mats.
    Upload,       //!< The link alone: the call's input bytes, from pinned memory.
    Download,     //!< Likewise, its output bytes.
    Duplex,       //!< Both at once.
};

inline constexpr std::array kModeNames{"cpu",    "cpu_floor", "resident", "kernel",  "kernel_floor",
                                       "pinned", "pageable",  "streamed", "chained", "by_hand",
                                       "upload", "download",  "duplex"};

constexpr int kChainLength = 4;

//! From 64x64 to 8K.
const std::vector<Size>& ladderOfSizes();

//! 1, 2, 4 and so on, up to and including the number of cores.
std::vector<int> ladderOfThreads();

//! The modes, each with a thread count, that the crossover report needs at one size.
std::vector<std::pair<Mode, int>> crossoverModes(Size size, bool hasGpu);

//! Sets OpenCV's thread count until the scope ends.
class ThreadCount {
public:
    explicit ThreadCount(int threads);
    ~ThreadCount();
    ThreadCount(const ThreadCount&) = delete;
    ThreadCount& operator=(const ThreadCount&) = delete;

private:
    int outer_;
};

//! One workload at one size, on random data.
class Bench {
public:
    //! `budget` is the most seconds that one timing takes, unless a few calls take longer.
    Bench(Workload workload, Size size, double budget);

    const Load& load() const { return load_; }

    void runOnCpu();

    Timing time(Mode mode, int threads = 1);

    //! Times another implementation in the mode Cpu or Kernel.
    Timing timePeer(const Runner& peer, Mode mode, int threads = 1);

private:
    const Arrays& arraysIn(Memory memory);
    Timing timeOnHost(const Runner& run, const Arrays& arrays, bool throughGpu) const;
    Timing timeQueued(const Runner& run, const std::vector<Mat>& contents) const;
    Timing timeStreamed() const;
    Timing timeWithCopies(Memory memory, int calls);
    Timing timeLink(bool up, bool down) const;

    Workload workload_;
    double budget_;
    std::vector<Mat> contents_;
    Load load_;
    std::array<std::unique_ptr<Buffers>, 3> buffers_;
};

}  // namespace cv::pixelops::detail
