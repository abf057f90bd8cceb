// From OpenCV's distortion coefficients to a plan that undoes them.
#pragma once

#include <vector>

#include "math/surface.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::detail {

//! `frame` is the picture on the plane at unit distance. Refuses a model that folds over there.
Lens lensOf(const Checks& checks, std::vector<double> c, Rect2d frame, double focalLength);

}  // namespace cv::pixelops::detail
