// The arrays of one call of a workload, in one kind of memory.
#pragma once

#include "measure/workload.hpp"

namespace cv::pixelops::detail {

enum class Memory { Pageable, Pinned, Device };

//! Random inputs, then empty outputs.
std::vector<Mat> randomArrays(const Workload& workload, Size size);

class Buffers {
public:
    //! Copies of `contents`. If `askew`, those that are not pinned start a pixel into a parent.
    Buffers(const std::vector<Mat>& contents, Memory memory, bool askew = false);
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;

    const Arrays& arrays() const { return arrays_; }

    Mat toHost(size_t index) const;

private:
    std::vector<Mat> pageable_;
    std::vector<cuda::HostMem> pinned_;
    std::vector<cuda::GpuMat> device_;
    Arrays arrays_;
};

}  // namespace cv::pixelops::detail
