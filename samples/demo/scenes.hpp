// Inputs that look like what cameras and probes deliver.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace demo {

//! A street under a blue sky, as CV_8UC3. Its left and right edges join.
cv::Mat street(cv::Size size);

//! That street as a camera sees it in a conical mirror, centred, with the sky outermost.
cv::Mat mirrorFrame(cv::Size size, double innerRadius);

cv::Mat withSensorNoise(const cv::Mat& picture, double deviation);

//! CV_16SC1 lines through tissue with cysts and wires, at `carrier` cycles a sample.
cv::Mat phantomLines(int lines, int samples, double carrier);

//! CV_8UC1 captures of a sphere and a block before a wall, under `steps` shifts of one fringe.
std::vector<cv::Mat> fringeCaptures(cv::Size size, double period, int steps);

}  // namespace demo
