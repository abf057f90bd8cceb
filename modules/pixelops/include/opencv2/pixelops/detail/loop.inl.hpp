// The doors of loop.hpp: each hands the library a user's function with its kernels. They are
// static, since a file that nvcc compiles and one that it does not give them different bodies.
#pragma once

#include <opencv2/opencv_modules.hpp>

#include "opencv2/pixelops/detail/loop_cpu.inl.hpp"

#if defined(__CUDACC__) && defined(HAVE_OPENCV_CUDEV)
#include "opencv2/pixelops/detail/loop_cuda.inl.hpp"
#include "opencv2/pixelops/detail/loop_warp.inl.hpp"
#endif

namespace cv::pixelops::detail {

template <class Function>
static Loop loopOf(const Function& function) {
    static_assert(std::is_class_v<Function>, "the function must be a struct with a call operator");
    static std::atomic<float> nanosecondsPerPixel{0};
    Loop loop{};
    loop.kind = ShapeOf<Function>::kKind;
    loop.inputs = ShapeOf<Function>::kInputs;
    ShapeOf<Function>::describe(loop);
    loop.function = &function;
    loop.baseline = loopOnBaseline<Function>;
    loop.avx2 = loopOnAvx2<Function>;
#if defined(__CUDACC__) && defined(HAVE_OPENCV_CUDEV)
    loop.cuda = loopOnGpu<Function>;
    if constexpr (ShapeOf<Function>::kKind == Loop::kCoordinates)
        loop.samplePlainly = sampleOnGpu<Function>;
#endif
    loop.nanosecondsPerPixel = &nanosecondsPerPixel;
    return loop;
}

template <Loop::Kind Kind, class Function>
static Loop loopOf(const Function& function) {
    constexpr bool kFits = ShapeOf<Function>::kKind == Kind;
    static_assert(Kind != Loop::kPixels || (kFits && ShapeOf<Function>::kInputs > 0),
                  "mapPixels needs a function of one to four pixels");
    static_assert(Kind != Loop::kWindows || kFits, "mapWindows needs a function of one Window");
    static_assert(Kind != Loop::kCoordinates || kFits,
                  "mapCoordinates needs a function from a Location to Coordinates");
    return loopOf(function);
}

}  // namespace cv::pixelops::detail

namespace cv::pixelops {

template <class Function>
static void mapPixels(const LoopInputs& src, OutputArray dst, const Function& function) {
    detail::runPixelLoop(detail::loopOf<detail::Loop::kPixels>(function), src, dst, nullptr);
}

template <class Function>
static void mapWindows(InputArray src, OutputArray dst, const Function& function, int borderType) {
    detail::runWindowLoop(detail::loopOf<detail::Loop::kWindows>(function), src, dst, borderType,
                          nullptr);
}

template <class Function>
static void mapCoordinates(InputArray src, OutputArray dst, Size dsize, const Function& function,
                           int interpolation, int borderType, const Scalar& borderValue) {
    detail::runCoordinateLoop(detail::loopOf<detail::Loop::kCoordinates>(function), src, dst, dsize,
                              interpolation, borderType, borderValue, nullptr);
}

template <class Function>
static CrossoverReport measureCrossover(const Function& function, const CrossoverParams& params) {
    return detail::measureLoop(detail::loopOf(function), params);
}

}  // namespace cv::pixelops

namespace cv::cuda {

template <class Function>
static void mapPixels(const pixelops::LoopInputs& src, OutputArray dst, const Function& function,
                      Stream& stream) {
    namespace detail = pixelops::detail;
    detail::runPixelLoop(detail::loopOf<detail::Loop::kPixels>(function), src, dst, &stream);
}

template <class Function>
static void mapWindows(InputArray src, OutputArray dst, const Function& function, int borderType,
                       Stream& stream) {
    namespace detail = pixelops::detail;
    detail::runWindowLoop(detail::loopOf<detail::Loop::kWindows>(function), src, dst, borderType,
                          &stream);
}

template <class Function>
static void mapCoordinates(InputArray src, OutputArray dst, Size dsize, const Function& function,
                           int interpolation, int borderType, const Scalar& borderValue,
                           Stream& stream) {
    namespace detail = pixelops::detail;
    detail::runCoordinateLoop(detail::loopOf<detail::Loop::kCoordinates>(function), src, dst, dsize,
                              interpolation, borderType, borderValue, &stream);
}

}  // namespace cv::cuda
