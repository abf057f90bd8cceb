#ifndef OPENCV_PIXELOPS_POLAR_HPP
#define OPENCV_PIXELOPS_POLAR_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_polar
//! @{

/** @brief Between a picture and its polar form, with cv::warpPolar's parameters and geometry.

Column \f$j\f$ and row \f$i\f$ of a polar form of \f$w \times h\f$ show the picture at

\f[\texttt{center} + \rho_j \left(\cos\frac{2\pi i}{h},\; \sin\frac{2\pi i}{h}\right), \qquad
\rho_j = \begin{cases} \texttt{maxRadius}^{j/w} - 1 & \text{if logarithmic} \\
\texttt{maxRadius} \cdot j / w & \text{otherwise} \end{cases}\f]

Positions are right to 1/256 pixel. The inverse wraps angles, so it has no seam, and clamps radii
below 0.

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
    //! The value of whatever lies outside the source. For an image of integers it must be finite.
    Scalar fill{};
};

/** @brief Unrolls the ring of a mirror or fisheye frame into a panorama.

By default, with \f$R\f$ the outer radius and \f$r\f$ the inner one, `dst` has
\f$H = \lceil R - r \rceil\f$ rows and \f$\lfloor 2\pi R \rfloor\f$ columns, and

\f[\texttt{dst}(x,\; H - 1 - i) = \texttt{src}\left(\texttt{center} +
(r + i) \left(\cos\frac{x}{R},\; \sin\frac{x}{R}\right)\right)\f]

Nearest sampling picks the pixel that double precision would for at least 99.98% of the output.
Other sampling has positions right to 1/256 pixel.

@param src Of a type that warpPolar() takes.
@param dst The panorama, of the type of `src`.
@param params The ring, and how to sample it.
*/
CV_EXPORTS_W void unwrapPanorama(InputArray src, OutputArray dst,
                                 const PanoramaParams& params = PanoramaParams());

/** @brief The way back from a panorama to its ring.

Each pixel of the ring samples the panorama where unwrapPanorama() would have put it. With the
default parameters, and \f$(\rho, \theta)\f$ the pixel's polar coordinates about the centre, that is

\f[\texttt{dst}(\rho, \theta) = \texttt{src}(R\,\theta,\; H - 1 - (\rho - r))\f]

Positions are right to 1/256 pixel, and so is the edge of the ring.

@param src A panorama of any size, at most 2^22 a side, of a type that warpPolar() takes.
@param dst The frame, with `params.fill` outside the ring.
@param frameSize The size of `dst`.
@param params As unwrapPanorama() took them. If they have a size, it must be that of `src`.
*/
CV_EXPORTS_W void wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                               const PanoramaParams& params = PanoramaParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_polar
//! @brief pixelops::unwrapPanorama on the GPU, queued on `stream`.
CV_EXPORTS_W void unwrapPanorama(
    InputArray src, OutputArray dst,
    const pixelops::PanoramaParams& params = pixelops::PanoramaParams(),
    Stream& stream = Stream::Null());

//! @ingroup pixelops_polar
//! @brief pixelops::wrapPanorama on the GPU, queued on `stream`.
CV_EXPORTS_W void wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                               const pixelops::PanoramaParams& params = pixelops::PanoramaParams(),
                               Stream& stream = Stream::Null());

//! @ingroup pixelops_polar
//! @brief pixelops::warpPolar on the GPU, queued on `stream`.
CV_EXPORTS_W void warpPolar(InputArray src, OutputArray dst, Size dsize, Point2f center,
                            double maxRadius, int flags, Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
