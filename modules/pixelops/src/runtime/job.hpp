// An operation with its arguments checked and its outputs made: all that a back end needs.
#pragma once

#include "runtime/fixed_vector.hpp"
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
    bool readsInPieces = false;  //!< The GPU kernel relies on its cache to join small loads.
    bool worksInPlace = false;   //!< An output may be the very pixels of an input.

    static Work ofPoints(int rows, double nanoseconds) { return {rows, nanoseconds, 1, 1, true}; }
};

using Operands = FixedVector<Operand, kMaxViews>;

//! What the cost model knows of a call.
struct Load {
    const char* operation = "";
    size_t bytesIn = 0;
    size_t bytesOut = 0;
    double nanoseconds = 0;

    double bytes() const { return static_cast<double>(bytesIn + bytesOut); }
};

//! One kernel of a job. `reachable` are the job's operands as the back end can address them.
struct Stage {
    Work work;
    FixedVector<uint8_t, kMaxViews> operands;  //!< Those of the job that are the kernel's views.
    Kernels kernels{};

    void computeOnCpu(const Operands& reachable, Tier tier, Rows rows) const;
    void queueOnGpu(const Operands& reachable, Rows rows, CudaStream stream) const;
};

struct Job {
    const char* name = nullptr;
    Operands operands;
    FixedVector<Stage, 4> stages;

    Load load() const;
    size_t temporaryBytes() const;
};

//! Gives the temporaries their parts of `memory`, which holds the job's temporaryBytes().
void placeTemporaries(Operands& operands, uint8_t* memory);

}  // namespace cv::pixelops::detail
