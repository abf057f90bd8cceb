// A user's loop with its types erased, and the library's entry points for it.
#pragma once

#include <atomic>
#include <opencv2/core/cuda.hpp>

#include "opencv2/pixelops/detail/position.inl.hpp"
#include "opencv2/pixelops/loop_types.hpp"

namespace cv::pixelops {
class LoopInputs;
struct CrossoverParams;
struct CrossoverReport;
}  // namespace cv::pixelops

namespace cv::pixelops::detail {

//! The inputs, then the output.
struct LoopViews {
    const View* views;
    Surroundings around;  //!< For windows, in place of the first view.

    //! The part of some rows of the output whose windows lie in the image.
    Rect awayFromBorders(Rows rows, Size radius) const {
        const int cols = views[1].cols;
        const int left = clamped(radius.width - around.left, 0, cols);
        const int right = clamped(around.image.cols - radius.width - around.left, left, cols);
        const int top = clamped(radius.height - around.top, rows.begin, rows.end);
        const int bottom = clamped(around.image.rows - radius.height - around.top, top, rows.end);
        return {left, top, right - left, bottom - top};
    }
};

struct Loop {
    enum Kind { kPixels, kWindows, kCoordinates };

    Kind kind;
    int inputs;
    int inputTypes[4];
    int outputType;
    bool readsLocation;
    Size radius;
    const void* function;
    void (*baseline)(const void* function, const LoopViews& on, Rows rows);
    void (*avx2)(const void* function, const LoopViews& on, Rows rows);
    //! Null unless nvcc compiled the function.
    void (*cuda)(const void* function, const LoopViews& on, Rows rows, CudaStream stream);
    //! Likewise, and only for a function of coordinates.
    void (*samplePlainly)(const void* function, const PlainSampling& sampling, const View& dst,
                          Rows rows, CudaStream stream);
    //! As last timed on the CPU, or 0. It sets the number of threads.
    std::atomic<float>* nanosecondsPerPixel;
};

// `stream` is null for the cv::pixelops door.
CV_EXPORTS void runPixelLoop(const Loop& loop, const LoopInputs& src, OutputArray dst,
                             cuda::Stream* stream);
CV_EXPORTS void runWindowLoop(const Loop& loop, InputArray src, OutputArray dst, int borderType,
                              cuda::Stream* stream);
CV_EXPORTS void runCoordinateLoop(const Loop& loop, InputArray src, OutputArray dst, Size dsize,
                                  int interpolation, int borderType, const Scalar& borderValue,
                                  cuda::Stream* stream);
CV_EXPORTS CrossoverReport measureLoop(const Loop& loop, const CrossoverParams& params);

}  // namespace cv::pixelops::detail
