#pragma once
namespace cv::pixelops::detail {
extern int gTune[32];
}
