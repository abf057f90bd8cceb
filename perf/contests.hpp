// What each workload is measured against.
#pragma once

#include "cases.hpp"

namespace cv::pixelops::perf {

//! Another implementation of a workload.
struct Peer {
    std::string name;
    Mode mode;  //!< Cpu or Kernel.
    //! Makes maps, filters and temporaries, outside the timing.
    std::function<Runner(Size)> prepare;
};

using Peers = std::vector<Peer>;

inline Peers operator+(Peers peers, const Peers& more) {
    peers.insert(peers.end(), more.begin(), more.end());
    return peers;
}

//! A peer that needs nothing prepared.
inline Peer readyPeer(const std::string& name, Mode mode, const Runner& run) {
    return {name, mode, [=](Size /*size*/) { return run; }};
}

//! With neither, the general rule applies.
struct Target {
    double overPeer = 0;
    double overFloor = 0;
};

struct Contest {
    Workload workload;
    Peers peers;  //!< On the CPU, targets refer to the first: the call that ours replaces.
    Target oneThread{};
    Target sixteenThreads{};
    Target gpu{};
    Size cpuSize{1920, 1080};
    Size gpuSize{3840, 2160};
};

//! The same work, for the module and its peers, in views that start one pixel into their parents.
Contest askew(Contest contest);

//! One for each of workloads().
std::vector<Contest> headlineContests();

//! Functions as users write them, through loop.hpp.
std::vector<Contest> loopContests();

//! Other types and parameters, which calibration does not see.
std::vector<Contest> matrixContests();

void addPeerCase(const std::string& suite, const Workload& workload, const Peer& peer, Size size,
                 int threads, double budget);

enum class Warp { Panorama, Polar };

//! Source positions, as cv::remap takes them.
using Maps = std::pair<Mat, Mat>;
using MapsOf = std::function<Maps(Size)>;
Maps tabulatedMaps(Size size, const std::function<Point2d(int x, int y)>& sourceOf);
Maps polarMaps(Size picture, Warp warp, int flags);
Maps scanMaps(Size picture, Size lines);

//! The whole reference filter over its divisor, as a row of floats.
Mat referenceKernel();

namespace cpu_peers {
Peers remap(const MapsOf& mapsOf, int type, int interpolation);
Peers warp(Warp kind, int flags);
Peers box(int side, int ddepth, bool normalize);
Peers conversion(int code);
Peers chains(const std::string& workload);
}  // namespace cpu_peers

namespace gpu_peers {
Peers remap(const MapsOf& mapsOf, int type, int interpolation);
Peers mean(int side, int type);
Peers conversion(int code);
Peers chains(const std::string& workload);
}  // namespace gpu_peers

}  // namespace cv::pixelops::perf
