#ifndef PIXELOPS_CUDA

#include "runtime/errors.hpp"
#include "runtime/gpu.hpp"

namespace cv::pixelops::detail::gpu {

void requireDevice(const char* function) {
    throwNoCuda(function);
}

void run(const Job& job, cuda::Stream* /*stream*/) {
    throwNoCuda(job.name);
}

std::shared_ptr<void> copyOnDevice(Operand& /*operand*/, cuda::Stream* /*stream*/) {
    throwNoCuda("copyOnDevice");
}

bool isPinned(const Operand& /*operand*/) {
    return false;
}

std::string deviceName() {
    return {};
}

void releaseMemory() {}

}  // namespace cv::pixelops::detail::gpu

#endif
