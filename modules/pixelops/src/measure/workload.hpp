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

struct Shape {
    Size size;
    int type;
};

struct Workload {
    std::string name;
    int inputType;
    Runner run;
    int inputs = 1;
    int outputs = 1;
    //! For inputs that are not simply pictures of the benchmark's size.
    std::function<Shape(int input, Size picture)> shapeOf{};
    //! If there are any, inputs are these, stretched; otherwise they are random.
    std::vector<Mat> examples{};
    bool isAskew = false;  //!< Whether it is timed on views that are not aligned.
};

//! Calls `body` with a std::vector of some of the arrays, which it may replace.
template <class Body>
void withList(const Arrays& arrays, int first, int count, const Body& body) {
    const auto call = [&](auto list, const auto& item) {
        list.reserve(count);
        for (int i = 0; i < count; ++i) list.push_back(item(arrays[first + i]));
        body(list);
        for (int i = 0; i < count; ++i) {
            if (!arrays[first + i].empty()) continue;
            list[i].copyTo(arrays[first + i]);
        }
    };
    if (arrays[first].isGpuMat())
        return call(std::vector<cuda::GpuMat>(),
                    [](InputOutputArray array) -> auto& { return array.getGpuMatRef(); });
    call(std::vector<Mat>(), [](InputArray array) { return array.getMat(); });
}

}  // namespace cv::pixelops::detail
