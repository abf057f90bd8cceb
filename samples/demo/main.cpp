// Runs each family on a generated scene, and writes the pictures before and after.
#include <filesystem>
#include <iostream>

#include "sample.hpp"
#include "scenes.hpp"

namespace {

namespace pixelops = cv::pixelops;

using Save = std::function<void(const std::string& name, const cv::Mat& picture)>;

const cv::Size kFrame(1920, 1080);

void showPolar(const Save& save) {
    pixelops::PanoramaParams params;
    params.innerRadius = 160;
    params.interpolation = cv::INTER_LINEAR;
    const cv::Mat ring = demo::mirrorFrame(kFrame, params.innerRadius);
    cv::Mat panorama;
    pixelops::unwrapPanorama(ring, panorama, params);
    save("polar_ring", ring);
    save("polar_panorama", panorama);
}

void showBox(const Save& save) {
    const cv::Mat noisy = demo::withSensorNoise(demo::street(kFrame), 20);
    cv::Mat smooth;
    pixelops::blur(noisy, smooth, {3, 3}, {-1, -1}, pixelops::BORDER_EXCLUDE);
    save("box_noisy", noisy);
    save("box_smooth", smooth);
}

void showYuv(const Save& save) {
    const cv::Mat picture = demo::street(kFrame);
    cv::Mat planes;
    pixelops::encodeYUV(picture, planes);
    save("yuv_picture", picture);
    save("yuv_planes", planes);
}

void showUltrasound(const Save& save) {
    const cv::Mat lines = demo::phantomLines(512, 15360, 1.0 / 16);
    const std::vector<int16_t> halfTaps{8, 8, 7, 7, 6, 6, 5, 4, 3, 3, 2, 1, 1, 1, 1, 1};
    cv::Mat echoes;
    pixelops::logEnvelope(lines, echoes, halfTaps, 128, 30, 512,
                          pixelops::CompressionCurve::decibels(8000, 50));
    cv::Mat stored;
    lines.convertTo(stored, CV_16U, 1, 32768);
    save("ultrasound_lines", stored);
    save("ultrasound_picture", echoes.t());
}

void showFringe(const Save& save) {
    const std::vector<cv::Mat> captures = demo::fringeCaptures(kFrame, 60, 3);
    cv::Mat phase;
    pixelops::threeStepRatio(captures[0], captures[1], captures[2], phase);
    phase.convertTo(phase, CV_8U, 255.0 / 6);
    for (size_t i = 0; i < captures.size(); ++i)
        save("fringe_capture" + std::to_string(i), captures[i]);
    save("fringe_phase", phase);
}

void showAll(const sample::Options& options) {
    const std::filesystem::path folder = options.get<std::string>("@folder");
    std::filesystem::create_directories(folder);
    const auto save = [&](const std::string& name, const cv::Mat& picture) {
        const std::string path = folder / (name + ".png");
        sample::saveImage(path, picture);
        std::cout << "wrote " << path << "\n";
    };
    for (const auto show : {showPolar, showBox, showYuv, showUltrasound, showFringe}) show(save);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Runs every family on generated scenes.",
                       "{@folder |<none>| where the pictures go}" + sample::kBackendOption,
                       showAll);
}
