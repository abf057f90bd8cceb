#include "yuv_plans.hpp"

namespace cv::pixelops::detail {
namespace {

YuvSides sidesOf(const Conversion& conversion) {
    return {conversion.format.layout, conversion.channels, conversion.format.lumaFirst};
}

//! Rows are the stored components and columns the picture's channels, from 0 to 1.
Matx33d toYuv(const Conversion& conversion) {
    const ColorSpace& s = conversion.space;
    const int blue = conversion.redFirst ? 2 : 0;
    const int u = conversion.format.redChromaFirst ? 2 : 1;
    Matx33d matrix;
    for (int c = 0; c < 3; ++c) {
        const double share = c == 1 ? 1 - s.red - s.blue : c == blue ? s.blue : s.red;
        matrix(0, c) = s.luma * share;
        matrix(u, c) = s.toBlue * ((c == blue ? 1 : 0) - share);
        matrix(3 - u, c) = s.toRed * ((c == 2 - blue ? 1 : 0) - share);
    }
    return matrix;
}

//! The other way, from components less their black and grey.
Matx33d toColor(const Conversion& conversion) {
    const ColorSpace& s = conversion.space;
    const int blue = conversion.redFirst ? 2 : 0;
    const int u = conversion.format.redChromaFirst ? 2 : 1;
    Matx33d matrix;
    for (int c = 0; c < 3; ++c) matrix(c, 0) = 1 / s.luma;
    matrix(blue, u) = s.fromBlue[0];
    matrix(1, u) = s.fromBlue[1];
    matrix(2 - blue, 3 - u) = s.fromRed[0];
    matrix(1, 3 - u) = s.fromRed[1];
    return matrix;
}

}  // namespace

ColorSpace videoSpace(double red, double blue, bool limited, int bits) {
    const double unit = 1 << (bits - 8);
    const double chroma = limited ? 224 * unit : 256 * unit - 1;
    const double toBlue = chroma / (2 * (1 - blue));
    const double toRed = chroma / (2 * (1 - red));
    const double green = 1 - red - blue;
    return {red,
            blue,
            limited ? 16 * unit : 0,
            128 * unit,
            limited ? 219 * unit : chroma,
            toBlue,
            toRed,
            {1 / toBlue, -blue / green / toBlue},
            {1 / toRed, -red / green / toRed}};
}

ColorSpace openCvSpace(bool isYCrCb, int depth) {
    const double white = whiteOf(depth);
    // For integers OpenCV keeps 14 bits of each constant, which at 16 bits is worth several levels.
    const auto kept = [&](double value) {
        return depth == CV_32F ? value : std::round(value * 16384) / 16384;
    };
    const auto to = [&](double yuv, double yCrCb) { return kept(isYCrCb ? yCrCb : yuv) * white; };
    const auto from = [&](double yuv, double yCrCb) { return kept(isYCrCb ? yCrCb : yuv) / white; };
    return {kept(0.299),
            kept(0.114),
            0,
            depth == CV_32F ? 0.5 : (white + 1) / 2,
            white,
            to(0.492, 0.564),
            to(0.877, 0.713),
            {from(2.032, 1.773), from(-0.395, -0.344)},
            {from(1.140, 1.403), from(-0.581, -0.714)}};
}

EncodePlan encodePlan(const Conversion& conversion) {
    const Matx33d matrix = toYuv(conversion) * (1.0 / 255);
    const auto fixed = [](double value) { return cvRound(value * (1 << kColorBits)); };
    EncodePlan plan{sidesOf(conversion), {}, conversion.averages};
    for (int i = 0; i < 3; ++i) {
        // Green takes up the rounding, so that the weights add up as they should and grey has no
        // chroma.
        const int first = fixed(matrix(i, 0));
        const int last = fixed(matrix(i, 2));
        const int green = fixed(matrix(i, 0) + matrix(i, 1) + matrix(i, 2)) - first - last;
        plan.components[i] = {
            {static_cast<int16_t>(first), static_cast<int16_t>(green), static_cast<int16_t>(last)},
            fixed((i == 0 ? conversion.space.black : conversion.space.grey) + 0.5)};
    }
    return plan;
}

DecodePlan decodePlan(const Conversion& conversion) {
    const Matx33d matrix = toColor(conversion) * 255;
    const auto fixed = [&](int channel, int component) {
        return cvRound(matrix(channel, component) * (1 << kDecodeBits));
    };
    const int first = matrix(0, 1) != 0 ? 1 : 2;
    DecodePlan plan{sidesOf(conversion),
                    cvRound(conversion.space.black),
                    fixed(0, 0),
                    0,
                    {fixed(0, first), fixed(2, 3 - first)},
                    {fixed(1, first), fixed(1, 3 - first)},
                    first == 2};
    // A half for rounding, and a step for what the products' low halves lose.
    plan.bias = (1 << (kLevelFraction - 1)) + 1 - lumaTerm(plan, 0);
    return plan;
}

DeepPlan deepPlan(const Conversion& conversion, bool encodes) {
    const ColorSpace& space = conversion.space;
    const double white = whiteOf(conversion.colorDepth);
    const Vec3d neutral(space.black, space.grey, space.grey);
    const Matx33d matrix = encodes ? toYuv(conversion) * (1 / white) : toColor(conversion) * white;
    const Vec3d offsets = encodes ? neutral : -(matrix * neutral);
    DeepPlan plan{sidesOf(conversion),          {},     {}, static_cast<float>(space.black),
                  Depth(conversion.colorDepth), encodes};
    for (int i = 0; i < 3; ++i) {
        const bool takesSumOfFour = encodes && i > 0 && halvesRows(plan.layout);
        for (int k = 0; k < 3; ++k)
            plan.weights[i][k] = static_cast<float>(matrix(i, k) / (takesSumOfFour ? 4 : 1));
        plan.offsets[i] = static_cast<float>(offsets[i]);
    }
    return plan;
}

}  // namespace cv::pixelops::detail
