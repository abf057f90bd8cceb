#include "opencv2/pixelops/yuv.hpp"

#include "yuv_plans.hpp"

namespace cv::pixelops::detail {
namespace {

FrameFormat formatOf(YUVLayout layout) {
    constexpr Layout kLayouts[] = {Layout::Planar420,     Layout::Planar420, Layout::Semiplanar420,
                                   Layout::Semiplanar420, Layout::Packed422, Layout::Packed422,
                                   Layout::Packed422,     Layout::Planar444, Layout::Packed444,
                                   Layout::Semiplanar420};
    return {kLayouts[layout], layout == YUV_P010 ? CV_16U : CV_8U,
            layout == YUV_YV12 || layout == YUV_NV21 || layout == YUV_YVYU, layout != YUV_UYVY};
}

ColorSpace spaceOf(YUVMatrix matrix, bool limited, int bits) {
    constexpr double kRedAndBlue[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
    const auto& [red, blue] = kRedAndBlue[matrix];
    return videoSpace(red, blue, limited, bits);
}

Work workFor(const Frame& frame, const Array& picture, Layout layout) {
    const double nanoseconds = (frame.depth() == CV_8U    ? 0.05
                                : frame.depth() == CV_16U ? 0.07
                                                          : 0.03) *
                               (frame.bytes() + picture.pixels() * picture.pixelBytes());
    if (!halvesColumns(layout)) return Work::ofPoints(picture.size.height, nanoseconds);
    return {picture.size.height, nanoseconds,
            layout == Layout::Planar420 ? 4
            : halvesRows(layout)        ? 2
                                        : 1};
}

void encode(Call& call, const Array& in, OutputArray dst, const Conversion& conversion) {
    const Frame frame(call, dst, conversion.format, in);
    call.uses(in);
    frame.declare();
    const Work work = workFor(frame, in, conversion.format.layout);
    if (conversion.format.depth == CV_8U) return call.run(encodePlan(conversion), work);
    call.run(deepPlan(conversion, true), work);
}

//! To one channel, this copies the luma.
void decode(Call& call, const Frame& frame, OutputArray dst, const Conversion& conversion) {
    const FrameFormat& format = conversion.format;
    const Array& out = call.output("dst", dst, frame.pictureSize(),
                                   CV_MAKETYPE(conversion.colorDepth, conversion.channels));
    call.uses(out);
    frame.declare(conversion.channels == 1);
    const Work work = workFor(frame, out, format.layout);
    if (conversion.channels == 1)
        return call.run(LumaPlan{{format.layout, 1, format.lumaFirst}},
                        Work::ofPoints(work.rows, work.nanoseconds));
    if (format.depth == CV_8U) return call.run(decodePlan(conversion), work);
    call.run(deepPlan(conversion, false), work);
}

void requireColor(const Call& call, const Array& in, bool isAccepted, const char* depths) {
    if (!isAccepted || in.channels() < 3 || in.channels() > 4)
        call.refuseType(in, format("%s, with 3 or 4 channels", depths));
}

//! One of cv::cvtColor's codes. The four that differ only in the order of colours share an entry.
struct Codes {
    int bgr, rgb, bgra, rgba;
    YUVLayout layout;
    bool encodes;
    int channels;
};

// Numbers stand for the codes that OpenCV 4.6 has no names for.
constexpr int kNone = INT_MIN;
constexpr Codes kCodes[] = {
    {COLOR_BGR2YUV, COLOR_RGB2YUV, kNone, kNone, YUV_PACKED_444, true, 3},
    {COLOR_BGR2YCrCb, COLOR_RGB2YCrCb, kNone, kNone, YUV_PACKED_444, true, 3},
    {COLOR_BGR2YUV_I420, COLOR_RGB2YUV_I420, COLOR_BGRA2YUV_I420, COLOR_RGBA2YUV_I420, YUV_I420,
     true, 1},
    {COLOR_BGR2YUV_YV12, COLOR_RGB2YUV_YV12, COLOR_BGRA2YUV_YV12, COLOR_RGBA2YUV_YV12, YUV_YV12,
     true, 1},
    {144, 143, 146, 145, YUV_UYVY, true, 2},
    {148, 147, 152, 151, YUV_YUY2, true, 2},
    {150, 149, 154, 153, YUV_YVYU, true, 2},
    {COLOR_YUV2BGR, COLOR_YUV2RGB, kNone, kNone, YUV_PACKED_444, false, 3},
    {COLOR_YCrCb2BGR, COLOR_YCrCb2RGB, kNone, kNone, YUV_PACKED_444, false, 3},
    {COLOR_YUV2BGR_I420, COLOR_YUV2RGB_I420, COLOR_YUV2BGRA_I420, COLOR_YUV2RGBA_I420, YUV_I420,
     false, 3},
    {COLOR_YUV2BGR_YV12, COLOR_YUV2RGB_YV12, COLOR_YUV2BGRA_YV12, COLOR_YUV2RGBA_YV12, YUV_YV12,
     false, 3},
    {COLOR_YUV2BGR_NV12, COLOR_YUV2RGB_NV12, COLOR_YUV2BGRA_NV12, COLOR_YUV2RGBA_NV12, YUV_NV12,
     false, 3},
    {COLOR_YUV2BGR_NV21, COLOR_YUV2RGB_NV21, COLOR_YUV2BGRA_NV21, COLOR_YUV2RGBA_NV21, YUV_NV21,
     false, 3},
    {COLOR_YUV2BGR_UYVY, COLOR_YUV2RGB_UYVY, COLOR_YUV2BGRA_UYVY, COLOR_YUV2RGBA_UYVY, YUV_UYVY,
     false, 3},
    {COLOR_YUV2BGR_YUY2, COLOR_YUV2RGB_YUY2, COLOR_YUV2BGRA_YUY2, COLOR_YUV2RGBA_YUY2, YUV_YUY2,
     false, 3},
    {COLOR_YUV2BGR_YVYU, COLOR_YUV2RGB_YVYU, COLOR_YUV2BGRA_YVYU, COLOR_YUV2RGBA_YVYU, YUV_YVYU,
     false, 3},
    {COLOR_YUV2GRAY_420, kNone, kNone, kNone, YUV_I420, false, 1},
    {COLOR_YUV2GRAY_UYVY, kNone, kNone, kNone, YUV_UYVY, false, 1},
    {COLOR_YUV2GRAY_YUY2, kNone, kNone, kNone, YUV_YUY2, false, 1},
};

const Codes& entryFor(const Call& call, int code) {
    for (const Codes& codes : kCodes) {
        if (code != kNone &&
            (code == codes.bgr || code == codes.rgb || code == codes.bgra || code == codes.rgba))
            return codes;
    }
    call.refuse("code", text(code), "one of cv::cvtColor's YUV or YCrCb codes");
}

void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn, cuda::Stream* stream) {
    Call call("cvtColorYUV", stream);
    const Codes& codes = entryFor(call, code);
    const bool toColor = !codes.encodes && codes.channels == 3;
    if (dcn != 0 && dcn != codes.channels && !(toColor && dcn == 4)) {
        call.refuse("dcn", text(dcn), toColor ? "0, 3 or 4" : "0 or " + text(codes.channels));
    }
    if (isList(src) || isList(dst))
        call.refuse(isList(src) ? "src" : "dst", "a list of arrays", "one array");

    const int depth = src.empty() ? CV_8U : src.depth();
    Conversion conversion{spaceOf(YUV_BT601, true, 8),
                          formatOf(codes.layout),
                          dcn,
                          CV_8U,
                          code == codes.rgb || code == codes.rgba,
                          false};
    const bool full = codes.layout == YUV_PACKED_444;
    if (full && (depth == CV_8U || depth == CV_16U || depth == CV_32F)) {
        const bool isYCrCb = codes.bgr == COLOR_BGR2YCrCb || codes.bgr == COLOR_YCrCb2BGR;
        conversion.space = openCvSpace(isYCrCb, depth);
        conversion.format.redChromaFirst = isYCrCb;
        conversion.colorDepth = conversion.format.depth = depth;
    }
    if (!codes.encodes) {
        if (dcn == 0)
            conversion.channels = code == codes.bgra || code == codes.rgba ? 4 : codes.channels;
        return decode(call, Frame(call, src, conversion.format), dst, conversion);
    }
    const Array& in = call.input("src", src);
    requireColor(call, in, depth == conversion.colorDepth, full ? "CV_8U, 16U or 32F" : "CV_8U");
    if ((!full && in.size.width % 2 != 0) ||
        (halvesRows(conversion.format.layout) && in.size.height % 2 != 0)) {
        call.refuse("src", text(in.size), "even where chroma is halved (encodeYUV takes any size)");
    }
    conversion.channels = in.channels();
    encode(call, in, dst, conversion);
}

Conversion conversionFor(const Call& call, const YUVParams& params, int channels, int depth) {
    call.requireChoice("params.layout", params.layout, YUV_P010 + 1, "a YUVLayout");
    call.requireChoice("params.matrix", params.matrix, YUV_BT2020 + 1,
                       "YUV_BT601, YUV_BT709 or YUV_BT2020");
    call.requireChoice("params.range", params.range, YUV_FULL + 1, "YUV_LIMITED or YUV_FULL");
    call.requireChoice("params.order", params.order, ORDER_RGBA + 1,
                       "ORDER_BGR, _RGB, _BGRA or _RGBA");
    return {spaceOf(params.matrix, params.range == YUV_LIMITED, params.layout == YUV_P010 ? 10 : 8),
            formatOf(params.layout), channels, depth,
            params.order == ORDER_RGB || params.order == ORDER_RGBA};
}

constexpr const char* kVideoDepths = "CV_8U (or with YUV_P010, CV_16U)";

bool isVideoDepth(int depth, const YUVParams& params) {
    return depth == CV_8U || (depth == CV_16U && params.layout == YUV_P010);
}

void encodeYUV(InputArray src, OutputArray dst, const YUVParams& params, cuda::Stream* stream) {
    Call call("encodeYUV", stream);
    const Array& in = call.input("src", src);
    requireColor(call, in, isVideoDepth(in.depth(), params), kVideoDepths);
    encode(call, in, dst, conversionFor(call, params, in.channels(), in.depth()));
}

void decodeYUV(InputArray src, OutputArray dst, const YUVParams& params, cuda::Stream* stream) {
    Call call("decodeYUV", stream);
    const Conversion conversion =
        conversionFor(call, params, params.order >= ORDER_BGRA ? 4 : 3, params.depth);
    if (!isVideoDepth(params.depth, params))
        call.refuse("params.depth", text(params.depth), kVideoDepths);
    decode(call, Frame(call, src, conversion.format, params.size), dst, conversion);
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

void cv::pixelops::decodeYUV(InputArray src, OutputArray dst, const YUVParams& params) {
    detail::decodeYUV(src, dst, params, nullptr);
}

void cv::cuda::decodeYUV(InputArray src, OutputArray dst, const pixelops::YUVParams& params,
                         Stream& stream) {
    pixelops::detail::decodeYUV(src, dst, params, &stream);
}
