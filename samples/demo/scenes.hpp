// Inputs that look like what cameras and probes deliver.
#pragma once

#include <opencv2/pixelops.hpp>
#include <vector>

namespace demo {

//! A street under a blue sky, as CV_8UC3. Its left and right edges join.
cv::Mat street(cv::Size size);

//! That street as a camera sees it in a conical mirror, centred, with the sky outermost.
cv::Mat mirrorFrame(cv::Size size, double innerRadius);

cv::Mat withSensorNoise(const cv::Mat& picture, double deviation);

//! CV_16SC1 RF lines of a fan, through attenuating tissue with cysts and wires.
cv::Mat phantomLines(cv::Size size, const cv::pixelops::Probe& probe, double frequency);

//! CV_8UC1 captures of a sphere and a wedge before a wall, under the sequence's fringes.
std::vector<cv::Mat> fringeCaptures(cv::Size size, const cv::pixelops::FringeSequence& sequence);

}  // namespace demo
