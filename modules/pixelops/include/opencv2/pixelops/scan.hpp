#ifndef OPENCV_PIXELOPS_SCAN_HPP
#define OPENCV_PIXELOPS_SCAN_HPP

#include "opencv2/pixelops/ultrasound.hpp"

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_ultrasound
//! @{

/** @brief Where a probe's lines lie, in millimetres and radians.

x runs to the right and y down, and angles turn from straight down towards the right. The origin is
the apex of a fan, or the middle of a linear array. Sample i of n lies at `start` + i (`end` -
`start`) / n along its line, and the first and last lines lie on the edges.
*/
struct CV_EXPORTS Probe {
    double start = 0;       //!< From the apex, or from a linear array.
    double end = 0;         //!< Measured in the same way.
    double firstAngle = 0;  //!< Of the line in row 0.
    double lastAngle = 0;   //!< For a linear array the two are equal, and steer it.
    double width = 0;       //!< Of a linear array; 0 for a fan.

    //! Lines from one point, over `angle` in all.
    static Probe phased(double angle, double depth) { return convex(0, angle, depth); }
    //! Lines from an arc of `radius`, over `angle` in all.
    static Probe convex(double radius, double angle, double depth) {
        return {radius, radius + depth, -angle / 2, angle / 2, 0};
    }
    //! Parallel lines, steered by at most 1.4.
    static Probe linear(double width, double depth, double steering = 0) {
        return {0, depth, steering, steering, width};
    }
};

//! The picture that scan conversion makes. What is left out is chosen so that the whole scan shows.
struct CV_EXPORTS ScanParams {
    Size size{};              //!< Without this and a spacing, the picture fits 1024x768.
    double pixelSpacing = 0;  //!< In millimetres.
    //! The pixel at which the probe's origin lies. By default the scan is centred.
    std::optional<Point2d> origin{};
    Scalar fill{};  //!< The value outside the scan.
};

//! How a picture's pixels lie in the probe's plane.
struct CV_EXPORTS ScanLayout {
    Size size;                //!< Of the picture.
    double pixelSpacing = 0;  //!< In millimetres.
    Point2d origin;           //!< The pixel at which the probe's origin lies.

    //! Where a pixel lies in the probe's plane.
    Point2d toMillimetres(Point2d pixel) const { return (pixel - origin) * pixelSpacing; }
    //! The pixel that shows a point of that plane.
    Point2d toPixel(Point2d millimetres) const { return millimetres / pixelSpacing + origin; }
};

//! The layout that scanConvert() and bMode() use.
CV_EXPORTS_W ScanLayout scanLayout(const Probe& probe, const ScanParams& params = ScanParams());

/** @brief Draws lines where they lie, by bilinear sampling with positions right to 1/256 sample.

A pixel at \f$(x, y)\f$ millimetres lies at the distance \f$d\f$ along a line, a share \f$s\f$ of
the way from the first line to the last. With the angles \f$\theta_0\f$ and \f$\theta_1\f$ of those
two,

\f[d = \sqrt{x^2 + y^2}, \quad s = \frac{\operatorname{atan2}(x, y) - \theta_0}{\theta_1 - \theta_0}
\quad \text{for a fan;} \qquad d = \frac{y}{\cos\theta_0}, \quad
s = \frac{x - y \tan\theta_0}{\texttt{width}} + \frac12 \quad \text{for a linear array}\f]

\f[\texttt{dst} = \texttt{lines}\left(\texttt{cols}\,
\frac{d - \texttt{start}}{\texttt{end} - \texttt{start}},\; (\texttt{rows} - 1)\, s\right)\f]

@param lines At least two, one a row, of a type that warpPolar() takes; at most 2^22 a side.
@param dst The picture, of the same type.
@param probe Where the lines lie.
@param params The picture's layout.
*/
CV_EXPORTS_W void scanConvert(InputArray lines, OutputArray dst, const Probe& probe,
                              const ScanParams& params = ScanParams());

//! Only `probe` and, for RF, `centerFrequency` are needed. Frequencies are in hertz.
struct CV_EXPORTS BModeParams {
    //! Where the lines lie.
    Probe probe;
    //! The carrier.
    double centerFrequency = 0;
    //! By default, what the lines' length gives at 1540 m/s.
    double samplingRate = 0;
    double bandwidth = 0;                      //!< As EnvelopeParams::bandwidth.
    EnvelopeMethod method = ENVELOPE_HILBERT;  //!< As EnvelopeParams::method.
    bool bandPass = true;                      //!< As EnvelopeParams::bandPass.
    //! By default 0.3 dB/cm/MHz at the centre frequency, up to 60 dB.
    std::optional<DepthGain> gain{};
    //! By default, 60 dB below the frame's maximum.
    std::optional<CompressionCurve> curve{};
    //! Whether to average along the lines to the pixel pitch; bilinear sampling alone aliases.
    bool smooth = true;
    //! The layout of the picture.
    ScanParams picture{};
};

/** @brief From beamformed lines to the displayed picture: envelope(), logCompress(), scanConvert().

Each step has the formula and the error bound of its own function.

@param lines As envelope() takes them.
@param dst CV_8UC1.
@param params The probe, and whatever is to differ from the defaults.
*/
CV_EXPORTS_W void bMode(InputArray lines, OutputArray dst, const BModeParams& params);

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_ultrasound
//! @brief pixelops::scanConvert on the GPU, queued on `stream`.
CV_EXPORTS_W void scanConvert(InputArray lines, OutputArray dst, const pixelops::Probe& probe,
                              const pixelops::ScanParams& params = pixelops::ScanParams(),
                              Stream& stream = Stream::Null());

//! @ingroup pixelops_ultrasound
//! @brief pixelops::bMode on the GPU, queued on `stream`.
CV_EXPORTS_W void bMode(InputArray lines, OutputArray dst, const pixelops::BModeParams& params,
                        Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
