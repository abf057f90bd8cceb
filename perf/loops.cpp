// Functions as users write them, beside Mat::forEach and cv::remap.
#include <opencv2/pixelops/loop.hpp>

#include "contests.hpp"

namespace cv::pixelops::perf {
namespace {

struct Blend {
    PIXELOPS_FUNCTION uchar operator()(uchar over, uchar under, uchar alpha) const {
        return (over * alpha + under * (255 - alpha) + 127) / 255;
    }
};

struct FlatField {
    PIXELOPS_FUNCTION uchar operator()(uchar raw, uchar dark, uchar white) const {
        return saturate<uchar>(255.0F * static_cast<float>(raw - dark) /
                               static_cast<float>(white - dark));
    }
};

struct Lerp {
    PIXELOPS_FUNCTION float operator()(float a, float b, float t) const { return a + t * (b - a); }
};

struct Brightest {
    PIXELOPS_FUNCTION Pixel3b operator()(Pixel3b a, Pixel3b b, Pixel3b c) const {
        for (int i = 0; i < 3; ++i) {
            a[i] = b[i] > a[i] ? b[i] : a[i];
            a[i] = c[i] > a[i] ? c[i] : a[i];
        }
        return a;
    }
};

struct Sepia {
    PIXELOPS_FUNCTION Pixel3b operator()(Pixel3b p) const {
        const int grey = (29 * p[0] + 150 * p[1] + 77 * p[2]) >> 8;
        return {
            {saturate<uchar>(grey - 30), saturate<uchar>(grey + 10), saturate<uchar>(grey + 40)}};
    }
};

struct Sharpen {
    PIXELOPS_FUNCTION uchar operator()(const Window<uchar, 1>& w) const {
        return saturate<uchar>(5 * w(0, 0) - w(-1, 0) - w(1, 0) - w(0, -1) - w(0, 1));
    }
};

struct Shear {
    PIXELOPS_FUNCTION Coordinates operator()(Location at) const {
        const auto x = static_cast<float>(at.x);
        const auto y = static_cast<float>(at.y);
        return {0.9F * x + 0.05F * y, 0.9F * y + 0.02F * x};
    }
};

template <class T, class Function>
Contest threeInputs(const std::string& name, int type, Function function) {
    const auto run = [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, {a[0], a[1], a[2]}, a[3], function);
    };
    const auto forEach = [=](const Arrays& a, cuda::Stream* /*stream*/) {
        const Mat in[] = {a[0].getMat(), a[1].getMat(), a[2].getMat()};
        a[3].getMat().forEach<T>([&](T& out, const int* at) {
            out = function(in[0].ptr<T>(at[0])[at[1]], in[1].ptr<T>(at[0])[at[1]],
                           in[2].ptr<T>(at[0])[at[1]]);
        });
    };
    return {
        {name, type, run, 3}, {readyPeer("Mat::forEach", Mode::Cpu, forEach)}, {1}, {1}, {0, 1.2}};
}

Contest inPlace() {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, a[0], a[0], Sepia());
    };
    const auto forEach = [](const Arrays& a, cuda::Stream* /*stream*/) {
        a[0].getMat().forEach<Pixel3b>([](Pixel3b& p, const int* /*at*/) { p = Sepia()(p); });
    };
    return {{"loop_sepia_in_place_8UC3", CV_8UC3, run, 1, 0},
            {readyPeer("Mat::forEach", Mode::Cpu, forEach)},
            {1},
            {1}};
}

Contest windows() {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapWindows, a[0], a[1], Sharpen(), BORDER_DEFAULT);
    };
    const auto filter = [](const Arrays& a, cuda::Stream* /*stream*/) {
        filter2D(a[0], a[1], -1, Matx33f(0, -1, 0, -1, 5, -1, 0, -1, 0));
    };
    return {{"loop_sharpen_8UC1", CV_8UC1, run}, {readyPeer("cv::filter2D", Mode::Cpu, filter)}};
}

Contest coordinates(int type) {
    const auto run = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapCoordinates, a[0], a[1], {}, Shear(), INTER_LINEAR, BORDER_CONSTANT, {});
    };
    const auto mapsOf = [](Size size) {
        return tabulatedMaps(size, [](int x, int y) {
            const Coordinates from = Shear()({x, y});
            return Point2d(from.x, from.y);
        });
    };
    return {{"loop_shear_" + typeName(type), type, run},
            cpu_peers::remap(mapsOf, type, INTER_LINEAR) +
                gpu_peers::remap(mapsOf, type, INTER_LINEAR)};
}

}  // namespace

std::vector<Contest> loopContests() {
    return {threeInputs<uchar>("loop_blend_8UC1", CV_8UC1, Blend()),
            threeInputs<uchar>("loop_flat_field_8UC1", CV_8UC1, FlatField()),
            threeInputs<float>("loop_lerp_32FC1", CV_32FC1, Lerp()),
            threeInputs<Pixel3b>("loop_brightest_8UC3", CV_8UC3, Brightest()),
            inPlace(),
            windows(),
            coordinates(CV_8UC3),
            coordinates(CV_32FC1)};
}

}  // namespace cv::pixelops::perf
