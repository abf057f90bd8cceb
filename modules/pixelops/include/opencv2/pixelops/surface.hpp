#ifndef OPENCV_PIXELOPS_SURFACE_HPP
#define OPENCV_PIXELOPS_SURFACE_HPP

#include "opencv2/pixelops/fringe.hpp"

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_fringe
//! @{

//! A camera and a projector at the same distance from a reference plane, in any one unit of length.
struct CV_EXPORTS HeightParams {
    //! From the two to the plane.
    double standOff = 0;
    //! From the projector to the camera, counted in the direction in which the phase rises.
    double baseline = 0;
    //! Of the shortest fringe on the plane, in periods a unit.
    double frequency = 0;
};

//! A calibration in OpenCV's convention, as cv::stereoCalibrate gives it with the camera first.
struct CV_EXPORTS ScannerCalibration {
    Matx33d cameraMatrix;  //!< Its skew is ignored, as in cv::undistortPoints.
    //! None, or 4, 5, 8 or 12 coefficients. The projector's lens counts as free of distortion.
    std::vector<double> cameraDistortion;
    //! The projector, as a camera that looks the same way.
    Matx33d projectorMatrix;
    //! A point X of the camera's frame is `rotation` X + `translation` in the projector's.
    Matx33d rotation;
    //! In the unit that the points are to have.
    Vec3d translation;
};

/** @brief Height over a reference plane, from an absolute phase.

With a plane's phase, and \f$d = \texttt{phase} - \texttt{reference}\f$,

\f[\texttt{height} = \frac{\texttt{standOff} \cdot d}
{d + 2\pi \cdot \texttt{frequency} \cdot \texttt{baseline}}\f]

With fitted coefficients, and \f$d = \texttt{phase} - c_0\f$,

\f[\texttt{height} = c_3 + \frac{d}{c_1 + c_2 d}\f]

Each is within a few roundings of a float.

@param phase CV_32FC1.
@param reference Of the same size: the plane's phase as CV_32FC1, or fitHeightCoefficients()'
CV_32FC4.
@param height CV_32FC1.
@param params Needed only with a plane's phase.
*/
CV_EXPORTS_W void phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                                const HeightParams& params = HeightParams());

/** @brief Fits each pixel's coefficients for phaseToHeight(), by least squares.

With \f$f_p\f$ the phase of plane \f$p\f$ less the first plane's, and \f$g_p\f$ its height less the
mean, over the heights' deviation, the fit minimises

\f[\sum_p (a + b\, g_p + c\, g_p f_p - f_p)^2\f]

It is solved in floats. From three or more exact planes, heights between them come back within
2e-5 of the planes' range.

@param phases A std::vector of the CV_32FC1 absolute phases of 2 to 32 flat planes. Two give a
straight line.
@param heights The planes' heights, all different.
@param coefficients CV_32FC4. They give NaN wherever a plane has no phase.
*/
CV_EXPORTS_W void fitHeightCoefficients(InputArrayOfArrays phases,
                                        const std::vector<double>& heights,
                                        OutputArray coefficients);

/** @brief Meets each pixel's ray with the projector's plane of light.

With \f$(x, y)\f$ the undistorted pixel at unit distance, the point is \f$X = Z\,(x, y, 1)\f$, at
the depth \f$Z\f$ where it projects to the column that the phase names:

\f[\frac{q_x}{q_z} = \frac{\texttt{period} \cdot \texttt{phase}}{2\pi}, \qquad
q = \texttt{projectorMatrix}\,(\texttt{rotation}\, X + \texttt{translation})\f]

Horizontal fringes name the row, with \f$q_y\f$ for \f$q_x\f$.

Rays are undistorted to within 0.01 pixel, and a lens model that cannot be inverted over the frame
is refused. A point that would lie behind the camera is NaN.

@param phase CV_32FC1, from absolutePhase() or unwrapPhase().
@param points CV_32FC3: X, Y and Z in the camera's frame, in the unit of the translation.
@param sequence What was shown. Only its shortest period and its direction count.
@param calibration For the size of `phase`.
*/
CV_EXPORTS_W void phaseToPoints(InputArray phase, OutputArray points,
                                const FringeSequence& sequence,
                                const ScannerCalibration& calibration);

/** @brief absolutePhase() and phaseToHeight() in one pass, with no intermediate.

`frames`, `sequence` and `params` are as for the first; `reference`, `height` and `geometry` as for
the second.
*/
CV_EXPORTS_W void fringesToHeight(InputArrayOfArrays frames, InputArray reference,
                                  OutputArray height, const FringeSequence& sequence,
                                  const HeightParams& geometry = HeightParams(),
                                  const PhaseParams& params = PhaseParams());

/** @brief absolutePhase() and phaseToPoints() in one pass, with no intermediate.

`frames`, `sequence` and `params` are as for the first; `points` and `calibration` as for the
second.
*/
CV_EXPORTS_W void fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                                  const FringeSequence& sequence,
                                  const ScannerCalibration& calibration,
                                  const PhaseParams& params = PhaseParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_fringe
//! @brief pixelops::phaseToHeight on the GPU, queued on `stream`.
CV_EXPORTS_W void phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                                const pixelops::HeightParams& params = pixelops::HeightParams(),
                                Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::fitHeightCoefficients on the GPU, queued on `stream`.
CV_EXPORTS_W void fitHeightCoefficients(InputArrayOfArrays phases,
                                        const std::vector<double>& heights,
                                        OutputArray coefficients, Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::phaseToPoints on the GPU, queued on `stream`.
CV_EXPORTS_W void phaseToPoints(InputArray phase, OutputArray points,
                                const pixelops::FringeSequence& sequence,
                                const pixelops::ScannerCalibration& calibration,
                                Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::fringesToHeight on the GPU, queued on `stream`.
CV_EXPORTS_W void fringesToHeight(InputArrayOfArrays frames, InputArray reference,
                                  OutputArray height, const pixelops::FringeSequence& sequence,
                                  const pixelops::HeightParams& geometry = pixelops::HeightParams(),
                                  const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                                  Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::fringesToPoints on the GPU, queued on `stream`.
CV_EXPORTS_W void fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                                  const pixelops::FringeSequence& sequence,
                                  const pixelops::ScannerCalibration& calibration,
                                  const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                                  Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
