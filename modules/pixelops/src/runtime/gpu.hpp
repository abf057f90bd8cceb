// What the rest of the module asks of the GPU. gpu/ answers; without CUDA, gpu_absent.cpp does.
#pragma once

#include <memory>
#include <opencv2/core/cuda.hpp>
#include <string>

#include "runtime/job.hpp"

namespace cv::pixelops::detail::gpu {

//! Throws unless there is a GPU to run `function` on.
void requireDevice(const char* function);

//! Runs a job wherever its operands are. It is done on return, unless `stream` is a stream other
//! than the default one and no operand is pageable.
void run(const Job& job, cuda::Stream* stream);

//! Points the operand at a copy on the device, made in stream order, that lives with the result.
std::shared_ptr<void> copyOnDevice(Operand& operand, cuda::Stream* stream);

//! Whether all of a host operand is page-locked.
bool isPinned(const Operand& operand);

//! The current device's model, or "" if there is none. Creates no context.
std::string deviceName();

void releaseMemory();

}  // namespace cv::pixelops::detail::gpu
