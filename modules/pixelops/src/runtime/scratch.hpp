// Host memory for the length of a kernel or a job.
#pragma once

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

//! Aligned to a cache line, and not initialised. Each thread keeps the last few blocks that it
//! used, if they are small, since fresh pages would cost more than many kernels do.
class Scratch {
public:
    explicit Scratch(size_t bytes);
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    template <class T>
    PIXELOPS_INLINE T* as() const {
        return static_cast<T*>(memory_);
    }

    //! Frees what the calling thread keeps.
    static void release();

private:
    void* memory_ = nullptr;
    size_t bytes_ = 0;
};

}  // namespace cv::pixelops::detail
