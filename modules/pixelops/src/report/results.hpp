// What the benchmarks measured, as reports read it.
#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "measure/bench.hpp"

namespace cv::pixelops::detail {

struct Measurement {
    std::string workload;
    std::string mode;  //!< One of kModeNames, or a name of the suite's own.
    std::string peer;  //!< Empty for the module itself.
    Size size;
    int threads = 1;
    Timing timing;
    double targetOverPeer = 0;   //!< If set, the wanted speed-up over the first peer.
    double targetOverFloor = 0;  //!< If set, the most floors that the time should be.
};

class Measurements {
public:
    void add(Measurement measurement) { all_.push_back(std::move(measurement)); }
    const std::vector<Measurement>& all() const { return all_; }

    //! In the order of their first appearance.
    std::vector<std::string> workloads() const;

    //! Those at which the CPU was timed, rising.
    std::vector<int> threadCounts() const;

    //! The module's own times, by rising size.
    std::vector<const Measurement*> curve(const std::string& workload, Mode mode,
                                          int threads = 1) const;

    //! The module's own time in another mode, for the workload and size of `like`; or null.
    const Measurement* beside(const Measurement& like, Mode mode, int threads = 1) const;

    //! The peers' times for the same case as `like`.
    std::vector<const Measurement*> peersOf(const Measurement& like) const;

private:
    std::vector<Measurement> all_;
};

struct Results {
    std::string cpu;
    std::string gpu;  //!< Empty if there was none.
    std::string opencv;
    double contextSeconds = 0;
    Measurements speed;      //!< Beside peers and floors.
    Measurements crossover;  //!< Along the ladder of sizes.
    std::string withoutGpu = "There is no GPU here, so no crossover was measured.";
};

inline const char* nameOf(Mode mode) {
    return kModeNames.at(static_cast<size_t>(mode));
}

inline std::string threadsText(int threads) {
    return format("%d thread%s", threads, threads == 1 ? "" : "s");
}

}  // namespace cv::pixelops::detail
