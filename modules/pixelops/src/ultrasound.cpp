#include "opencv2/pixelops/ultrasound.hpp"

#include <cstdlib>

#include "echo_stages.hpp"
#include "math/envelope.hpp"

namespace cv::pixelops::detail {
namespace {

//! As a row of floats.
Mat_<float> checkedHalfTaps(const Call& call, InputArray halfTaps, int most) {
    // Reading them from the device would mean waiting for it.
    if (halfTaps.isGpuMat()) call.refuse("halfTaps", "a GpuMat", "in host memory");
    const Mat taps = halfTaps.getMat();
    if (taps.empty() || taps.dims > 2 || std::min(taps.rows, taps.cols) > 1 ||
        static_cast<int>(taps.total()) > most) {
        call.refuse("halfTaps", text(Size(taps.cols, taps.rows)),
                    "one row or column of 1 to " + text(most) + " taps");
    }
    if (taps.type() != CV_8SC1 && taps.type() != CV_16SC1 && taps.type() != CV_32FC1) {
        call.refuse("halfTaps", typeToString(taps.type()), "CV_8SC1, CV_16SC1 or CV_32FC1");
    }
    Mat_<float> row(1, static_cast<int>(taps.total()));
    for (int k = 0; k < row.cols; ++k) {
        row(k) = taps.depth() == CV_32F
                     ? taps.at<float>(k)
                     : static_cast<float>(taps.depth() == CV_8S ? taps.at<schar>(k)
                                                                : taps.at<int16_t>(k));
        call.requireWithin("a tap in halfTaps", row(k), -FLT_MAX, FLT_MAX);
    }
    return row;
}

EnvelopePlan exactPlan(const Array& in, const Mat_<float>& halfTaps, int divisor, int step) {
    EnvelopePlan plan{
        {},   {}, halfTaps.cols, divisor, step, in.depth() == CV_32S ? 31 : 15, Depth(in.depth()),
        false};
    int magnitudes = 0;
    for (int k = 0; k < plan.halfLength; ++k) {
        plan.halfTaps[k] = static_cast<int16_t>(halfTaps(k));
        magnitudes += 2 * std::abs(plan.halfTaps[k]);
    }
    for (; magnitudes > 0; magnitudes /= 2) ++plan.sumBits;
    return plan;
}

DetectPlan floatPlan(const Array& in, const Mat_<float>& halfTaps, int divisor, int step) {
    DetectPlan plan{};
    plan.detector = Detector::Rectified;
    plan.depth = Depth(in.depth());
    plan.tapCount = 2 * halfTaps.cols;
    plan.step = int64_t{step} << DetectPlan::kStepBits;
    plan.averaging = 1;
    plan.keepsEnds = true;
    for (int k = 0; k < halfTaps.cols; ++k) {
        plan.taps[halfTaps.cols + k] = plan.taps[halfTaps.cols - 1 - k] =
            static_cast<float>(1.0 * halfTaps(k) / divisor);
    }
    return plan;
}

//! With a curve, this is logEnvelope.
void firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor, int step,
                 int dcols, const CompressionCurve* curve, cuda::Stream* stream) {
    Call call(curve != nullptr ? "logEnvelope" : "firEnvelope", stream);
    const Array& in = linesOf(call, lines, 1);
    if (divisor == 0) call.refuse("divisor", "0", "another number");
    if (step < 1) call.refuse("step", text(step), "at least 1");
    const int mostKept = (in.size.width - 1) / step + 1;
    if (dcols < 1 || dcols > mostKept) {
        call.refuse(
            "dcols", text(dcols),
            format("from 1 to %d, for rows of %d at step %d", mostKept, in.size.width, step));
    }
    step = std::min(step, in.size.width);
    const bool isExact = in.depth() != CV_32F && (halfTaps.empty() || halfTaps.depth() != CV_32F);
    const Mat_<float> taps =
        checkedHalfTaps(call, halfTaps, isExact ? kMaxHalfTaps : kMaxComplexTaps);

    const Size size(dcols, in.size.height);
    const int envelopeType = isExact ? CV_32SC1 : CV_32FC1;
    const Array& out = call.output("dst", dst, size, curve != nullptr ? CV_8UC1 : envelopeType);
    const bool inOnePass =
        curve == nullptr || (isExact && curve->reference() == CompressionCurve::AMPLITUDE);
    const Array& amplitudes = inOnePass ? out : call.temporary(size, envelopeType);
    const auto finish = [&](const auto& plan, const Work& work) {
        call.uses(in);
        call.uses(amplitudes);
        call.stage(plan, work);
        CompressStages compression;
        if (!inOnePass) compression.add(call, amplitudes, out, *curve);
        call.run();
    };
    if (!isExact) {
        const DetectPlan plan = floatPlan(in, taps, divisor, step);
        return finish(plan, detectionWork(plan, in, out));
    }
    EnvelopePlan plan = exactPlan(in, taps, divisor, step);
    plan.compress = inOnePass && curve != nullptr;
    if (plan.compress) plan.curve = treeOf(curve->limits());
    Work work{size.height,
              out.pixels() * ((plan.compress ? 1.5 : 1) + 0.06 * taps.cols * in.pixelBytes())};
    work.readsInPieces = true;
    finish(plan, work);
}

void envelope(InputArray lines, OutputArray dst, const EnvelopeParams& params,
              cuda::Stream* stream) {
    Call call("envelope", stream);
    const Array& in = linesOf(call, lines, 2);
    const DetectPlan plan = detectionPlan(call, in, params);
    const Array& out =
        call.output("dst", dst, {envelopeLength(in, params), in.size.height}, CV_32FC1);
    call.uses(in);
    call.uses(out);
    call.run(plan, detectionWork(plan, in, out));
}

void applyDepthGain(InputArray src, OutputArray dst, const DepthGain& gain, cuda::Stream* stream) {
    Call call("applyDepthGain", stream);
    const Array& in = call.input("src", src);
    if (in.type != CV_32FC1) call.refuseType(in, "CV_32FC1");
    const GainPlan plan{gainCurve(call, gain, in.size.width)};
    call.uses(in);
    call.uses(call.output("dst", dst, in.size, in.type));
    call.run(plan, {in.size.height, 0.3 * in.pixels(), 1, 64});
}

void logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve,
                 cuda::Stream* stream) {
    Call call("logCompress", stream);
    const Array& in = call.input("src", src);
    if (in.type != CV_16UC1 && in.type != CV_16SC1 && in.type != CV_32SC1 && in.type != CV_32FC1) {
        call.refuseType(in, "CV_16UC1, CV_16SC1, CV_32SC1 or CV_32FC1");
    }
    CompressStages compression;
    compression.add(call, in, call.output("dst", dst, in.size, CV_8UC1), curve);
    call.run();
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::envelope(InputArray lines, OutputArray dst, const EnvelopeParams& params) {
    detail::envelope(lines, dst, params, nullptr);
}

void cv::cuda::envelope(InputArray lines, OutputArray dst, const pixelops::EnvelopeParams& params,
                        Stream& stream) {
    pixelops::detail::envelope(lines, dst, params, &stream);
}

void cv::pixelops::applyDepthGain(InputArray src, OutputArray dst, const DepthGain& gain) {
    detail::applyDepthGain(src, dst, gain, nullptr);
}

void cv::cuda::applyDepthGain(InputArray src, OutputArray dst, const pixelops::DepthGain& gain,
                              Stream& stream) {
    pixelops::detail::applyDepthGain(src, dst, gain, &stream);
}

void cv::pixelops::firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                               int step, int dcols) {
    detail::firEnvelope(lines, dst, halfTaps, divisor, step, dcols, nullptr, nullptr);
}

void cv::cuda::firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                           int step, int dcols, Stream& stream) {
    pixelops::detail::firEnvelope(lines, dst, halfTaps, divisor, step, dcols, nullptr, &stream);
}

void cv::pixelops::logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                               int step, int dcols, const CompressionCurve& curve) {
    detail::firEnvelope(lines, dst, halfTaps, divisor, step, dcols, &curve, nullptr);
}

void cv::cuda::logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                           int step, int dcols, const pixelops::CompressionCurve& curve,
                           Stream& stream) {
    pixelops::detail::firEnvelope(lines, dst, halfTaps, divisor, step, dcols, &curve, &stream);
}

void cv::pixelops::logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve) {
    detail::logCompress(src, dst, curve, nullptr);
}

void cv::cuda::logCompress(InputArray src, OutputArray dst, const pixelops::CompressionCurve& curve,
                           Stream& stream) {
    pixelops::detail::logCompress(src, dst, curve, &stream);
}
