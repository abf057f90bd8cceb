// Turns beamformed RF lines into a picture of their echoes.
#include "sample.hpp"

namespace {

const std::string kOptions =
    "{@input  |<none>| a 16-bit picture with one RF line a row, and silence at 32768}"
    "{@output |<none>| the picture to write, with depth downwards}"
    "{step    | 4    | keep one sample in this many}"
    "{range   | 60   | the decibels from black to white}" +
    sample::kBackendOption;

void detect(const sample::Options& options) {
    const auto path = options.get<std::string>("@input");
    const cv::Mat stored = sample::loadImage(path, cv::IMREAD_ANYDEPTH);
    if (stored.depth() != CV_16U) throw std::runtime_error(path + " is not a 16-bit picture");
    cv::Mat lines;
    stored.convertTo(lines, CV_16S, 1, -32768);

    const std::vector<int16_t> halfTaps{8, 7, 6, 4, 3, 2, 1, 1};
    const int step = options.get<int>("step");
    const auto curve =
        cv::pixelops::CompressionCurve::decibels(32768, options.get<double>("range"));
    cv::Mat echoes;
    cv::pixelops::logEnvelope(lines, echoes, halfTaps, 64, step, lines.cols / std::max(step, 1),
                              curve);
    sample::saveImage(options.get<std::string>("@output"), echoes.t());
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Detects the envelope of RF lines.", kOptions, detect);
}
