#include "opencv2/pixelops/scan.hpp"

#include <opencv2/imgproc.hpp>

#include "echo_stages.hpp"
#include "warp.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr double kMillimetresPerSecond = 1540e3;
constexpr double kDefaultAttenuation = 0.3;
constexpr double kMostDefaultGain = 60;
const Size kDefaultPicture(1024, 768);

void checkProbe(const Checks& checks, const Probe& probe) {
    checks.requireWithin("probe.start", probe.start, 0, FLT_MAX);
    checks.requirePositive("probe.end - probe.start", probe.end - probe.start);
    checks.requireWithin("probe.width", probe.width, 0, FLT_MAX);
    if (probe.width > 0) {
        checks.requireWithin("a linear probe's steering", probe.firstAngle, -1.4, 1.4);
        if (probe.lastAngle == probe.firstAngle) return;
        checks.refuse("probe.lastAngle", text(probe.lastAngle),
                      "the same as firstAngle, for a linear probe");
    }
    checks.requireWithin("probe.firstAngle", probe.firstAngle, -CV_2PI, CV_2PI);
    checks.requireWithin("probe.lastAngle - probe.firstAngle", probe.lastAngle - probe.firstAngle,
                         1e-6, CV_2PI);
}

Rect2d extentOf(const Probe& probe) {
    Point2d low(DBL_MAX, DBL_MAX);
    Point2d high = -low;
    const auto take = [&](double angle, double shift) {
        for (const double distance : {probe.start, probe.end}) {
            const Point2d at(shift + distance * std::sin(angle), distance * std::cos(angle));
            low = {std::min(low.x, at.x), std::min(low.y, at.y)};
            high = {std::max(high.x, at.x), std::max(high.y, at.y)};
        }
    };
    take(probe.firstAngle, -probe.width / 2);
    take(probe.lastAngle, probe.width / 2);
    for (int quarter = cvCeil(probe.firstAngle / (CV_PI / 2));
         quarter * CV_PI / 2 < probe.lastAngle; ++quarter)
        take(quarter * CV_PI / 2, 0);
    return {low, high};
}

ScanLayout layoutOf(const Arguments& checks, const Probe& probe, const ScanParams& params) {
    checkProbe(checks, probe);
    const Rect2d extent = extentOf(probe);
    ScanLayout layout{params.size, params.pixelSpacing, {}};
    if (params.size != Size()) checks.requireSize("the picture's size", params.size);
    if (layout.pixelSpacing == 0) {
        const Size room = params.size != Size() ? params.size : kDefaultPicture;
        layout.pixelSpacing = std::max(extent.width / room.width, extent.height / room.height);
    }
    checks.requirePositive("pixelSpacing", layout.pixelSpacing);
    checks.requireWithin("the scan's reach in pixels",
                         (probe.end + probe.width) / layout.pixelSpacing, 1e-3, kMaxRadius);
    if (params.size == Size()) {
        const auto pixels = [&](double length) {
            return std::max(cvCeil(length / layout.pixelSpacing - 1e-6), 1);
        };
        layout.size = {pixels(extent.width), pixels(extent.height)};
        checks.requireSize("the picture's size", layout.size);
    }
    const Point2d middle(layout.size.width - 1, layout.size.height - 1);
    layout.origin =
        params.origin.value_or((middle - (extent.tl() + extent.br()) / layout.pixelSpacing) / 2);
    checkCenter(checks, "origin", layout.origin);
    return layout;
}

//! Adds the last stage, and runs the call.
void draw(Call& call, const Array& lines, OutputArray dst, const Probe& probe,
          const ScanLayout& layout, const Scalar& fill) {
    if (lines.size.height < 2)
        call.refuse("lines", "a single row", "at least two, for the scan's edges");
    const Sampling sampling = samplingFor(call, lines, "interpolation", INTER_LINEAR, fill);
    const Array& out = call.output("dst", dst, layout.size, lines.type);
    const double gaps = lines.size.height - 1;
    const GridPart part{0, 1.0 * lines.size.width, 0, gaps, false};
    const double toPixels =
        (probe.width > 0 ? std::cos(probe.firstAngle) : 1) / layout.pixelSpacing;
    const Sweep depths{probe.start * toPixels,
                       (probe.end - probe.start) * toPixels / lines.size.width};
    if (probe.width > 0) {
        const double width = probe.width / layout.pixelSpacing;
        return shear(call, lines, out,
                     {layout.origin, {-width / 2, width / gaps}, depths, false, true},
                     std::tan(probe.firstAngle), part, sampling);
    }
    const Sweep turns{0.25 - probe.firstAngle / CV_2PI,
                      (probe.firstAngle - probe.lastAngle) / CV_2PI / gaps};
    roll(call, lines, out, {layout.origin, turns, depths, false, true}, part, sampling);
}

void scanConvert(InputArray lines, OutputArray dst, const Probe& probe, const ScanParams& params,
                 cuda::Stream* stream) {
    Call call("scanConvert", stream);
    const Array& in = call.input("lines", lines);
    draw(call, in, dst, probe, layoutOf(call, probe, params), params.fill);
}

EnvelopeParams detectionFor(const Call& call, const Array& in, const BModeParams& params,
                            double pixelSpacing) {
    const double lineLength = params.probe.end - params.probe.start;
    const int samples = in.size.width;
    EnvelopeParams detection{params.samplingRate != 0
                                 ? params.samplingRate
                                 : samples * kMillimetresPerSecond / (2 * lineLength),
                             params.centerFrequency,
                             params.bandwidth,
                             params.method,
                             params.bandPass,
                             samples};
    if (params.gain) {
        detection.gain = *params.gain;
    } else if (params.centerFrequency != 0) {
        call.requirePositive("centerFrequency", params.centerFrequency);
        detection.gain =
            DepthGain::forAttenuation(kDefaultAttenuation, params.centerFrequency, lineLength);
        Point2d& last = detection.gain.points.back();
        last *= std::min(1.0, kMostDefaultGain / last.y);
    }
    if (params.smooth) {
        detection.length = std::clamp(cvCeil(lineLength / pixelSpacing), 1, samples);
        // An envelope needs no more than two samples for each cycle of its bandwidth.
        const double detectionsPerSample =
            in.channels() == 2 || !params.bandPass ? 1 : 2 * bandOf(call, detection).width;
        detection.averaging =
            std::min(cvCeil(detectionsPerSample * samples / detection.length), kMaxAveraging);
    }
    return detection;
}

void bMode(InputArray lines, OutputArray dst, const BModeParams& params, cuda::Stream* stream) {
    static const CompressionCurve defaultCurve = CompressionCurve::decibels(std::nullopt);
    Call call("bMode", stream);
    const Array& in = linesOf(call, lines, 2);
    const ScanLayout layout = layoutOf(call, params.probe, params.picture);
    const EnvelopeParams detection = detectionFor(call, in, params, layout.pixelSpacing);
    const DetectPlan plan = detectionPlan(call, in, detection);

    const Array& amplitudes = call.temporary({detection.length, in.size.height}, CV_32FC1);
    const Array& levels = call.temporary(amplitudes.size, CV_8UC1);
    call.uses(in);
    call.uses(amplitudes);
    call.stage(plan, detectionWork(plan, in, amplitudes));
    CompressStages compression;
    compression.add(call, amplitudes, levels, params.curve ? *params.curve : defaultCurve);
    draw(call, levels, dst, params.probe, layout, params.picture.fill);
}

}  // namespace
}  // namespace cv::pixelops::detail

cv::pixelops::ScanLayout cv::pixelops::scanLayout(const Probe& probe, const ScanParams& params) {
    return detail::layoutOf(detail::Arguments("scanLayout"), probe, params);
}

void cv::pixelops::scanConvert(InputArray lines, OutputArray dst, const Probe& probe,
                               const ScanParams& params) {
    detail::scanConvert(lines, dst, probe, params, nullptr);
}

void cv::cuda::scanConvert(InputArray lines, OutputArray dst, const pixelops::Probe& probe,
                           const pixelops::ScanParams& params, Stream& stream) {
    pixelops::detail::scanConvert(lines, dst, probe, params, &stream);
}

void cv::pixelops::bMode(InputArray lines, OutputArray dst, const BModeParams& params) {
    detail::bMode(lines, dst, params, nullptr);
}

void cv::cuda::bMode(InputArray lines, OutputArray dst, const pixelops::BModeParams& params,
                     Stream& stream) {
    pixelops::detail::bMode(lines, dst, params, &stream);
}
