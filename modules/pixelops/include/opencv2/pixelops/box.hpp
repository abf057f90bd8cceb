#ifndef OPENCV_PIXELOPS_BOX_HPP
#define OPENCV_PIXELOPS_BOX_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_box
//! @{

//! A border type that averages only the pixels in the image: a 3x3 corner divides by 4, an edge
//! by 6.
constexpr int BORDER_EXCLUDE = 8;

/** @brief Replaces each pixel by the sum or the mean of its neighbourhood, as cv::boxFilter does.

\f[\texttt{dst}(x, y) = \alpha \sum_{j=0}^{h-1} \sum_{i=0}^{w-1}
\texttt{src}(x + i - \texttt{anchor.x},\; y + j - \texttt{anchor.y})\f]

The window is \f$w \times h\f$. With `normalize`, \f$1 / \alpha\f$ is the number of pixels summed;
without it, 1.

From integers, the result is the exact sum or the exact mean, which an integer output rounds half up
and saturates. From floats it is within \f$(w + h)\,2^{-24}\f$ of the mean or sum of the window's
magnitudes, with \f$2^{-53}\f$ for \f$2^{-24}\f$ if either side is not CV_32F; means under 1e-30
lose precision. A NaN, an infinity or a huge value affects only the windows that hold it. The time
for a pixel hardly depends on the window.

A view reads its parent's pixels, on the GPU too, unless `borderType` includes BORDER_ISOLATED.

@param src CV_8U, 16U, 16S, 32S, 32F or 64F, with 1 to 4 channels.
@param dst The size and channels of `src`.
@param ddepth Any of those depths, or -1 for that of `src`.
@param ksize The window, from 1 to 8191 each way; for CV_32S, under 2^20 pixels. It may be larger
than the image.
@param anchor The pixel's place in the window; -1 means the middle.
@param normalize Whether to divide by the number of pixels.
@param borderType BORDER_CONSTANT (zeros), BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101,
BORDER_WRAP or #BORDER_EXCLUDE, with or without BORDER_ISOLATED.
*/
CV_EXPORTS_W void boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize,
                            Point anchor = Point(-1, -1), bool normalize = true,
                            int borderType = BORDER_DEFAULT);

/** @brief The mean that boxFilter() gives, at the depth of `src`, as cv::blur does.

The formula, types, error bound and parameters are those of boxFilter(), with `ddepth` -1 and
`normalize` set.
*/
CV_EXPORTS_W void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                       int borderType = BORDER_DEFAULT);

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_box
//! @brief pixelops::boxFilter on the GPU, queued on `stream`.
CV_EXPORTS_W void boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize,
                            Point anchor = Point(-1, -1), bool normalize = true,
                            int borderType = BORDER_DEFAULT, Stream& stream = Stream::Null());

//! @ingroup pixelops_box
//! @brief pixelops::blur on the GPU, queued on `stream`.
CV_EXPORTS_W void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                       int borderType = BORDER_DEFAULT, Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
