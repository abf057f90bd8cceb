// Reading around each pixel: the border rule, and how much of a view's parent it reaches.
#pragma once

#include "opencv2/pixelops/detail/border.inl.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxWindow = 8191;

struct Neighbourhood {
    Rect read;  //!< What the kernel's view covers, in the coordinates of the array.
    Border border;
};

//! Checks `borderType`, and declares the view that windows over `in` read. They reach this far to
//! either side of a pixel.
Neighbourhood usesNeighbourhood(Call& call, const Array& in, Point reach, int borderType);

}  // namespace cv::pixelops::detail
