// Finds the wrapped phase of three phase-shifted captures.
#include "sample.hpp"

namespace {

const std::string kOptions =
    "{@first  |<none>| the capture at -120 degrees}"
    "{@second |<none>| at 0}"
    "{@third  |<none>| at +120}"
    "{@output |<none>| the phase to write, from black to white over a period}" +
    sample::kBackendOption;

void decode(const sample::Options& options) {
    const auto load = [&](const char* name) {
        return sample::loadImage(options.get<std::string>(name), cv::IMREAD_ANYDEPTH);
    };
    cv::Mat phase;
    cv::pixelops::threeStepRatio(load("@first"), load("@second"), load("@third"), phase);
    cv::patchNaNs(phase);
    phase.convertTo(phase, CV_8U, 255.0 / 6);
    sample::saveImage(options.get<std::string>("@output"), phase);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Finds the phase of projected fringes.", kOptions, decode);
}
