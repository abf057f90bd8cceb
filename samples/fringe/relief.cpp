#include "relief.hpp"

#include <algorithm>
#include <complex>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#ifdef PIXELOPS_PHASE_UNWRAPPING
#include <opencv2/phase_unwrapping.hpp>
#endif

namespace fringe {

#ifdef PIXELOPS_PHASE_UNWRAPPING
cv::Mat unwrapSpatially(const cv::Mat_<float>& wrapped, const cv::Mat& mask) {
    // Without its carrier the phase wraps only where the surface rises, which is safer to follow.
    const auto slope = [&](cv::Point step) {
        std::complex<double> sum;
        for (int y = 0; y + step.y < wrapped.rows; ++y) {
            for (int x = 0; x + step.x < wrapped.cols; ++x) {
                const double change = wrapped(y + step.y, x + step.x) - wrapped(y, x);
                if (!std::isnan(change)) sum += std::polar(1.0, change);
            }
        }
        return std::arg(sum);
    };
    const cv::Vec2d carrier(slope({1, 0}), slope({0, 1}));
    cv::Mat_<float> rest = wrapped.clone();
    rest.forEach([&](float& phase, const int* at) {
        phase = std::isnan(phase) ? 0
                                  : static_cast<float>(std::remainder(
                                        phase - carrier[0] * at[1] - carrier[1] * at[0], CV_2PI));
    });

    cv::phase_unwrapping::HistogramPhaseUnwrapping::Params params;
    params.width = wrapped.cols;
    params.height = wrapped.rows;
    cv::Mat unwrapped;
    cv::phase_unwrapping::HistogramPhaseUnwrapping::create(params)->unwrapPhaseMap(rest, unwrapped,
                                                                                   mask);
    unwrapped.forEach<float>([&](float& phase, const int* at) {
        phase += static_cast<float>(carrier[0] * at[1] + carrier[1] * at[0]);
    });
    return unwrapped.setTo(NAN, mask == 0);
}
#else
cv::Mat unwrapSpatially(const cv::Mat_<float>& /*wrapped*/, const cv::Mat& /*mask*/) {
    throw std::runtime_error(
        "a single period needs OpenCV's phase_unwrapping module, which this build lacks");
}
#endif

cv::Mat relativePoints(const cv::Mat_<float>& phase) {
    cv::Matx33d squares;
    cv::Vec3d products;
    for (int y = 0; y < phase.rows; ++y) {
        for (int x = 0; x < phase.cols; ++x) {
            if (std::isnan(phase(y, x))) continue;
            const cv::Vec3d at(x, y, 1);
            squares += at * at.t();
            products += at * phase(y, x);
        }
    }
    const cv::Vec3d plane = squares.solve(products, cv::DECOMP_SVD);
    cv::Mat_<cv::Vec3f> points(phase.size());
    points.forEach([&](cv::Vec3f& point, const int* at) {
        const double rest = phase(at[0], at[1]) - plane.dot(cv::Vec3d(at[1], at[0], 1));
        point = cv::Vec3d(at[1], at[0], -rest / std::hypot(plane[0], plane[1]));
    });
    return points;
}

cv::Mat phasePicture(const cv::Mat& wrapped) {
    cv::Mat picture = wrapped.clone();
    cv::patchNaNs(picture);
    picture.convertTo(picture, CV_8U, 255 / CV_2PI);
    return picture;
}

cv::Mat heightPicture(const cv::Mat& points) {
    cv::Mat_<float> depth;
    cv::extractChannel(points, depth, 2);
    std::vector<float> valid;
    valid.reserve(depth.total());
    std::ranges::copy_if(depth, std::back_inserter(valid), [](float z) { return !std::isnan(z); });
    if (valid.empty())
        throw std::runtime_error("no point lies before the camera; check the calibration");
    const auto percentile = [&](size_t percent) {
        const auto place = valid.begin() + static_cast<ptrdiff_t>(valid.size() * percent / 100);
        std::nth_element(valid.begin(), place, valid.end());
        return *place;
    };
    const double nearest = percentile(1);
    const double furthest = percentile(99) + 1e-6;

    cv::Mat levels;
    depth.convertTo(levels, CV_8U, -255 / (furthest - nearest),
                    255 * furthest / (furthest - nearest));
    cv::applyColorMap(levels, levels, cv::COLORMAP_TURBO);
    cv::Mat picture = cv::Mat::zeros(levels.size(), levels.type());
    levels.copyTo(picture, depth >= *std::ranges::min_element(valid));
    return picture;
}

}  // namespace fringe
