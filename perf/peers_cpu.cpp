#include <opencv2/imgproc.hpp>

#include "chains.hpp"

#ifdef PIXELOPS_LIBYUV
#include <libyuv.h>
#endif

namespace cv::pixelops::perf::cpu_peers {
namespace {

struct Side {
    using Matrix = Mat;

    cuda::Stream* unused;

    static Mat matrix(InputArray array) { return array.getMat(); }
    static void max(InputArray a, InputArray b, OutputArray out) { cv::max(a, b, out); }
    static void min(InputArray a, InputArray b, OutputArray out) { cv::min(a, b, out); }
    static void addToFloats(InputArray a, InputArray b, OutputArray out) {
        add(a, b, out, noArray(), CV_32F);
    }
    static void divide(InputArray a, InputArray b, OutputArray out) { cv::divide(a, b, out); }
    static void less(InputArray a, InputArray b, OutputArray out) { compare(a, b, out, CMP_LT); }
    static void abs(InputArray a, OutputArray out) { cv::absdiff(a, 0, out); }
    static void log(InputArray a, OutputArray out) { cv::log(a, out); }
    static void absdiff(InputArray a, InputArray b, OutputArray out) { cv::absdiff(a, b, out); }
    static void convert(const Mat& a, OutputArray out, int depth, double scale, double offset) {
        a.convertTo(out, depth, scale, offset);
    }
    static void decimate(InputArray a, OutputArray out, Size size) {
        resize(a, out, size, 0, 0, INTER_NEAREST);
    }
    static auto rowFilter(const Mat& kernel) {
        return [=](InputArray a, OutputArray out, cuda::Stream* /*stream*/) {
            filter2D(a, out, -1, kernel);
        };
    }
};

Peer ready(const std::string& name, const std::function<void(const Arrays&)>& run) {
    return readyPeer(name, Mode::Cpu, [=](const Arrays& a, cuda::Stream* /*stream*/) { run(a); });
}

}  // namespace

Peers panorama(int interpolation) {
    const auto warp = [=](const Arrays& a) {
        const int radius = a[0].rows() / 2;
        cv::warpPolar(a[0], a[1], Size(radius, cvFloor(CV_2PI * radius)),
                      Point(a[0].cols() / 2, radius), radius, interpolation | WARP_FILL_OUTLIERS);
    };
    const auto withMaps = [=](Size size) -> Runner {
        const auto [xs, ys] = panoramaMaps(size);
        Mat whole;
        Mat fractions;
        convertMaps(xs, ys, whole, fractions, CV_16SC2, interpolation == INTER_NEAREST);
        return [=](const Arrays& a, cuda::Stream* /*stream*/) {
            remap(a[0], a[1], whole, fractions, interpolation);
        };
    };
    return {ready("cv::warpPolar", warp), {"cv::remap", Mode::Cpu, withMaps}};
}

Peers mean(int side) {
    return {ready("cv::blur", [=](const Arrays& a) { cv::blur(a[0], a[1], Size(side, side)); })};
}

Peers conversion(int code) {
    Peers peers{ready("cv::cvtColor", [=](const Arrays& a) { cvtColor(a[0], a[1], code); })};
#ifdef PIXELOPS_LIBYUV
    if (code != COLOR_BGR2YUV_I420 && code != COLOR_BGRA2YUV_I420) return peers;
    peers.push_back(ready("libyuv", [=](const Arrays& a) {
        const Mat src = a[0].getMat();
        uint8_t* const luma = a[1].getMat().data;
        uint8_t* const chroma = luma + src.total();
        (src.channels() == 3 ? libyuv::RGB24ToI420 : libyuv::ARGBToI420)(
            src.data, static_cast<int>(src.step), luma, src.cols, chroma, src.cols / 2,
            chroma + src.total() / 4, src.cols / 2, src.cols, src.rows);
    }));
#endif
    return peers;
}

Peers threeStep() {
    return {{"cv:: chain", Mode::Cpu, threeStepChain<Side>}};
}

Peers envelope(int step, bool compress) {
    return {{"cv:: chain", Mode::Cpu, envelopeChain<Side>(step, compress)}};
}

Peers compression() {
    return {{"cv:: chain", Mode::Cpu, compressionChain<Side>}};
}

}  // namespace cv::pixelops::perf::cpu_peers
