#include "runtime/machine.hpp"

#include <cstdlib>
#include <fstream>
#include <opencv2/core/utility.hpp>

#include "runtime/tier.hpp"

namespace cv::pixelops::detail {

std::string cpuName() {
    std::string model = "CPU";
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        const size_t colon = line.find(": ");
        // Arm names only the part's number.
        if (colon != std::string::npos &&
            (line.starts_with("model name") || line.starts_with("CPU part"))) {
            model = line.substr(colon + 2);
            break;
        }
    }
    return format("%s, %d cores, %s", model.c_str(), getNumberOfCPUs(), tierName(activeTier()));
}

std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace cv::pixelops::detail
