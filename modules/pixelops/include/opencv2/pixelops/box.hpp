#ifndef OPENCV_PIXELOPS_BOX_HPP
#define OPENCV_PIXELOPS_BOX_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops
//! @{

//! A border type beside cv::BorderTypes.
enum BoxBorderTypes {
    //! Averages only the pixels that lie in the image: a 3x3 corner divides by 4, an edge by 6.
    BORDER_EXCLUDE = 8
};

/** @brief Replaces each pixel by the mean of its neighbourhood, as cv::blur does.

The result is the exact mean, rounded half up; cv::blur's is within 1 of it. A view reads its
parent's pixels, on the GPU too, unless `borderType` includes BORDER_ISOLATED.

@param src CV_8U, with 1 to 4 channels.
@param dst The size and type of `src`.
@param ksize The window, 3x3.
@param anchor The pixel's place in the window; -1 means the middle.
@param borderType BORDER_CONSTANT (zeros), BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101,
BORDER_WRAP or #BORDER_EXCLUDE, with or without BORDER_ISOLATED.
*/
CV_EXPORTS_W void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                       int borderType = BORDER_DEFAULT);

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::blur on the GPU, queued on `stream`.
CV_EXPORTS_W void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                       int borderType = BORDER_DEFAULT, Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
