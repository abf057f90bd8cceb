// The files that a scan reads and writes.
#pragma once

#include <opencv2/pixelops.hpp>
#include <string>
#include <vector>

namespace fringe {

//! The pictures in a folder, less this program's own, or the files named. Numbers count by value,
//! so that frame2 comes before frame10; but a list keeps any order that no wildcard would have
//! given.
std::vector<std::string> capturesIn(const std::vector<std::string>& arguments);

//! In grey, and all of one size and depth.
std::vector<cv::Mat> loadCaptures(const std::vector<std::string>& paths, int wanted);

//! The file's keys are the names of the members.
cv::pixelops::ScannerCalibration loadCalibration(const std::string& path);

//! Writes the points that are not NaN as binary PLY, and returns their number.
size_t saveCloud(const std::string& path, const cv::Mat_<cv::Vec3f>& points);

}  // namespace fringe
