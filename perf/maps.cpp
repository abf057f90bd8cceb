// What peers are given for free.
#include <opencv2/imgproc.hpp>

#include "contests.hpp"

namespace cv::pixelops::perf {

Maps tabulatedMaps(Size size, const std::function<Point2d(int x, int y)>& sourceOf) {
    Mat_<float> xs(size);
    Mat_<float> ys(size);
    xs.forEach([&](float& x, const int* at) {
        const Point2f source = sourceOf(at[1], at[0]);
        x = source.x;
        ys(at[0], at[1]) = source.y;
    });
    return {xs, ys};
}

Maps polarMaps(Size picture, Warp warp, int flags) {
    const Size polar = polarSize(picture);
    const double radius = polar.width;
    const double octaves = (flags & WARP_POLAR_LOG) != 0 ? std::log2(radius) : 0;
    const bool anglesDown = warp == Warp::Polar;
    if ((flags & WARP_INVERSE_MAP) != 0) {
        return tabulatedMaps({2 * polar.width, 2 * polar.width}, [=](int x, int y) {
            const double distance = std::hypot(x - radius, y - radius);
            const double along =
                octaves > 0 ? std::log2(1 + distance) * radius / octaves : distance;
            const double across =
                (0.5 + std::atan2(radius - y, radius - x) / CV_2PI) * polar.height;
            return anglesDown ? Point2d(along, across) : Point2d(across, radius - 1 - along);
        });
    }
    return tabulatedMaps(anglesDown ? polar : Size(polar.height, polar.width), [=](int x, int y) {
        const double along = anglesDown ? x : radius - 1 - y;
        const double angle = CV_2PI * (anglesDown ? y : x) / polar.height;
        return Point2d(Point(picture / 2)) +
               (octaves > 0 ? std::exp2(along * octaves / radius) - 1 : along) *
                   Point2d(std::cos(angle), std::sin(angle));
    });
}

Maps scanMaps(Size picture, Size lines) {
    const BModeParams scanner = referenceScanner({picture.width, picture.height / 3 * 3});
    const Probe& probe = scanner.probe;
    const ScanLayout layout = scanLayout(probe, scanner.picture);
    return tabulatedMaps(layout.size, [&](int x, int y) {
        const Point2d at = layout.toMillimetres(Point(x, y));
        return Point2d((norm(at) - probe.start) / (probe.end - probe.start) * lines.width,
                       (std::atan2(at.x, at.y) - probe.firstAngle) /
                           (probe.lastAngle - probe.firstAngle) * (lines.height - 1));
    });
}

Mat referenceKernel() {
    std::vector<float> taps(referenceHalfTaps().rbegin(), referenceHalfTaps().rend());
    taps.insert(taps.end(), referenceHalfTaps().begin(), referenceHalfTaps().end());
    return Mat(taps).t() / kReferenceDivisor;
}

}  // namespace cv::pixelops::perf
