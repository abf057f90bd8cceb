// From which size the GPU stays ahead.
#pragma once

#include <optional>

#include "report/results.hpp"

namespace cv::pixelops::detail {

struct Crossing {
    enum Kind { Always, From, Never };

    Kind kind = Never;
    Size size;           //!< For From: the first measured size from which the GPU stays ahead.
    double pixels = 0;   //!< Where the curves meet, between that size and the one before.
    double seconds = 0;  //!< The time there.
};

struct Crossover {
    Crossing likely;
    //! With the samples' spread counted for the GPU, and against it.
    Crossing earliest;
    Crossing latest;
};

//! A way to use the GPU.
struct GpuRoute {
    Mode mode;
    const char* label;
    const char* phrase;
};

inline constexpr std::array<GpuRoute, 5> kGpuRoutes{{
    {Mode::Pageable, "ordinary Mats", "with ordinary Mats"},
    {Mode::Pinned, "pinned", "with pinned memory"},
    {Mode::Streamed, "pinned stream", "on a stream of pinned frames"},
    {Mode::Chained, "4 calls an upload", "with four calls to an upload"},
    {Mode::Resident, "on the device", "with data on the device"},
}};

//! Nothing, if one of the two sides was not measured.
std::optional<Crossover> findCrossover(const Measurements& times, const std::string& workload,
                                       Mode gpu, int threads);

//! "always", "never" or "1280x720".
std::string describe(const Crossing& crossing);

//! The range that the noise leaves open, such as "0.6-1.1 Mpx"; empty if it changes nothing.
std::string describeUncertainty(const Crossover& crossover);

//! "GPU from 1280x720 with pinned memory against 2 threads; never against 16".
std::string verdict(const Measurements& times, const std::string& workload, const GpuRoute& route);

//! The verdicts that were measured, as sentences: pinned memory, ordinary Mats, device data.
std::vector<std::string> verdicts(const Measurements& times, const std::string& workload);

}  // namespace cv::pixelops::detail
