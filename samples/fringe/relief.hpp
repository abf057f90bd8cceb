// Relative heights, for a scanner without a calibration, and pictures of a scan.
#pragma once

#include <opencv2/core.hpp>

namespace fringe {

//! Unwraps one period across the picture, with OpenCV's phase_unwrapping module.
cv::Mat unwrapSpatially(const cv::Mat_<float>& wrapped, const cv::Mat& mask);

//! Points (column, row, z), where z is how many pixels the fringes lie from their plane of best
//! fit.
cv::Mat relativePoints(const cv::Mat_<float>& phase);

cv::Mat phasePicture(const cv::Mat& wrapped);

//! From blue for the furthest to red for the nearest; black where there is no point.
cv::Mat heightPicture(const cv::Mat& points);

}  // namespace fringe
