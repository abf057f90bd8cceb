#include "loops.hpp"

namespace cv::pixelops::test {

using detail::Arrays;
using detail::Runner;

Runner inverting() {
    return [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, a[0], a[1], Invert());
    };
}

Runner tinting(Tint tint) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, {a[0], a[1]}, a[2], tint);
    };
}

Runner mixing() {
    return [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, {a[0], a[1], a[2], a[3]}, a[4], Mix());
    };
}

Runner ramping() {
    return
        [](const Arrays& a, cuda::Stream* stream) { PIXELOPS_CALL(mapPixels, a[0], a[1], Ramp()); };
}

Runner narrowing() {
    return [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapPixels, a[0], a[1], Narrow());
    };
}

Runner weighing(bool wide, int borderType) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        if (wide) return PIXELOPS_CALL(mapWindows, a[0], a[1], Weigh<10, 3>(), borderType);
        PIXELOPS_CALL(mapWindows, a[0], a[1], Weigh<1, 1>(), borderType);
    };
}

namespace {

template <class In, class Out, int Channels, int RadiusX, int RadiusY>
Tilting tilting(int borderType) {
    return {CV_MAKETYPE(DataType<In>::depth, Channels),
            DataType<Out>::depth,
            {RadiusX, RadiusY},
            [=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(mapWindows, a[0], a[1], Tilt<In, Out, Channels, RadiusX, RadiusY>(),
                              borderType);
            }};
}

}  // namespace

std::vector<Tilting> tiltings(int borderType) {
    return {tilting<uchar, uchar, 1, 1, 1>(borderType), tilting<uchar, uchar, 3, 1, 0>(borderType),
            tilting<short, short, 1, 0, 1>(borderType), tilting<uchar, int, 2, 1, 1>(borderType),
            tilting<float, short, 1, 2, 2>(borderType)};
}

Runner warping(Affine map, Size dsize, int interpolation, int borderType, const Scalar& fill) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(mapCoordinates, a[0], a[1], dsize, map, interpolation, borderType, fill);
    };
}

CrossoverReport crossoverOfTint(const CrossoverParams& params) {
    return measureCrossover(Tint{2}, params);
}

}  // namespace cv::pixelops::test
