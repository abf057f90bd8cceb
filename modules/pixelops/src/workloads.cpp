// An operation that is listed here is benchmarked, calibrated and reported on with no other code.
#include "measure/workload.hpp"
#include "opencv2/pixelops.hpp"

namespace cv::pixelops::detail {
namespace {

Runner panorama(int interpolation) {
    PanoramaParams params;
    params.interpolation = interpolation;
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(unwrapPanorama, a[0], a[1], params);
    };
}

Runner mean(int side) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(blur, a[0], a[1], Size(side, side), Point(-1, -1),
                      BORDER_DEFAULT | BORDER_ISOLATED);
    };
}

Runner conversion(int code) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(cvtColorYUV, a[0], a[1], code, 0);
    };
}

void encode(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(encodeYUV, a[0], a[1], YUVParams());
}

void ratio(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(threeStepRatio, a[0], a[1], a[2], a[3], noArray(), noArray());
}

const CompressionCurve& sixtyDecibels() {
    static const CompressionCurve curve = CompressionCurve::decibels(32768);
    return curve;
}

void envelopeJob(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(logEnvelope, a[0], a[1], referenceHalfTaps(), kReferenceDivisor, kReferenceStep,
                  a[0].cols() / kReferenceStep, sixtyDecibels());
}

void envelope(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(firEnvelope, a[0], a[1], referenceHalfTaps(), kReferenceDivisor, 8,
                  a[0].cols() / 8);
}

void compress(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(logCompress, a[0], a[1], sixtyDecibels());
}

}  // namespace

const std::vector<int16_t>& referenceHalfTaps() {
    static const std::vector<int16_t> taps{8, 8, 7, 7, 6, 6, 5, 4, 3, 3, 2, 1, 1, 1, 1, 1};
    return taps;
}

const std::vector<Workload>& workloads() {
    static const std::vector<Workload> all{
        {"panorama_nearest_8UC3", CV_8UC3, panorama(INTER_NEAREST)},
        {"panorama_linear_8UC3", CV_8UC3, panorama(INTER_LINEAR)},
        {"blur_3x3_8UC1", CV_8UC1, mean(3)},
        {"blur_3x3_8UC3", CV_8UC3, mean(3)},
        {"bgr_to_yuv444", CV_8UC3, conversion(COLOR_BGR2YUV)},
        {"bgr_to_i420", CV_8UC3, conversion(COLOR_BGR2YUV_I420)},
        {"encode_i420", CV_8UC3, encode},
        {"three_step_8U", CV_8UC1, ratio, 3},
        {"envelope_job_32S", CV_32SC1, envelopeJob},
        {"envelope_16S", CV_16SC1, envelope},
        {"log_compress_32S", CV_32SC1, compress},
    };
    return all;
}

}  // namespace cv::pixelops::detail
