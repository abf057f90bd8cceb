// Converts a picture to a raw video frame.
#include "sample.hpp"

namespace {

const std::string kOptions =
    "{@input  |<none>| the picture}"
    "{@output |<none>| the I420 frame to write (ffmpeg's yuv420p)}" +
    sample::kBackendOption;

void convert(const sample::Options& options) {
    const cv::Mat picture = sample::loadImage(options.get<std::string>("@input"), cv::IMREAD_COLOR);
    cv::Mat frame;
    cv::pixelops::encodeYUV(picture, frame);
    sample::saveBytes(options.get<std::string>("@output"), {frame.ptr<char>(), frame.total()});
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Converts a picture to raw YUV.", kOptions, convert);
}
