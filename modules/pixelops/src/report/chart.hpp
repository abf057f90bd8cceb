// The report's drawings, as SVG.
#pragma once

#include "report/results.hpp"

namespace cv::pixelops::detail {

//! Text that stays text inside SVG or HTML.
std::string escaped(const std::string& text);

//! Time against size on logarithmic axes, with the crossings marked: one panel for each workload.
std::string curvesSvg(const Measurements& crossover, const std::vector<std::string>& workloads,
                      int panelsAcross);

//! Upload, kernel and download at one size, beside the time that they take when overlapped.
std::string splitSvg(const Measurements& crossover, const std::string& workload);

}  // namespace cv::pixelops::detail
