// An operation with fixed parameters, in a form that can be run at any size on any kind of memory.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <string>
#include <vector>

//! Calls an operation through the door that `stream` stands for.
#define PIXELOPS_CALL(operation, ...) \
    (stream != nullptr ? cuda::operation(__VA_ARGS__, *stream) : pixelops::operation(__VA_ARGS__))

namespace cv::pixelops::detail {

//! The inputs, then the outputs.
using Arrays = std::vector<_InputOutputArray>;

//! Runs through the cv::cuda door if there is a stream, and otherwise through cv::pixelops.
using Runner = std::function<void(const Arrays& arrays, cuda::Stream* stream)>;

struct Workload {
    std::string name;
    int inputType;
    Runner run;
    int inputs = 1;
    int outputs = 1;
};

//! Every operation of the module. Benchmarks, the crossover report, calibration and the tests of
//! the runtime all work from this list.
const std::vector<Workload>& workloads();

//! The half taps and the divisor of the reference envelope job.
const std::vector<int16_t>& referenceHalfTaps();
constexpr int kReferenceDivisor = 128;
constexpr int kReferenceStep = 30;

}  // namespace cv::pixelops::detail
