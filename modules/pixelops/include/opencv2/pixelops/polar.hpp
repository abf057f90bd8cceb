#ifndef OPENCV_PIXELOPS_POLAR_HPP
#define OPENCV_PIXELOPS_POLAR_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops
//! @{

//! The ring that unwrapPanorama() unrolls, in pixels of the source.
struct CV_EXPORTS PanoramaParams {
    //! By default (cols/2, rows/2), in integer division. It may lie outside the frame, up to 2^21.
    std::optional<Point2d> center;
    //! The radius of the panorama's bottom row.
    double innerRadius = 0;
    //! The ring ends just inside this radius, which is at most 2^19. By default rows/2.
    std::optional<double> outerRadius;
    //! INTER_NEAREST or INTER_LINEAR.
    int interpolation = INTER_NEAREST;
};

/** @brief Unrolls the ring of a mirror or fisheye frame into a panorama.

With R the outer radius, `dst` has H = ceil(R - innerRadius) rows and floor(2 pi R) columns. Pixel x
of row H - 1 - i samples the source at

    center + (innerRadius + i) (cos(x / R), sin(x / R))

and the source counts as 0 outside its frame. Nearest sampling picks the pixel that double precision
would for at least 99.98% of the output. Linear sampling has coordinates right to 1/256 pixel, and
rounds once.

@param src CV_8U, with 1 to 4 channels.
@param dst The panorama, of the type of `src`.
@param params The ring, and how to sample it.
*/
CV_EXPORTS void unwrapPanorama(InputArray src, OutputArray dst,
                               const PanoramaParams& params = PanoramaParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::unwrapPanorama on the GPU, queued on `stream`.
CV_EXPORTS void unwrapPanorama(InputArray src, OutputArray dst,
                               const pixelops::PanoramaParams& params = pixelops::PanoramaParams(),
                               Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
