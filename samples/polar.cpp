// Unrolls a mirror or fisheye picture into a panorama.
#include "sample.hpp"

namespace {

const std::string kOptions =
    "{@input        |<none>| the ring picture}"
    "{@output       |<none>| the panorama to write}"
    "{x             |      | the ring's centre (default: the picture's)}"
    "{y             |      | likewise}"
    "{inner         | 0    | the ring's inner radius, in pixels}"
    "{outer         |      | its outer radius (default: half the picture's height)}"
    "{interpolation |linear| nearest or linear}" +
    sample::kBackendOption;

void unwrap(const sample::Options& options) {
    cv::pixelops::PanoramaParams params;
    if (options.has("x") || options.has("y")) {
        params.center = cv::Point2d(options.get<double>("x"), options.get<double>("y"));
    }
    params.innerRadius = options.get<double>("inner");
    if (options.has("outer")) params.outerRadius = options.get<double>("outer");
    params.interpolation = options.choice<int>(
        "interpolation", {{"nearest", cv::INTER_NEAREST}, {"linear", cv::INTER_LINEAR}});

    const cv::Mat ring = sample::loadImage(options.get<std::string>("@input"), cv::IMREAD_ANYCOLOR);
    cv::Mat panorama;
    cv::pixelops::unwrapPanorama(ring, panorama, params);
    sample::saveImage(options.get<std::string>("@output"), panorama);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Unrolls a ring picture into a panorama.", kOptions, unwrap);
}
