// Measures this machine, so that Backend::Auto can choose between its CPU and its GPU.
#include <iostream>
#include <opencv2/pixelops.hpp>

#include "options.hpp"

namespace {

void measure(const sample::Options& options) {
    const std::string path = options.has("profile") ? options.get<std::string>("profile")
                                                    : cv::pixelops::defaultProfilePath();
    std::cout << "Timing every operation. Leave the machine idle for about a minute.\n"
              << std::flush;
    cv::pixelops::calibrate(path);
    std::cout << "Saved " << path << "\n";
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Saves the profile that Backend::Auto follows.",
                       "{profile | | the file to write (default: the one that Auto reads)}",
                       measure);
}
