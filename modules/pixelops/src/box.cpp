#include "opencv2/pixelops/box.hpp"

#include "math/box.hpp"
#include "neighbourhood.hpp"

namespace cv::pixelops::detail {
namespace {

//! Up to this, the general kernel is quicker than that of the 3x3 mean.
constexpr int kShortRowBytes = 64;

Point checkedAnchor(const Call& call, Point anchor, Size ksize) {
    const Point resolved(anchor.x == -1 ? ksize.width / 2 : anchor.x,
                         anchor.y == -1 ? ksize.height / 2 : anchor.y);
    if (!Rect(Point(), ksize).contains(resolved)) {
        call.refuse("anchor", text(Point2d(anchor)),
                    "inside the " + text(ksize) + " window, or -1");
    }
    return resolved;
}

void checkDepths(const Call& call, const Array& in, int ddepth) {
    constexpr int kDepths[] = {CV_8U, CV_16U, CV_16S, CV_32S, CV_32F, CV_64F};
    const auto isKnown = [&](int depth) {
        return std::count(std::begin(kDepths), std::end(kDepths), depth) > 0;
    };
    const char* const names = "CV_8U, 16U, 16S, 32S, 32F or 64F";
    if (!isKnown(in.depth()) || in.channels() > 4)
        call.refuseType(in, format("%s, with 1 to 4 channels", names));
    if (!isKnown(ddepth)) call.refuse("ddepth", text(ddepth), format("-1, %s", names));
}

//! Picks the narrowest arithmetic that is exact for integers.
void chooseArithmetic(BoxPlan& plan) {
    const double area = 1.0 * plan.x.window * plan.y.window;
    const double largestSum = area * (plan.src == Depth::U8    ? 256
                                      : plan.src == Depth::S16 ? 32769
                                                               : 65536);
    plan.sum = plan.src < Depth::S32 && largestSum <= INT_MAX     ? Depth::S32
               : plan.src == Depth::F32 && plan.dst == Depth::F32 ? Depth::F32
                                                                  : Depth::F64;
    plan.dividesInDoubles = plan.sum == Depth::F64 || plan.dst == Depth::F64 ||
                            (plan.dst < Depth::F32 && largestSum > 1 << 22);
    plan.prescale = plan.normalize && !plan.isExact() ? std::ldexp(0.5F, -std::ilogb(area)) : 1;
}

double nanosecondsPerSample(const BoxPlan& plan) {
    const double octaves = std::log2(plan.x.window * plan.y.window) / 2;
    if (plan.isMeanOfFewBytes()) return 0.08 + 0.03 * octaves;
    if (plan.sum == Depth::S32) return 0.2 + 0.02 * octaves + (plan.dividesInDoubles ? 0.2 : 0);
    return (0.5 + 0.1 * octaves) * (plan.src == Depth::F64 ? 2 : plan.sum == Depth::F64 ? 1.2 : 1);
}

void boxFilter(const char* name, InputArray src, OutputArray dst, int ddepth, Size ksize,
               Point anchor, bool normalize, int borderType, cuda::Stream* stream) {
    Call call(name, stream);
    const Array& in = call.input("src", src);
    if (ddepth > CV_64FC4) call.refuse("ddepth", text(ddepth), "-1 or a depth");
    ddepth = ddepth < 0 ? in.depth() : CV_MAT_DEPTH(ddepth);
    checkDepths(call, in, ddepth);
    if (ksize.empty() || ksize.width > kMaxWindow || ksize.height > kMaxWindow) {
        call.refuse("ksize", text(ksize), "from 1 to " + text(kMaxWindow) + " each way");
    }
    if (in.depth() == CV_32S && ksize.area() >= 1 << 20) {
        call.refuse("ksize", text(ksize), "under 2^20 pixels, for exact sums of CV_32S");
    }
    anchor = checkedAnchor(call, anchor, ksize);

    // A reflection turns one side's reach to the other side.
    const Point reach(std::max(anchor.x, ksize.width - 1 - anchor.x),
                      std::max(anchor.y, ksize.height - 1 - anchor.y));
    const auto [read, border] = usesNeighbourhood(call, in, reach, borderType);
    call.uses(call.output("dst", dst, in.size, CV_MAKETYPE(ddepth, in.channels())));

    BoxPlan plan{};
    plan.x = {ksize.width, -read.x - anchor.x, read.width, border};
    plan.y = {ksize.height, -read.y - anchor.y, read.height, border};
    plan.channels = in.channels();
    plan.src = Depth(in.depth());
    plan.dst = Depth(ddepth);
    plan.normalize = normalize;
    chooseArithmetic(plan);

    if (ksize == Size(3, 3) && normalize && in.depth() == CV_8U && ddepth == CV_8U &&
        in.size.width * in.channels() > kShortRowBytes) {
        return call.run(Mean3x3Plan{plan}, {in.size.height, 0.07 * in.pixels() * in.channels(), 2});
    }
    // Each row is extended by the window, and each range of rows first fills it.
    const double extended = in.channels() * (in.size.width + 0.75 * ksize.width) *
                            (in.size.height + 0.2 * ksize.height);
    call.run(plan, {in.size.height, nanosecondsPerSample(plan) * extended, 1, 4 * ksize.height});
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType) {
    detail::boxFilter("blur", src, dst, -1, ksize, anchor, true, borderType, nullptr);
}

void cv::cuda::blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType,
                    Stream& stream) {
    pixelops::detail::boxFilter("blur", src, dst, -1, ksize, anchor, true, borderType, &stream);
}

void cv::pixelops::boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize, Point anchor,
                             bool normalize, int borderType) {
    detail::boxFilter("boxFilter", src, dst, ddepth, ksize, anchor, normalize, borderType, nullptr);
}

void cv::cuda::boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize, Point anchor,
                         bool normalize, int borderType, Stream& stream) {
    pixelops::detail::boxFilter("boxFilter", src, dst, ddepth, ksize, anchor, normalize, borderType,
                                &stream);
}
