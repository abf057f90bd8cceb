#include "opencv2/pixelops/yuv.hpp"

#include <algorithm>
#include <climits>

#include "math/yuv.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {
namespace {

//! With L = red R + (1 - red - blue) G + blue B: Y = black + lumaGain L, U = 128 + blueGain (B - L)
//! and V = 128 + redGain (R - L).
struct ColorSpace {
    double red, blue;
    double black, lumaGain, blueGain, redGain;
};

constexpr ColorSpace videoSpace(double red, double blue, YUVRange range) {
    const bool limited = range == YUV_LIMITED;
    const double chromaSpan = limited ? 224.0 / 255 : 1;
    return {red,
            blue,
            limited ? 16.0 : 0.0,
            limited ? 219.0 / 255 : 1,
            chromaSpan / (2 * (1 - blue)),
            chromaSpan / (2 * (1 - red))};
}

constexpr ColorSpace kAnalogue{0.299, 0.114, 0, 1, 0.492, 0.877};
constexpr ColorSpace kJpeg = videoSpace(0.299, 0.114, YUV_FULL);
constexpr ColorSpace kBt601 = videoSpace(0.299, 0.114, YUV_LIMITED);

struct Conversion {
    ColorSpace space;
    ChannelOrder order;
    Chroma chroma;
    bool redChromaFirst;
};

//! Green takes up the rounding, so that the weights add up as they should and grey has no chroma.
Component fixedComponent(double red, double blue, double total, double offset, ChannelOrder order) {
    const auto fixed = [](double value) { return cvRound(value * (1 << kColorBits)); };
    const auto r = static_cast<int16_t>(fixed(red));
    const auto b = static_cast<int16_t>(fixed(blue));
    const auto g = static_cast<int16_t>(fixed(total) - r - b);
    return {{order == ORDER_RGB ? r : b, g, order == ORDER_RGB ? b : r}, fixed(offset + 0.5)};
}

YuvPlan planFor(const Conversion& conversion, int channels) {
    const ColorSpace& s = conversion.space;
    const ChannelOrder order = conversion.order;
    YuvPlan plan{
        {fixedComponent(s.lumaGain * s.red, s.lumaGain * s.blue, s.lumaGain, s.black, order),
         fixedComponent(-s.blueGain * s.red, s.blueGain * (1 - s.blue), 0, 128, order),
         fixedComponent(s.redGain * (1 - s.red), -s.redGain * s.blue, 0, 128, order)},
        channels,
        conversion.chroma};
    if (conversion.redChromaFirst) std::swap(plan.components[1], plan.components[2]);
    return plan;
}

bool isEven(Size size) {
    return size.width % 2 == 0 && size.height % 2 == 0;
}

//! Declares a 4:2:0 frame buffer: the luma plane, then each chroma plane's even and odd rows.
void usePlanes(Call& call, OutputArray dst, Size luma) {
    const Size chroma(ceilDiv(luma.width, 2), ceilDiv(luma.height, 2));
    const int64_t lumaBytes = int64_t{luma.width} * luma.height;
    const int64_t bytes = lumaBytes + 2 * int64_t{chroma.width} * chroma.height;
    const bool oneRow = !isEven(luma);
    if (oneRow && bytes > INT_MAX) {
        call.refuse("src", text(luma), "even both ways, or give a frame under 2 GiB");
    }
    const Size size =
        oneRow ? Size(static_cast<int>(bytes), 1) : Size(luma.width, 3 * chroma.height);
    const Array& frame = call.output("dst", dst, size, CV_8UC1);

    const auto region = [&](int64_t firstByte, Size plane, int stride) {
        const Point corner(static_cast<int>(firstByte % size.width),
                           static_cast<int>(firstByte / size.width));
        return Region{Rect(corner, plane), oneRow ? 0 : 1, oneRow ? stride : 0};
    };
    call.uses(frame, region(0, luma, luma.width), RowMap());
    for (int64_t plane = 0; plane < 2; ++plane) {
        for (int parity = 0; parity < 2; ++parity) {
            const int64_t first = lumaBytes + (plane * chroma.height + parity) * chroma.width;
            const Size half(chroma.width, (chroma.height + 1 - parity) / 2);
            call.uses(frame, region(first, half, 2 * chroma.width), RowMap::oneIn(4));
        }
    }
}

void convert(Call& call, const Array& in, OutputArray dst, const Conversion& conversion) {
    if (in.type != CV_8UC3 && in.type != CV_8UC4) call.refuseType(in, "CV_8UC3 or CV_8UC4");
    call.uses(in);
    const YuvPlan plan = planFor(conversion, in.channels());
    if (conversion.chroma == Chroma::Full) {
        call.uses(call.output("dst", dst, in.size, CV_8UC3));
        call.run(plan, Work::ofPoints(in.size.height, 0.04 * (in.channels() + 3) * in.pixels()));
    } else {
        usePlanes(call, dst, in.size);
        call.run(plan, {in.size.height, 0.04 * (in.channels() + 1.5) * in.pixels(), 4});
    }
}

Conversion conversionOf(const Call& call, int code) {
    switch (code) {
        case COLOR_BGR2YUV:
            return {kAnalogue, ORDER_BGR, Chroma::Full, false};
        case COLOR_RGB2YUV:
            return {kAnalogue, ORDER_RGB, Chroma::Full, false};
        case COLOR_BGR2YCrCb:
            return {kJpeg, ORDER_BGR, Chroma::Full, true};
        case COLOR_RGB2YCrCb:
            return {kJpeg, ORDER_RGB, Chroma::Full, true};
        case COLOR_BGR2YUV_I420:
        case COLOR_BGRA2YUV_I420:
            return {kBt601, ORDER_BGR, Chroma::TopLeft, false};
        case COLOR_RGB2YUV_I420:
        case COLOR_RGBA2YUV_I420:
            return {kBt601, ORDER_RGB, Chroma::TopLeft, false};
        case COLOR_BGR2YUV_YV12:
        case COLOR_BGRA2YUV_YV12:
            return {kBt601, ORDER_BGR, Chroma::TopLeft, true};
        case COLOR_RGB2YUV_YV12:
        case COLOR_RGBA2YUV_YV12:
            return {kBt601, ORDER_RGB, Chroma::TopLeft, true};
        default:
            call.refuse("code", text(code),
                        "COLOR_{BGR,RGB}2{YUV,YCrCb} or COLOR_{BGR,RGB,BGRA,RGBA}2YUV_{I420,YV12}");
    }
}

void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn, cuda::Stream* stream) {
    Call call("cvtColorYUV", stream);
    const Array& in = call.input("src", src);
    const Conversion conversion = conversionOf(call, code);
    const bool planar = conversion.chroma != Chroma::Full;
    const int channels = planar ? 1 : 3;
    if (dcn != 0 && dcn != channels) call.refuse("dcn", text(dcn), "0 or " + text(channels));
    if (planar && !isEven(in.size)) {
        call.refuse("src", text(in.size), "even both ways for 4:2:0 (encodeYUV takes any size)");
    }
    convert(call, in, dst, conversion);
}

void encodeYUV(InputArray src, OutputArray dst, const YUVParams& params, cuda::Stream* stream) {
    Call call("encodeYUV", stream);
    const Array& in = call.input("src", src);
    const auto checkEnum = [&](const char* name, int value, int last, const char* accepted) {
        if (value < 0 || value > last) call.refuse(name, text(value), accepted);
    };
    checkEnum("params.layout", params.layout, YUV_YV12, "YUV_I420 or YUV_YV12");
    checkEnum("params.matrix", params.matrix, YUV_BT2020, "YUV_BT601, YUV_BT709 or YUV_BT2020");
    checkEnum("params.range", params.range, YUV_FULL, "YUV_LIMITED or YUV_FULL");
    checkEnum("params.order", params.order, ORDER_RGB, "ORDER_BGR or ORDER_RGB");

    constexpr double kRedAndBlue[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
    const auto& [red, blue] = kRedAndBlue[params.matrix];
    convert(call, in, dst,
            {videoSpace(red, blue, params.range), params.order, Chroma::Averaged,
             params.layout == YUV_YV12});
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn) {
    detail::cvtColorYUV(src, dst, code, dcn, nullptr);
}

void cv::cuda::cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn, Stream& stream) {
    pixelops::detail::cvtColorYUV(src, dst, code, dcn, &stream);
}

void cv::pixelops::encodeYUV(InputArray src, OutputArray dst, const YUVParams& params) {
    detail::encodeYUV(src, dst, params, nullptr);
}

void cv::cuda::encodeYUV(InputArray src, OutputArray dst, const pixelops::YUVParams& params,
                         Stream& stream) {
    pixelops::detail::encodeYUV(src, dst, params, &stream);
}
