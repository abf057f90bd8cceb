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

/** @brief Between a picture and its polar form, with cv::warpPolar's parameters and geometry.

Row i of a polar form of w x h lies at the angle 2 pi i / h. Column j lies at the radius
j maxRadius / w, or with WARP_POLAR_LOG at maxRadius^(j / w) - 1. Positions are right to 1/256
pixel. The inverse wraps angles, so it has no seam, and clamps radii below 0.

With WARP_FILL_OUTLIERS the source counts as 0 outside its frame. Without it, a pixel is written
where its position lies within the source's pixel centres, with taps clamped. The others keep their
values in a `dst` that came with the right size and type, and are 0 in a new one.

@param src CV_8U, 16U, 16S, 32F or 64F, with 1 to 4 channels. For the inverse, at most 2^22 a side.
@param dst Of the type of `src`.
@param dsize The size of `dst`. Without a width and a height it is maxRadius x (pi maxRadius);
without a height, that is pi times the width.
@param center At most 2^21 from (0, 0) each way.
@param maxRadius Above 0, or with WARP_POLAR_LOG above 1; at most 2^19.
@param flags INTER_NEAREST, INTER_LINEAR, INTER_CUBIC (a = -0.75) or INTER_LANCZOS4, plus any of
WARP_POLAR_LOG, WARP_INVERSE_MAP and WARP_FILL_OUTLIERS. INTER_AREA means linear, as in OpenCV.
*/
CV_EXPORTS_W void warpPolar(InputArray src, OutputArray dst, Size dsize, Point2f center,
                            double maxRadius, int flags);

//! A ring in a frame, in its pixels, and the panorama that shows it.
struct CV_EXPORTS PanoramaParams {
    //! By default (cols/2, rows/2), in integer division. It may lie outside the frame, up to 2^21.
    std::optional<Point2d> center;
    //! The radius of the panorama's innermost row.
    double innerRadius = 0;
    //! The ring ends just inside this radius, which is at most 2^19. By default rows/2.
    std::optional<double> outerRadius;
    //! INTER_NEAREST, INTER_LINEAR, INTER_CUBIC or INTER_LANCZOS4.
    int interpolation = INTER_NEAREST;
    //! The angle of column 0 in radians, from the x axis towards the y axis, which points down.
    double startAngle = 0;
    //! How much of the ring the panorama shows, up to 2 pi.
    double span = CV_2PI;
    //! Whether columns go round clockwise on the screen.
    bool clockwise = true;
    //! Whether the top row is the outermost.
    bool outerOnTop = true;
    //! Divides the span and the ring's width evenly. By default, a step is a pixel at the outer
    //! radius.
    Size size{};
    //! The value of whatever lies outside the source.
    Scalar fill{};
};

/** @brief Unrolls the ring of a mirror or fisheye frame into a panorama.

By default, with R the outer radius, `dst` has H = ceil(R - innerRadius) rows and floor(2 pi R)
columns, and pixel x of row H - 1 - i samples the source at

    center + (innerRadius + i) (cos(x / R), sin(x / R))

Nearest sampling picks the pixel that double precision would for at least 99.98% of the output.
Other sampling has positions right to 1/256 pixel.

@param src Of a type that warpPolar() takes.
@param dst The panorama, of the type of `src`.
@param params The ring, and how to sample it.
*/
CV_EXPORTS void unwrapPanorama(InputArray src, OutputArray dst,
                               const PanoramaParams& params = PanoramaParams());

/** @brief The way back from a panorama to its ring.

@param src A panorama of any size, at most 2^22 a side.
@param dst The frame, with `params.fill` outside the ring.
@param frameSize The size of `dst`.
@param params As unwrapPanorama() took them. If they have a size, it must be that of `src`.
*/
CV_EXPORTS void wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                             const PanoramaParams& params = PanoramaParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::unwrapPanorama on the GPU, queued on `stream`.
CV_EXPORTS void unwrapPanorama(InputArray src, OutputArray dst,
                               const pixelops::PanoramaParams& params = pixelops::PanoramaParams(),
                               Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::wrapPanorama on the GPU, queued on `stream`.
CV_EXPORTS void wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                             const pixelops::PanoramaParams& params = pixelops::PanoramaParams(),
                             Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::warpPolar on the GPU, queued on `stream`.
CV_EXPORTS_W void warpPolar(InputArray src, OutputArray dst, Size dsize, Point2f center,
                            double maxRadius, int flags, Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
