#ifndef OPENCV_PIXELOPS_SURFACE_HPP
#define OPENCV_PIXELOPS_SURFACE_HPP

#include "opencv2/pixelops/fringe.hpp"

namespace cv {
namespace pixelops {

//! @addtogroup pixelops
//! @{

//! A camera and a projector at the same distance from a reference plane, in any one unit of length.
struct CV_EXPORTS HeightParams {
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
    Matx33d projectorMatrix;
    //! A point X of the camera's frame is `rotation` X + `translation` in the projector's.
    Matx33d rotation;
    Vec3d translation;
};

/** @brief Height over a reference plane, from an absolute phase.

With d = phase - reference, the height is standOff d / (d + 2 pi frequency baseline). With fitted
coefficients and d = phase - c0, it is c3 + d / (c1 + c2 d). Each is within a few roundings of a
float.

@param phase CV_32FC1.
@param reference Of the same size: the plane's phase as CV_32FC1, or fitHeightCoefficients()'
CV_32FC4.
@param height CV_32FC1.
@param params Needed only with a plane's phase.
*/
CV_EXPORTS void phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                              const HeightParams& params = HeightParams());

/** @brief Fits each pixel's coefficients for phaseToHeight(), by least squares.

@param phases A std::vector of the absolute phases of 2 to 32 flat planes. Two give a straight line.
@param heights The planes' heights, all different.
@param coefficients CV_32FC4. They give NaN wherever a plane has no phase.
*/
CV_EXPORTS void fitHeightCoefficients(InputArrayOfArrays phases, const std::vector<double>& heights,
                                      OutputArray coefficients);

/** @brief Meets each pixel's ray with the projector's plane of light.

Rays are undistorted to within 0.01 pixel, and a lens model that cannot be inverted over the frame
is refused. A point that would lie behind the camera is NaN.

@param phase CV_32FC1, from absolutePhase() or unwrapPhase().
@param points CV_32FC3: X, Y and Z in the camera's frame, in the unit of the translation.
@param sequence What was shown. Only its shortest period and its direction count.
@param calibration For the size of `phase`.
*/
CV_EXPORTS void phaseToPoints(InputArray phase, OutputArray points, const FringeSequence& sequence,
                              const ScannerCalibration& calibration);

//! @brief absolutePhase() and phaseToHeight() in one pass, with no intermediate.
CV_EXPORTS void fringesToHeight(InputArrayOfArrays frames, InputArray reference, OutputArray height,
                                const FringeSequence& sequence,
                                const HeightParams& geometry = HeightParams(),
                                const PhaseParams& params = PhaseParams());

//! @brief absolutePhase() and phaseToPoints() in one pass, with no intermediate.
CV_EXPORTS void fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                                const FringeSequence& sequence,
                                const ScannerCalibration& calibration,
                                const PhaseParams& params = PhaseParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::phaseToHeight on the GPU, queued on `stream`.
CV_EXPORTS void phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                              const pixelops::HeightParams& params = pixelops::HeightParams(),
                              Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::fitHeightCoefficients on the GPU, queued on `stream`.
CV_EXPORTS void fitHeightCoefficients(InputArrayOfArrays phases, const std::vector<double>& heights,
                                      OutputArray coefficients, Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::phaseToPoints on the GPU, queued on `stream`.
CV_EXPORTS void phaseToPoints(InputArray phase, OutputArray points,
                              const pixelops::FringeSequence& sequence,
                              const pixelops::ScannerCalibration& calibration,
                              Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::fringesToHeight on the GPU, queued on `stream`.
CV_EXPORTS void fringesToHeight(InputArrayOfArrays frames, InputArray reference, OutputArray height,
                                const pixelops::FringeSequence& sequence,
                                const pixelops::HeightParams& geometry = pixelops::HeightParams(),
                                const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                                Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::fringesToPoints on the GPU, queued on `stream`.
CV_EXPORTS void fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                                const pixelops::FringeSequence& sequence,
                                const pixelops::ScannerCalibration& calibration,
                                const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                                Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
