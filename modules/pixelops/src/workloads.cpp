// An operation that is listed here is benchmarked, calibrated and reported on with no other code.
#include "workloads.hpp"

namespace cv::pixelops::detail {
namespace {

const char* interpolationName(int flags) {
    return std::array{"nearest", "linear", "cubic", "", "lanczos"}[flags & INTER_MAX];
}

std::string depthName(int type) {
    return std::string(depthToString(CV_MAT_DEPTH(type))).substr(3);
}

//! Inputs of `type`, whose size follows from the picture's.
std::function<Shape(int, Size)> shaped(int type, const std::function<Size(Size)>& sizeOf) {
    return [=](int /*input*/, Size picture) { return Shape{sizeOf(picture), type}; };
}

Size linesFor(Size picture) {
    return {4 * picture.width, std::max(picture.height / 3, 2)};
}
Size frame420(Size picture) {
    return {picture.width, picture.height / 2 * 3};
}

const CompressionCurve& sixtyDecibels(bool toMaximum = false) {
    static const CompressionCurve fixed = CompressionCurve::decibels(32768);
    static const CompressionCurve relative = CompressionCurve::decibels(std::nullopt);
    return toMaximum ? relative : fixed;
}

Workload ringWorkload() {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(wrapPanorama, a[0], a[1], Size(2 * a[0].rows(), 2 * a[0].rows()),
                      PanoramaParams{{}, 0, {}, INTER_LINEAR});
    };
    return {"panorama_to_ring_8UC3", CV_8UC3, run, 1, 1, shaped(CV_8UC3, [](Size picture) {
                return Size(polarSize(picture).height, polarSize(picture).width);
            })};
}

Workload gainWorkload() {
    return {"depth_gain", CV_32FC1,
            [gain = DepthGain{{{0, 0}, {1, 30}}}](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(applyDepthGain, a[0], a[1], gain);
            }};
}

Workload scanWorkload() {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        const BModeParams scanner = referenceScanner({a[0].cols(), 3 * a[0].rows()});
        PIXELOPS_CALL(scanConvert, a[0], a[1], scanner.probe, scanner.picture);
    };
    return {"scan_convert", CV_8UC1, run, 1, 1, shaped(CV_8UC1, [](Size picture) {
                return Size(picture.width, linesFor(picture).height);
            })};
}

//! `call` takes a list of the first `count` inputs before a Runner's arguments.
template <class Call>
Runner onList(int count, const Call& call) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, count, [&](const auto& list) { call(list, a, stream); });
    };
}

std::vector<Workload> fringeWorkloads() {
    const auto patterns = [](const Arrays& a, cuda::Stream* stream) {
        withList(a, 1, 4, [&](auto& list) {
            PIXELOPS_CALL(generateFringes, list, a[0].size(), FringeSequence{{16}}, 2.2,
                          PhaseShifts(), CV_8U);
        });
    };
    const auto table = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(estimatePhaseError, a[0], a[1], 4);
    };
    const auto unwrap = [](InputArray phases, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(unwrapPhase, phases, a[3], referenceSequence(), noArray(), noArray());
    };
    const auto absolute = [](InputArray frames, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(absolutePhase, frames, a[12], referenceSequence(), PhaseParams());
    };
    const auto fit = [](InputArray phases, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(fitHeightCoefficients, phases, std::vector<double>{0, 10, 20}, a[3]);
    };
    const auto height = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(phaseToHeight, a[0], a[1], a[2], kReferenceGeometry);
    };
    const auto points = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(phaseToPoints, a[0], a[1], referenceSequence(),
                      referenceCalibration(a[0].size()));
    };
    const auto toHeight = [](InputArray frames, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(fringesToHeight, frames, a[12], a[13], referenceSequence(),
                      kReferenceGeometry, PhaseParams());
    };
    const auto toPoints = [](InputArray frames, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(fringesToPoints, frames, a[12], referenceSequence(),
                      referenceCalibration(a[0].size()), PhaseParams());
    };
    return {
        {"fringe_patterns", CV_8UC1, patterns, 1, 4},
        phaseWorkload(CV_8UC1, 3),
        phaseWorkload(CV_8UC1, 4),
        {"phase_error_table", CV_32FC1, table},
        {"unwrap_phase", CV_32FC1, onList(3, unwrap), 3},
        {"absolute_phase", CV_8UC1, onList(12, absolute), 12},
        {"fit_height", CV_32FC1, onList(3, fit), 3},
        {"phase_to_height", CV_32FC1, height, 2},
        {"phase_to_points", CV_32FC1, points},
        {"fringes_to_height", CV_8UC1, onList(12, toHeight), 13, 1,
         [](int input, Size picture) { return Shape{picture, input < 12 ? CV_8UC1 : CV_32FC1}; }},
        {"fringes_to_points", CV_8UC1, onList(12, toPoints), 12}};
}

}  // namespace

std::string typeName(int type) {
    return typeToString(type).substr(3);
}

Size polarSize(Size picture) {
    const int radius = picture.height / 2;
    return {radius, cvFloor(CV_2PI * radius)};
}

Workload panoramaWorkload(int type, int interpolation) {
    return {
        format("panorama_%s_", interpolationName(interpolation)) + typeName(type), type,
        [params = PanoramaParams{{}, 0, {}, interpolation}](const Arrays& a, cuda::Stream* stream) {
            PIXELOPS_CALL(unwrapPanorama, a[0], a[1], params);
        }};
}

Workload polarWorkload(int type, int flags) {
    const bool inverse = (flags & WARP_INVERSE_MAP) != 0;
    const auto run = [=](const Arrays& a, cuda::Stream* stream) {
        const Size picture = inverse ? Size(2 * a[0].cols(), 2 * a[0].cols()) : a[0].size();
        PIXELOPS_CALL(warpPolar, a[0], a[1], inverse ? picture : polarSize(picture),
                      Point(picture / 2), polarSize(picture).width, flags | WARP_FILL_OUTLIERS);
    };
    return {format("%spolar%s_%s_", (flags & WARP_POLAR_LOG) != 0 ? "log_" : "",
                   inverse ? "_inverse" : "", interpolationName(flags)) +
                typeName(type),
            type,
            run,
            1,
            1,
            inverse ? shaped(type, polarSize) : nullptr};
}

Workload boxWorkload(int type, int side, int ddepth, bool normalize, int border) {
    const bool isBlur = ddepth < 0 && normalize;
    const auto run = [=](const Arrays& a, cuda::Stream* stream) {
        if (isBlur)
            return PIXELOPS_CALL(blur, a[0], a[1], Size(side, side), Point(-1, -1),
                                 border | BORDER_ISOLATED);
        PIXELOPS_CALL(boxFilter, a[0], a[1], ddepth, Size(side, side), Point(-1, -1), normalize,
                      border | BORDER_ISOLATED);
    };
    return {format("%s_%dx%d_", normalize ? "blur" : "sum", side, side) + typeName(type) +
                (ddepth < 0 ? "" : "_to_" + depthName(ddepth)) +
                (border == BORDER_EXCLUDE ? "_exclude" : ""),
            type, run};
}

Workload conversionWorkload(const std::string& name, int type, int code, int rowsOfThree) {
    return {name,
            type,
            [=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(cvtColorYUV, a[0], a[1], code, 0);
            },
            1,
            1,
            rowsOfThree == 2 ? shaped(type, frame420) : nullptr};
}

Workload encodeWorkload(const std::string& name, int type, YUVLayout layout) {
    return {name, type, [=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(encodeYUV, a[0], a[1], YUVParams{layout});
            }};
}

Workload decodeWorkload(const std::string& name, YUVLayout layout, int depth) {
    const YUVParams params{layout, YUV_BT709, YUV_LIMITED, ORDER_BGR, {}, depth};
    const int type = layout == YUV_P010 ? CV_16UC1 : CV_8UC1;
    return {name,
            type,
            [=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(decodeYUV, a[0], a[1], params);
            },
            1,
            1,
            shaped(type, [=](Size picture) {
                return layout == YUV_I444 ? Size(picture.width, 3 * picture.height)
                                          : frame420(picture);
            })};
}

const std::vector<int16_t>& referenceHalfTaps() {
    static const std::vector<int16_t> taps{8, 8, 7, 7, 6, 6, 5, 4, 3, 3, 2, 1, 1, 1, 1, 1};
    return taps;
}

Workload firWorkload(int type, int step, bool compress) {
    const auto run = [=](const Arrays& a, cuda::Stream* stream) {
        const int kept = a[0].cols() / step;
        if (!compress)
            return PIXELOPS_CALL(firEnvelope, a[0], a[1], referenceHalfTaps(), kReferenceDivisor,
                                 step, kept);
        PIXELOPS_CALL(logEnvelope, a[0], a[1], referenceHalfTaps(), kReferenceDivisor, step, kept,
                      sixtyDecibels());
    };
    return {(compress ? "envelope_job_" : "fir_envelope_") + depthName(type), type, run};
}

Workload compressWorkload(int type, bool toMaximum) {
    return {"log_compress_" + depthName(type) + (toMaximum ? "_to_maximum" : ""), type,
            [=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(logCompress, a[0], a[1], sixtyDecibels(toMaximum));
            }};
}

EnvelopeParams referenceDetection(int samples, EnvelopeMethod method) {
    return {20e6, 3.5e6, 0, method, true, samples / 4};
}

BModeParams referenceScanner(Size picture) {
    const EnvelopeParams signal = referenceDetection(0);
    BModeParams params{Probe::convex(40, 1.2, 158), signal.centerFrequency, signal.samplingRate};
    params.picture.size = picture;
    return params;
}

Workload envelopeWorkload(const std::string& name, int type, EnvelopeMethod method) {
    const auto run = [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(envelope, a[0], a[1], referenceDetection(a[0].cols(), method));
    };
    return {name, type, run, 1, 1, shaped(type, linesFor)};
}

Workload bModeWorkload(const std::string& name, int type) {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(bMode, a[0], a[1], referenceScanner({a[0].cols() / 4, 3 * a[0].rows()}));
    };
    return {name, type, run, 1, 1, shaped(type, linesFor)};
}

const FringeSequence& referenceSequence() {
    static const FringeSequence sequence{{2000, 200, 20}, 4, 1920};
    return sequence;
}

ScannerCalibration referenceCalibration(Size picture) {
    const double focal = std::max(picture.width, picture.height);
    return {{focal, 0, picture.width / 2.0, 0, focal, picture.height / 2.0, 0, 0, 1},
            {-0.15, 0.1, 0.0005, -0.0003, 0},
            {2200, 0, 960, 0, 2200, 540, 0, 0, 1},
            {0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96},
            {-280, 0, 40}};
}

Workload ratioWorkload(int type) {
    return {"three_step_" + depthName(type), type,
            [](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(threeStepRatio, a[0], a[1], a[2], a[3], noArray(), noArray());
            },
            3};
}

Workload phaseWorkload(int type, int steps, bool useRatio) {
    PhaseParams params;
    params.useRatio = useRatio;
    const auto run = [=](InputArray frames, const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(wrappedPhase, frames, a[steps], params, noArray(), noArray(), noArray());
    };
    return {format("phase_%d_steps_", steps) + depthName(type) + (useRatio ? "" : "_arctangent"),
            type, onList(steps, run), steps};
}

const std::vector<Workload>& workloads() {
    static const std::vector<Workload> all = [] {
        std::vector<Workload> list{
            panoramaWorkload(CV_8UC3, INTER_NEAREST),
            panoramaWorkload(CV_8UC3, INTER_LINEAR),
            ringWorkload(),
            polarWorkload(CV_8UC3, INTER_NEAREST),
            polarWorkload(CV_8UC3, INTER_LINEAR),
            boxWorkload(CV_8UC1, 3),
            boxWorkload(CV_8UC3, 3),
            boxWorkload(CV_8UC1, 15),
            boxWorkload(CV_32FC1, 31),
            boxWorkload(CV_8UC1, 7, CV_32S, false),
            conversionWorkload("bgr_to_yuv444", CV_8UC3, COLOR_BGR2YUV),
            conversionWorkload("bgr_to_i420", CV_8UC3, COLOR_BGR2YUV_I420),
            conversionWorkload("nv12_to_bgr", CV_8UC1, COLOR_YUV2BGR_NV12, 2),
            encodeWorkload("encode_i420", CV_8UC3, YUV_I420),
            decodeWorkload("decode_p010", YUV_P010),
            firWorkload(CV_32SC1, kReferenceStep, true),
            firWorkload(CV_16SC1, kFineStep, false),
            envelopeWorkload("hilbert_envelope", CV_16SC1, ENVELOPE_HILBERT),
            gainWorkload(),
            compressWorkload(CV_32SC1),
            scanWorkload(),
            bModeWorkload("b_mode", CV_16SC1),
            ratioWorkload(CV_8UC1)};
        for (Workload& workload : fringeWorkloads()) list.push_back(std::move(workload));
        return list;
    }();
    return all;
}

}  // namespace cv::pixelops::detail
