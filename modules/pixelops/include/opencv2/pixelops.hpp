#ifndef OPENCV_PIXELOPS_HPP
#define OPENCV_PIXELOPS_HPP

/** @defgroup pixelops Pixel operations on the CPU and the GPU

Every operation has two doors. The one in cv::pixelops runs where the data is, or where it measured
faster, and is done on return. The one in cv::cuda always runs on the GPU and takes a stream.

These rules hold for all of them:
- Inputs and outputs may be Mat, cuda::HostMem or cuda::GpuMat, or views into them, in any mix.
- Integer outputs are identical on every back end, instruction set and thread count.
- An output may overlap an input. Outputs that overlap one another are refused.
- A bad argument throws cv::Exception before any output is touched.
- An array has 1 to 2^24 rows and columns, and at most 2^33 pixels.

Qualify the calls: under a using-directive, a bare `blur` is ambiguous with cv::blur.

@{
    @defgroup pixelops_polar Polar warps and panoramas
    @defgroup pixelops_box Box filters
    @defgroup pixelops_yuv YUV conversion
    @defgroup pixelops_ultrasound Ultrasound B-mode
    @defgroup pixelops_fringe Fringe projection
    @defgroup pixelops_backend Choosing the back end
@}
*/

#include "opencv2/pixelops/backend.hpp"
#include "opencv2/pixelops/box.hpp"
#include "opencv2/pixelops/fringe.hpp"
#include "opencv2/pixelops/polar.hpp"
#include "opencv2/pixelops/scan.hpp"
#include "opencv2/pixelops/surface.hpp"
#include "opencv2/pixelops/ultrasound.hpp"
#include "opencv2/pixelops/version.hpp"
#include "opencv2/pixelops/yuv.hpp"

#endif
