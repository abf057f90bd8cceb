#include "scene.hpp"

#include <algorithm>
#include <cmath>

namespace cv::pixelops::test {
namespace {

Point2d distorted(Point2d at, const std::array<double, 12>& c) {
    const double r2 = at.dot(at);
    const double scale =
        (1 + r2 * (c[0] + r2 * (c[1] + r2 * c[4]))) / (1 + r2 * (c[5] + r2 * (c[6] + r2 * c[7])));
    return {at.x * scale + 2 * c[2] * at.x * at.y + c[3] * (r2 + 2 * at.x * at.x) +
                r2 * (c[8] + r2 * c[9]),
            at.y * scale + c[2] * (r2 + 2 * at.y * at.y) + 2 * c[3] * at.x * at.y +
                r2 * (c[10] + r2 * c[11])};
}

//! How far along a ray it meets a sphere, or a step, before a tilted wall.
double firstHit(const Vec3d& from, const Vec3d& along) {
    double nearest = (1000 - from[2] - 0.2 * from[1]) / (along[2] + 0.2 * along[1]);
    const double toStep = (930 - from[2]) / along[2];
    if (Rect2d(60, -90, 120, 180)
            .contains(Point2d(from[0] + toStep * along[0], from[1] + toStep * along[1])))
        nearest = toStep;
    const Vec3d toCenter = Vec3d(-70, 0, 900) - from;
    const double middle = toCenter.dot(along) / along.dot(along);
    const double inside = 80 * 80 - (toCenter - middle * along).dot(toCenter - middle * along);
    return inside > 0 ? middle - std::sqrt(inside / along.dot(along)) : nearest;
}

}  // namespace

ScannerCalibration scanner() {
    ScannerCalibration rig = detail::referenceCalibration(kCamera);
    rig.cameraMatrix(0, 0) = rig.cameraMatrix(1, 1) = 800;
    rig.projectorMatrix = {1900, 0, 640, 0, 1900, 400, 0, 0, 1};
    return rig;
}

Vec3d rayThrough(Point pixel, const ScannerCalibration& rig) {
    const Vec3d seen = rig.cameraMatrix.inv() * Vec3d(pixel.x, pixel.y, 1);
    Point2d at(seen[0], seen[1]);
    std::array<double, 12> lens{};
    std::ranges::copy(rig.cameraDistortion, lens.begin());
    for (Point2d step(1, 1); norm(step) > 1e-14; at += step)
        step = Point2d(seen[0], seen[1]) - distorted(at, lens);
    return {at.x, at.y, 1};
}

Point2d projected(const Vec3d& point, const ScannerCalibration& rig) {
    const Vec3d image = rig.projectorMatrix * (rig.rotation * point + rig.translation);
    return {image[0] / image[2], image[1] / image[2]};
}

Rendering::Rendering(const FringeSequence& sequence, double gamma) {
    const ScannerCalibration rig = scanner();
    const Vec3d lamp = -(rig.rotation.t() * rig.translation);
    truth.forEach([&](Vec3d& point, const int* at) {
        const Vec3d ray = rayThrough({at[1], at[0]}, rig);
        point = firstHit({}, ray) * ray;
        const Point2d lit = projected(point, rig);
        column(at[0], at[1]) =
            firstHit(lamp, point - lamp) > 1 - 1e-9 && lit.x > 0 && lit.x < kProjector.width - 1
                ? lit.x
                : NAN;
    });
    std::vector<Mat> patterns;
    pixelops::generateFringes(patterns, {kProjector.width, 1}, sequence);
    RNG random(9);
    for (const Mat_<uint8_t> pattern : patterns) {
        Mat_<uint8_t> frame(kCamera);
        for (int i = 0; i < kCamera.area(); ++i) {
            const double x = column(i);
            const auto light = [&](int at) {
                return (1 - std::abs(x - at)) * std::pow(pattern(at) / 255.0, gamma);
            };
            frame(i) = saturate_cast<uint8_t>(
                20 + (std::isnan(x) ? 0 : 200 * (light(cvFloor(x)) + light(cvFloor(x) + 1))) +
                random.gaussian(1));
        }
        frames.push_back(frame);
    }
}

}  // namespace cv::pixelops::test
