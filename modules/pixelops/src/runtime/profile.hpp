// Measured times of one machine, the predictions that follow from them, and their file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! Seconds for a call on host data.
struct Prediction {
    double cpu;
    double pinned;    //!< Through the GPU, from pinned memory.
    double pageable;  //!< Through the GPU, from ordinary memory.
};

//! One operation with one set of parameters, over a range of sizes. Times are seconds.
struct Curves {
    std::string operation;
    double intensity = 0;       //!< Work::nanoseconds for each byte, which tells parameters apart.
    std::vector<double> bytes;  //!< Read and written at each size, rising.
    std::vector<double> resident;
    std::vector<double> pinned;
    std::vector<std::vector<double>> cpu;       //!< For each of the profile's thread counts.
    std::vector<std::vector<double>> pageable;  //!< Likewise.
};

struct Profile {
    std::string cpu;
    std::string gpu;
    std::vector<int> threads;  //!< Rising.
    std::vector<Curves> curves;

    //! Nothing, for an operation that was not measured.
    std::optional<Prediction> predict(const Load& load, int threadCount) const;
};

//! Throws std::exception, with the cause, unless the file is a whole profile of a known format.
Profile readProfile(const std::string& path);

//! Replaces the file in one step, or throws and leaves it as it was.
void writeProfile(const Profile& profile, const std::string& path);

}  // namespace cv::pixelops::detail
