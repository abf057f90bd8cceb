// Unrolls a mirror or fisheye picture into a panorama, or into cv::warpPolar's polar form.
#include <opencv2/pixelops.hpp>

#include "input.hpp"
#include "options.hpp"
#include "output.hpp"

namespace {

const std::string kOptions =
    "{@input        |<none>  | the ring picture}"
    "{@output       |<none>  | the picture to write}"
    "{form          |panorama| panorama, polar or log-polar}"
    "{x             |        | the ring's centre (default: the picture's)}"
    "{y             |        | likewise}"
    "{outer         |        | its outer radius, in pixels (default: half the picture's height)}"
    "{inner         | 0      | a panorama's inner radius}"
    "{start         | 0      | its first angle, in degrees clockwise from the right}"
    "{span          | 360    | the degrees that it shows}"
    "{flip          |        | put the inner ring on top}"
    "{interpolation |linear  | nearest, linear, cubic or lanczos}" +
    sample::kBackendOption;

constexpr int kPanorama = -1;

void unwrap(const sample::Options& options) {
    const int form = options.choice<int>("form", {{"panorama", kPanorama},
                                                  {"polar", cv::WARP_POLAR_LINEAR},
                                                  {"log-polar", cv::WARP_POLAR_LOG}});
    const cv::Mat ring = sample::loadImage(options.get<std::string>("@input"));
    const cv::Point middle(ring.size() / 2);

    cv::pixelops::PanoramaParams params;
    params.center =
        cv::Point2d(options.get<double>("x", middle.x), options.get<double>("y", middle.y));
    params.innerRadius = options.get<double>("inner");
    params.outerRadius = options.get<double>("outer", middle.y);
    params.startAngle = options.get<double>("start") * CV_PI / 180;
    params.span = options.get<double>("span") / 180 * CV_PI;
    params.outerOnTop = params.clockwise = !options.flag("flip");
    params.interpolation = options.choice<int>("interpolation", {{"nearest", cv::INTER_NEAREST},
                                                                 {"linear", cv::INTER_LINEAR},
                                                                 {"cubic", cv::INTER_CUBIC},
                                                                 {"lanczos", cv::INTER_LANCZOS4}});

    cv::Mat result;
    if (form == kPanorama) {
        cv::pixelops::unwrapPanorama(ring, result, params);
    } else {
        options.refuse({"inner", "start", "span", "flip"}, "--form=panorama");
        cv::pixelops::warpPolar(ring, result, {}, *params.center, *params.outerRadius,
                                form + params.interpolation);
    }
    sample::saveImage(options.get<std::string>("@output"), result);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Unrolls a ring picture.", kOptions, unwrap);
}
