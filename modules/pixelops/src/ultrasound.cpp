#include "opencv2/pixelops/ultrasound.hpp"

#include <cstdlib>

#include "math/ultrasound.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr double kCompressNanoseconds = 0.5;

LevelTree treeOf(const CompressionCurve& curve) {
    LevelTree tree{};
    for (int depth = 0; depth < kLevelBits; ++depth) {
        const int levelsBelow = 1 << (kLevelBits - depth);
        for (int i = 0; i < 1 << depth; ++i) {
            tree.limits[(1 << depth) + i] = curve.limits()[i * levelsBelow + levelsBelow / 2 - 1];
        }
    }
    return tree;
}

Sample sampleOf(const Array& array) {
    return array.depth() == CV_32S   ? Sample::Int32
           : array.depth() == CV_16S ? Sample::Int16
                                     : Sample::UInt16;
}

void takeTaps(const Call& call, InputArray halfTaps, EnvelopePlan& plan) {
    // Reading them from the device would mean waiting for it.
    if (halfTaps.isGpuMat()) call.refuse("halfTaps", "a GpuMat", "in host memory");
    const Mat taps = halfTaps.getMat();
    if (taps.empty() || taps.dims > 2 || std::min(taps.rows, taps.cols) > 1 ||
        taps.total() > kMaxHalfTaps) {
        call.refuse("halfTaps", text(Size(taps.cols, taps.rows)),
                    "one row or column of 1 to " + text(kMaxHalfTaps) + " taps");
    }
    if (taps.type() != CV_8SC1 && taps.type() != CV_16SC1) {
        call.refuse("halfTaps", typeToString(taps.type()), "CV_8SC1 or CV_16SC1");
    }

    plan.halfLength = static_cast<int>(taps.total());
    int magnitudes = 0;
    for (int k = 0; k < plan.halfLength; ++k) {
        plan.halfTaps[k] = taps.depth() == CV_8S ? int16_t{taps.at<schar>(k)} : taps.at<int16_t>(k);
        magnitudes += 2 * std::abs(plan.halfTaps[k]);
    }
    plan.sumBits = plan.sample == Sample::Int32 ? 31 : 15;
    for (; magnitudes > 0; magnitudes /= 2) ++plan.sumBits;
}

//! With a curve, this is logEnvelope.
void envelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor, int step,
              int dcols, const CompressionCurve* curve, cuda::Stream* stream) {
    const bool compress = curve != nullptr;
    Call call(compress ? "logEnvelope" : "firEnvelope", stream);
    const Array& in = call.input("lines", lines);
    if (in.type != CV_16SC1 && in.type != CV_32SC1) call.refuseType(in, "CV_16SC1 or CV_32SC1");
    if (divisor == 0) call.refuse("divisor", "0", "another number");
    if (step < 1) call.refuse("step", text(step), "at least 1");
    const int mostKept = (in.size.width - 1) / step + 1;
    if (dcols < 1 || dcols > mostKept) {
        call.refuse(
            "dcols", text(dcols),
            format("from 1 to %d, for rows of %d at step %d", mostKept, in.size.width, step));
    }

    EnvelopePlan plan{};
    plan.sample = sampleOf(in);
    plan.divisor = divisor;
    plan.step = std::min(step, in.size.width);
    plan.compress = compress;
    if (compress) plan.curve = treeOf(*curve);
    takeTaps(call, halfTaps, plan);

    call.uses(in);
    const Array& out =
        call.output("dst", dst, {dcols, in.size.height}, compress ? CV_8UC1 : CV_32SC1);
    call.uses(out);
    const double perOutput =
        1 + 0.06 * plan.halfLength * in.pixelBytes() + (compress ? kCompressNanoseconds : 0);
    call.run(plan, {in.size.height, perOutput * out.pixels()});
}

void logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve,
                 cuda::Stream* stream) {
    Call call("logCompress", stream);
    const Array& in = call.input("src", src);
    if (in.type != CV_16UC1 && in.type != CV_16SC1 && in.type != CV_32SC1) {
        call.refuseType(in, "CV_16UC1, CV_16SC1 or CV_32SC1");
    }
    call.uses(in);
    call.uses(call.output("dst", dst, in.size, CV_8UC1));
    call.run(CompressPlan{treeOf(curve), sampleOf(in)},
             Work::ofPoints(in.size.height, kCompressNanoseconds * in.pixels()));
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                               int step, int dcols) {
    detail::envelope(lines, dst, halfTaps, divisor, step, dcols, nullptr, nullptr);
}

void cv::cuda::firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                           int step, int dcols, Stream& stream) {
    pixelops::detail::envelope(lines, dst, halfTaps, divisor, step, dcols, nullptr, &stream);
}

void cv::pixelops::logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                               int step, int dcols, const CompressionCurve& curve) {
    detail::envelope(lines, dst, halfTaps, divisor, step, dcols, &curve, nullptr);
}

void cv::cuda::logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                           int step, int dcols, const pixelops::CompressionCurve& curve,
                           Stream& stream) {
    pixelops::detail::envelope(lines, dst, halfTaps, divisor, step, dcols, &curve, &stream);
}

void cv::pixelops::logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve) {
    detail::logCompress(src, dst, curve, nullptr);
}

void cv::cuda::logCompress(InputArray src, OutputArray dst, const pixelops::CompressionCurve& curve,
                           Stream& stream) {
    pixelops::detail::logCompress(src, dst, curve, &stream);
}
