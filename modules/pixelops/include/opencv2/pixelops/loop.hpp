#ifndef OPENCV_PIXELOPS_LOOP_HPP
#define OPENCV_PIXELOPS_LOOP_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

#include "opencv2/pixelops/backend.hpp"
#include "opencv2/pixelops/box.hpp"
#include "opencv2/pixelops/loop_types.hpp"

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_loop
//! @{

//! The inputs of mapPixels(): one array, or up to four in braces.
class LoopInputs {
public:
    //! Refers to the arrays, and copies none.
    template <class... Array>
    LoopInputs(const Array&... given) : arrays{_InputArray(given)...}, count(sizeof...(given)) {}

    _InputArray arrays[4];  //!< Those past `count` are empty.
    int count;              //!< How many were given.
};

/** @brief Sets each pixel to a function of the inputs' pixels at the same place.

\f[\texttt{dst}(x, y) = \texttt{function}(\texttt{src}_1(x, y), \ldots, \texttt{src}_n(x, y))\f]

@param src One to four arrays of one size, whose types are those of the function's parameters.
@param dst Of that size, and of the type that the function returns.
@param function Takes one pixel of each input, and then optionally a Location.
*/
template <class Function>
static void mapPixels(const LoopInputs& src, OutputArray dst, const Function& function);

/** @brief Sets each pixel to a function of its neighbourhood.

\f[\texttt{dst}(x, y) = \texttt{function}(w), \quad w(i, j) = \texttt{src}(x + i, y + j)\f]

A view reads its parent's pixels, unless `borderType` includes BORDER_ISOLATED.

@param src Of the pixel type of the function's Window.
@param dst Of the size of `src`, and of the type that the function returns.
@param function Takes a Window.
@param borderType As for boxFilter(). With BORDER_CONSTANT and #BORDER_EXCLUDE, pixels outside the
image are 0.
*/
template <class Function>
static void mapWindows(InputArray src, OutputArray dst, const Function& function,
                       int borderType = BORDER_DEFAULT);

/** @brief Samples the source where a function says, as cv::remap does, but without maps.

\f[\texttt{dst}(x, y) = \texttt{src}(\texttt{function}(x, y))\f]

Coordinates are rounded to 1/256 pixel, or for nearest sampling half up to a whole one. NaN, and
coordinates beyond 2^22 either way, give `borderValue`.

@param src Of a type that warpPolar() takes, at most 2^22 a side.
@param dst Of the type of `src`.
@param dsize The size of `dst`; if it is 0x0, that of `src`.
@param function Takes a Location, and returns Coordinates.
@param interpolation INTER_NEAREST, INTER_LINEAR, INTER_CUBIC or INTER_LANCZOS4.
@param borderType BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101 or
BORDER_WRAP.
@param borderValue The value outside the source, for BORDER_CONSTANT.
*/
template <class Function>
static void mapCoordinates(InputArray src, OutputArray dst, Size dsize, const Function& function,
                           int interpolation = INTER_LINEAR, int borderType = BORDER_CONSTANT,
                           const Scalar& borderValue = Scalar());

//! What measureCrossover() times, and for how long.
struct CrossoverParams {
    std::string name = "loop";  //!< What the report calls the function.
    //! An example of each input, which is stretched to every size. By default the inputs are
    //! random, and a function of coordinates samples CV_8UC3.
    std::vector<Mat> examples{};
    double budget = 0.005;  //!< The most seconds for one timing, unless a few calls take longer.
    int widest = 3840;      //!< Sizes go from 64x64 up to this width, and at most to 7680x4320.
};

//! What measureCrossover() found.
struct CrossoverReport {
    std::string verdict;  //!< One line for each kind of memory.
    std::string text;     //!< The tables, for a terminal.
    std::string html;     //!< A self-contained page, with the curves.
};

/** @brief Measures from which size the GPU runs your function faster than the CPU.

It needs a machine that is otherwise idle, and changes cv::setNumThreads() as it goes. Without a
GPU, or without nvcc, it times the CPU alone.

@param function One that mapPixels(), mapWindows() or mapCoordinates() takes. It is run with their
default parameters.
@param params The report's name, the inputs and the effort.
*/
template <class Function>
static CrossoverReport measureCrossover(const Function& function,
                                        const CrossoverParams& params = CrossoverParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_loop
//! @brief pixelops::mapPixels on the GPU, queued on `stream`.
template <class Function>
static void mapPixels(const pixelops::LoopInputs& src, OutputArray dst, const Function& function,
                      Stream& stream = Stream::Null());

//! @ingroup pixelops_loop
//! @brief pixelops::mapWindows on the GPU, queued on `stream`.
template <class Function>
static void mapWindows(InputArray src, OutputArray dst, const Function& function,
                       int borderType = BORDER_DEFAULT, Stream& stream = Stream::Null());

//! @ingroup pixelops_loop
//! @brief pixelops::mapCoordinates on the GPU, queued on `stream`.
template <class Function>
static void mapCoordinates(InputArray src, OutputArray dst, Size dsize, const Function& function,
                           int interpolation = INTER_LINEAR, int borderType = BORDER_CONSTANT,
                           const Scalar& borderValue = Scalar(), Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#include "opencv2/pixelops/detail/loop.inl.hpp"

#endif
