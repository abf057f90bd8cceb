#include "echo_stages.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr double kMaxDecibels = 300;

void takeTaps(const Call& call, const EnvelopeParams& params, DetectPlan& plan) {
    const Mat taps = params.taps.empty() ? designedTaps(call, params) : params.taps;
    if ((taps.type() != CV_32FC1 && taps.type() != CV_32FC2) || taps.rows != 1 ||
        taps.cols > kMaxComplexTaps) {
        call.refuse("taps", text(Size(taps.cols, taps.rows)) + " " + typeToString(taps.type()),
                    format("one row of at most %d, CV_32FC1 or CV_32FC2", kMaxComplexTaps));
    }
    plan.detector = taps.channels() == 1 ? Detector::Rectified : Detector::Analytic;
    plan.tapCount = taps.cols;
    for (int i = 0; i < taps.cols * taps.channels(); ++i) {
        plan.taps[i] = taps.ptr<float>()[i];
        call.requireWithin("one of the taps", plan.taps[i], -FLT_MAX, FLT_MAX);
    }
}

}  // namespace

const Array& linesOf(Call& call, InputArray lines, int mostChannels) {
    const Array& in = call.input("lines", lines);
    if ((in.depth() != CV_16S && in.depth() != CV_32S && in.depth() != CV_32F) ||
        in.channels() > mostChannels) {
        call.refuseType(in, mostChannels == 1
                                ? "CV_16SC1, CV_32SC1 or CV_32FC1"
                                : "CV_16S, CV_32S or CV_32F, with 1 channel of RF or 2 of I/Q");
    }
    return in;
}

GainCurve gainCurve(const Checks& checks, const DepthGain& gain, int length) {
    const std::vector<Point2d>& points = gain.points;
    GainCurve curve{static_cast<int>(points.size()), {}, {}, {}};
    checks.requireWithin("the number of gain points", curve.count, 0, GainCurve::kMaxPoints);
    const double octavesPerDecibel = std::log2(10.0) / 20;
    for (int i = 0; i < curve.count; ++i) {
        checks.requireWithin("a gain point's depth", points[i].x, 0, 1);
        checks.requireWithin("a gain point's decibels", points[i].y, -kMaxDecibels, kMaxDecibels);
        curve.places[i] = static_cast<float>(points[i].x * length);
        curve.octaves[i] = static_cast<float>(points[i].y * octavesPerDecibel);
        if (i == 0) continue;
        const float run = curve.places[i] - curve.places[i - 1];
        if (run < FLT_EPSILON)
            checks.refuse("a gain point's depth", text(points[i].x),
                          "beyond the one before, " + text(points[i - 1].x));
        curve.slopes[i - 1] = (curve.octaves[i] - curve.octaves[i - 1]) / run;
    }
    return curve;
}

DetectPlan detectionPlan(const Call& call, const Array& in, const EnvelopeParams& params) {
    call.requireWithin("length", params.length, 0, in.size.width);
    call.requireWithin("averaging", params.averaging, 1, kMaxAveraging);
    const int length = envelopeLength(in, params);
    DetectPlan plan{{1},
                    gainCurve(call, params.gain, length),
                    ceilDiv(int64_t{in.size.width} << DetectPlan::kStepBits,
                            int64_t{length} * params.averaging),
                    1,
                    params.averaging,
                    Detector::Quadrature,
                    Depth(in.depth()),
                    false};
    if (in.channels() == 1) takeTaps(call, params, plan);
    return plan;
}

Work detectionWork(const DetectPlan& plan, const Array& in, const Array& out) {
    const double perDetection =
        0.3 + plan.tapCount * (plan.detector == Detector::Analytic ? 0.025 : 0.0125);
    // Each lane of the widest register takes a line.
    return {in.size.height,
            0.15 * in.pixels() * in.channels() + perDetection * plan.averaging * out.pixels(), 16,
            32};
}

void CompressStages::add(Call& call, const Array& amplitudes, const Array& levels,
                         const CompressionCurve& curve) {
    const bool isRelative = curve.reference() == CompressionCurve::FRAME_MAXIMUM;
    const bool inFloats = isRelative || amplitudes.depth() == CV_32F;
    compress_ = {inFloats ? treeOf(curve.floatLimits()) : treeOf(curve.limits()),
                 Depth(amplitudes.depth()), isRelative};
    const Array* peaks = nullptr;
    if (isRelative) {
        peaks = &call.temporary({PeakPlan::kPeakCount, 1}, CV_32FC1);
        peak_.depth = compress_.depth;
        call.uses(amplitudes);
        call.uses(*peaks);
        call.stage(peak_, {PeakPlan::kPeakCount, 0.08 * amplitudes.pixels(), 16});
    }
    call.uses(amplitudes);
    call.uses(levels);
    if (isRelative) call.uses(*peaks);
    call.stage(compress_, {levels.size.height, 0.5 * levels.pixels(), 1, 1, !isRelative});
}

}  // namespace cv::pixelops::detail

cv::pixelops::DepthGain cv::pixelops::DepthGain::forAttenuation(double dbPerCmMHz, double frequency,
                                                                double lineLength) {
    const detail::Checks checks("DepthGain::forAttenuation");
    checks.requireWithin("dbPerCmMHz", dbPerCmMHz, 0, 1000);
    checks.requirePositive("frequency", frequency);
    checks.requirePositive("lineLength", lineLength);
    return {{{0, 0}, {1, 2 * dbPerCmMHz * (lineLength / 10) * (frequency / 1e6)}}};
}
