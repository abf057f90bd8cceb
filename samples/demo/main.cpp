// Runs each family on a generated scene, and writes the pictures before and after.
#include <filesystem>
#include <iostream>

#include "fringe/relief.hpp"
#include "options.hpp"
#include "output.hpp"
#include "scenes.hpp"

namespace {

namespace pixelops = cv::pixelops;

//! Writes a PNG file, or for a name that ends in .raw the bare samples.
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
    pixelops::blur(noisy, smooth, {5, 5}, {-1, -1}, pixelops::BORDER_EXCLUDE);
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
    const pixelops::BModeParams params{pixelops::Probe::convex(40, 60 * CV_PI / 180, 120), 3.5e6};
    const cv::Mat lines = demo::phantomLines({4096, 256}, params.probe, params.centerFrequency);
    cv::Mat picture;
    pixelops::bMode(lines, picture, params);
    save("ultrasound_lines.raw", lines);
    save("ultrasound_picture", picture);
}

void showFringe(const Save& save) {
    const pixelops::FringeSequence sequence{{2400, 300, 40}, 4, 2200};
    const std::vector<cv::Mat> captures = demo::fringeCaptures(kFrame, sequence);
    cv::Mat phase;

    pixelops::absolutePhase(captures, phase, sequence);
    for (size_t i = 0; i < captures.size(); ++i)
        save("fringe_captures/frame" + std::to_string(i), captures[i]);
    save("fringe_height", fringe::heightPicture(fringe::relativePoints(phase)));
}

void showRatio(const Save& save) {
    const std::vector<cv::Mat> captures = demo::fringeCaptures(kFrame, {{60}, 3});
    cv::Mat phase;
    pixelops::threeStepRatio(captures[0], captures[1], captures[2], phase);
    save("fringe_ratio", fringe::phasePicture(phase * (CV_2PI / 6)));
}

void showAll(const sample::Options& options) {
    const std::filesystem::path folder = options.get<std::string>("@folder");
    std::filesystem::create_directories(folder / "fringe_captures");
    const auto save = [&](const std::string& name, const cv::Mat& picture) {
        const bool isRaw = std::filesystem::path(name).has_extension();
        const std::string path = folder / (isRaw ? name : name + ".png");
        if (isRaw)
            sample::saveBytes(path, {picture.ptr<char>(), picture.total() * picture.elemSize()});
        if (!isRaw) sample::saveImage(path, picture);
        std::cout << "wrote " << path << "\n";
    };
    for (const auto show : {showPolar, showBox, showYuv, showUltrasound, showFringe, showRatio})
        show(save);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Runs every family on generated scenes.",
                       "{@folder |<none>| where the pictures go}" + sample::kBackendOption,
                       showAll);
}
