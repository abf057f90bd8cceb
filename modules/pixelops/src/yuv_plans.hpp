// From a colour space to the weights that the YUV kernels apply.
#pragma once

#include "yuv_frame.hpp"

namespace cv::pixelops::detail {

//! With L = red R + (1 - red - blue) G + blue B, for channels from 0 to 1:
//! Y = black + luma L, U = grey + toBlue (B - L) and V = grey + toRed (R - L).
struct ColorSpace {
    double red, blue;
    double black, grey;
    double luma, toBlue, toRed;
    //! With u = U - grey and v = V - grey: B = L + fromBlue[0] u, R = L + fromRed[0] v and
    //! G = L + fromBlue[1] u + fromRed[1] v. OpenCV's rounded constants are no exact inverse.
    double fromBlue[2], fromRed[2];
};

//! The standards' spaces, for samples of `bits` bits.
ColorSpace videoSpace(double red, double blue, bool limited, int bits);

//! What cv::cvtColor means by YUV, or by YCrCb, at a depth.
ColorSpace openCvSpace(bool isYCrCb, int depth);

struct Conversion {
    ColorSpace space;
    FrameFormat format;
    int channels;
    int colorDepth;
    bool redFirst;
    bool averages = true;
};

EncodePlan encodePlan(const Conversion& conversion);
DecodePlan decodePlan(const Conversion& conversion);
DeepPlan deepPlan(const Conversion& conversion, bool encodes);

}  // namespace cv::pixelops::detail
