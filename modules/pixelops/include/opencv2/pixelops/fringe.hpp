#ifndef OPENCV_PIXELOPS_FRINGE_HPP
#define OPENCV_PIXELOPS_FRINGE_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

namespace cv {
namespace pixelops {

/** @ingroup pixelops
@brief Three-step phase shifting by intensity ratio (Huang and Zhang, 2006).

The order of a pixel's three values gives its sector N:

| first test | then | N |
| --- | --- | --- |
| i1 >= i2 | i2 >= i3; else i1 >= i3; else | 1; 6; 5 |
| i1 < i2 | i2 <= i3; else i1 >= i3; else | 4; 2; 3 |

With r = (median - min) / (max - min), the phase is 2 floor(N/2) + r for odd N, and
2 floor(N/2) - r for even N. It is within 2e-6 of that value wherever max - min is finite. Three
equal values, or a NaN among them, give NaN: there is no phase there.

@param i1,i2,i3 Frames of one size and type: CV_8UC1, CV_16UC1 or CV_32FC1.
@param phase CV_32FC1, from 0 to 6 over one period.
@param sector Optional CV_8UC1: N.
@param sorted Optional, of the frames' depth with three channels: min, median, max.
*/
CV_EXPORTS_W void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                                 OutputArray sector = noArray(), OutputArray sorted = noArray());

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::threeStepRatio on the GPU, queued on `stream`.
CV_EXPORTS_W void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                                 OutputArray sector = noArray(), OutputArray sorted = noArray(),
                                 Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
