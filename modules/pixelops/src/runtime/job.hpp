// An operation with its arguments checked and its outputs made: all that a back end needs.
#pragma once

#include <array>

#include "runtime/kernel.hpp"
#include "runtime/operand.hpp"

namespace cv::pixelops::detail {

//! How an operation's work divides, and how much of it there is.
struct Work {
    int rows = 0;
    //! Roughly the time on one fast core. It sets the thread count, and tells the profile how one
    //! call's parameters compare with another's.
    double nanoseconds = 0;
    int rowMultiple = 1;     //!< Every range of rows starts at a multiple of this.
    int leastRows = 1;       //!< A thread's share is not cut into smaller ranges than this.
    bool pointwise = false;  //!< Pixel (x, y) of each output depends on (x, y) of the inputs alone.

    static Work ofPoints(int rows, double nanoseconds) { return {rows, nanoseconds, 1, 1, true}; }
};

using Operands = std::array<Operand, kMaxViews>;

//! What the cost model knows of a call.
struct Load {
    const char* operation = "";
    size_t bytesIn = 0;
    size_t bytesOut = 0;
    double nanoseconds = 0;

    double bytes() const { return static_cast<double>(bytesIn + bytesOut); }
};

struct Job {
    const char* name = nullptr;
    Work work;
    Operands operands;  //!< Unused ones are not present().
    const void* plan = nullptr;
    void (*cpu)(const void* plan, Tier tier, const View* views, Rows rows) = nullptr;
    void (*cuda)(const void* plan, const View* views, Rows rows, CudaStream stream) = nullptr;

    Load load() const;

    void computeOnCpu(Tier tier, Rows rows) const;

    //! `reachable` are the operands as the device can address them.
    void queueOnGpu(const Operands& reachable, Rows rows, CudaStream stream) const;
};

}  // namespace cv::pixelops::detail
