#include <opencv2/imgproc.hpp>

#include "chains.hpp"

#ifdef PIXELOPS_LIBYUV
#include <libyuv.h>
#endif

namespace cv::pixelops::perf::cpu_peers {
namespace {

struct Side {
    using Matrix = Mat;

    static constexpr const char* kChainName = "cv:: chain";
    static constexpr Mode kMode = Mode::Cpu;

    cuda::Stream* stream;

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
    static void resize(InputArray a, OutputArray out, Size size, int interpolation) {
        cv::resize(a, out, size, 0, 0, interpolation);
    }
    static void findPeak(InputArray a, Mat& out) { out = Mat(1, 1, CV_64F, norm(a, NORM_INF)); }
    static void subtractToFloats(InputArray a, InputArray b, OutputArray out) {
        subtract(a, b, out, noArray(), CV_32F);
    }
    static void addWeighted(InputArray a, double p, InputArray b, double q, OutputArray out) {
        cv::addWeighted(a, p, b, q, 0, out);
    }
    static void multiply(InputArray a, InputArray b, OutputArray out) { cv::multiply(a, b, out); }
    static void magnitude(InputArray x, InputArray y, OutputArray out) { cv::magnitude(x, y, out); }
    static void phase(InputArray x, InputArray y, OutputArray out) { cv::phase(x, y, out); }
    static void merge(const std::vector<Mat>& planes, OutputArray out) { cv::merge(planes, out); }

    static auto rowFilter(const Mat& kernel) {
        return [=](InputArray a, OutputArray out, cuda::Stream* /*stream*/) {
            filter2D(a, out, -1, kernel);
        };
    }

    static auto remapper(const Maps& maps, int interpolation) {
        Mat whole;
        Mat fractions;
        convertMaps(maps.first, maps.second, whole, fractions, CV_16SC2,
                    interpolation == INTER_NEAREST);
        return [=](InputArray a, OutputArray out, cuda::Stream* /*stream*/) {
            cv::remap(a, out, whole, fractions, interpolation);
        };
    }
};

Peer ready(const std::string& name, const std::function<void(const Arrays&)>& run) {
    return readyPeer(name, Mode::Cpu, [=](const Arrays& a, cuda::Stream* /*stream*/) { run(a); });
}

Peers byLibyuv([[maybe_unused]] int code) {
#ifdef PIXELOPS_LIBYUV
    if (code == COLOR_BGR2YUV_I420 || code == COLOR_BGRA2YUV_I420) {
        return {ready("libyuv", [](const Arrays& a) {
            const Mat src = a[0].getMat();
            uint8_t* const luma = a[1].getMat().data;
            uint8_t* const chroma = luma + src.total();
            (src.channels() == 3 ? libyuv::RGB24ToI420 : libyuv::ARGBToI420)(
                src.data, static_cast<int>(src.step), luma, src.cols, chroma, src.cols / 2,
                chroma + src.total() / 4, src.cols / 2, src.cols, src.rows);
        })};
    }
    if (code == COLOR_YUV2BGR_NV12 || code == COLOR_YUV2RGBA_NV21) {
        return {ready("libyuv", [](const Arrays& a) {
            const Mat dst = a[1].getMat();
            const uint8_t* const luma = a[0].getMat().data;
            (dst.channels() == 3 ? libyuv::NV12ToRGB24 : libyuv::NV21ToABGR)(
                luma, dst.cols, luma + dst.total(), dst.cols, dst.data, static_cast<int>(dst.step),
                dst.cols, dst.rows);
        })};
    }
#endif
    return {};
}

}  // namespace

Peers remap(const MapsOf& mapsOf, int /*type*/, int interpolation) {
    return {{"cv::remap", Mode::Cpu, [=](Size size) -> Runner {
                 return [draw = Side::remapper(mapsOf(size), interpolation)](
                            const Arrays& a, cuda::Stream* stream) { draw(a[0], a[1], stream); };
             }}};
}

Peers warp(Warp kind, int flags) {
    const bool inverse = (flags & WARP_INVERSE_MAP) != 0;
    if (inverse && kind == Warp::Panorama) return {};
    return {ready("cv::warpPolar", [=](const Arrays& a) {
        const Size picture = inverse ? Size(2 * a[0].cols(), 2 * a[0].cols()) : a[0].size();
        cv::warpPolar(a[0], a[1], inverse ? picture : polarSize(picture), Point(picture / 2),
                      polarSize(picture).width, flags | WARP_FILL_OUTLIERS);
    })};
}

Peers box(int side, int ddepth, bool normalize) {
    return {ready("cv::boxFilter", [=](const Arrays& a) {
        cv::boxFilter(a[0], a[1], ddepth, Size(side, side), Point(-1, -1), normalize);
    })};
}

Peers conversion(int code) {
    if (code >= COLOR_COLORCVT_MAX) return {};
    return Peers{ready("cv::cvtColor", [=](const Arrays& a) { cvtColor(a[0], a[1], code); })} +
           byLibyuv(code);
}

Peers chains(const std::string& workload) {
    return chainsFor<Side>(workload);
}

}  // namespace cv::pixelops::perf::cpu_peers
