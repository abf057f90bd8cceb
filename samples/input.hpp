// Reading files and pictures, with errors that name the file and the cause.
#pragma once

#include <fstream>
#include <functional>
#include <opencv2/imgcodecs.hpp>
#include <string>
#include <vector>

namespace sample {

std::ifstream openFile(const std::string& path);

//! With its own depth and channels, alpha included. A JPEG is turned as its EXIF data says.
cv::Mat loadImage(const std::string& path);

//! Decodes several at a time, and passes them to `use` in order. All must have one size and depth.
void forEachImage(const std::vector<std::string>& paths, int flags,
                  const std::function<void(const cv::Mat&)>& use);

}  // namespace sample
