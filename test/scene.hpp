// A fringe scanner and a scene before it, rendered in double precision.
#pragma once

#include "rig.hpp"

namespace cv::pixelops::test {

const Size kCamera(400, 300);
const Size kProjector(1280, 800);

ScannerCalibration scanner();

//! The point at unit distance that a camera pixel sees.
Vec3d rayThrough(Point pixel, const ScannerCalibration& rig);

//! The projector's pixel that lights a point.
Point2d projected(const Vec3d& point, const ScannerCalibration& rig);

//! The scene as the camera captures it, with shadows, noise and eight bits.
struct Rendering {
    Mat_<Vec3d> truth{kCamera};
    Mat_<double> column{kCamera};  //!< NaN in shadow.
    std::vector<Mat> frames;

    Rendering(const FringeSequence& sequence, double gamma);
};

}  // namespace cv::pixelops::test
