#include "contests.hpp"

#include <map>

namespace cv::pixelops::perf {
namespace {

#define BOTH(peers) (cpu_peers::peers + gpu_peers::peers)

Target times(double factor) {
    return {factor, 0};
}
Target floors(double factor) {
    return {0, factor};
}

Contest chained(const Workload& workload) {
    return {workload, BOTH(chains(workload.name))};
}

Peers warpPeers(Warp kind, int type, int flags) {
    const MapsOf mapsOf = [=](Size size) { return polarMaps(size, kind, flags); };
    return cpu_peers::warp(kind, flags) + BOTH(remap(mapsOf, type, flags & INTER_MAX));
}

Contest warp(Warp kind, int type, int flags) {
    return {kind == Warp::Polar ? polarWorkload(type, flags) : panoramaWorkload(type, flags),
            warpPeers(kind, type, flags)};
}

Contest box(int type, int side, int ddepth = -1, bool normalize = true,
            int border = BORDER_DEFAULT) {
    return {boxWorkload(type, side, ddepth, normalize, border),
            cpu_peers::box(side, ddepth, normalize) +
                (ddepth < 0 && normalize ? gpu_peers::mean(side, type) : Peers())};
}

Contest conversion(const std::string& name, int type, int code, int rowsOfThree = 3) {
    return {conversionWorkload(name, type, code, rowsOfThree), BOTH(conversion(code))};
}

void addWarps(std::vector<Contest>& contests) {
    for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
        for (const int type : {CV_8UC1, CV_8UC4})
            contests.push_back(warp(Warp::Panorama, type, interpolation));
        for (const int type : {CV_16UC1, CV_16SC3, CV_32FC1, CV_32FC3, CV_64FC1})
            contests.push_back(warp(Warp::Polar, type, interpolation));
        contests.push_back(warp(Warp::Polar, CV_8UC3, interpolation + WARP_INVERSE_MAP));
    }
    for (const int type : {CV_8UC1, CV_8UC3, CV_32FC1}) {
        for (const int flags : {+INTER_CUBIC, +INTER_LANCZOS4, +INTER_LINEAR + WARP_POLAR_LOG,
                                +INTER_LINEAR + WARP_POLAR_LOG + WARP_INVERSE_MAP}) {
            contests.push_back(warp(Warp::Polar, type, flags));
        }
    }
}

void addBoxes(std::vector<Contest>& contests) {
    for (const int type : {CV_8UC2, CV_8UC4, CV_16UC1, CV_32FC1, CV_32FC3})
        contests.push_back(box(type, 3));
    for (const int type : {CV_8UC1, CV_8UC3, CV_32FC1}) contests.push_back(box(type, 5));
    for (const int type : {CV_8UC3, CV_16UC1, CV_16SC4, CV_32SC1, CV_32FC1, CV_64FC1})
        contests.push_back(box(type, 15));
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_32FC1, CV_64FC1})
        contests.push_back(box(type, 101));
    contests.insert(contests.end(),
                    {box(CV_8UC1, 15, CV_32F), box(CV_8UC1, 15, -1, true, BORDER_EXCLUDE),
                     box(CV_8UC1, 501), askew(box(CV_8UC1, 3)), askew(box(CV_8UC3, 15))});
}

void addConversions(std::vector<Contest>& contests) {
    constexpr int kBgrToUyvy = 144;
    contests.insert(contests.end(), {conversion("yuv444_to_bgr", CV_8UC3, COLOR_YUV2BGR),
                                     conversion("bgra_to_i420", CV_8UC4, COLOR_BGRA2YUV_I420),
                                     conversion("i420_to_bgr", CV_8UC1, COLOR_YUV2BGR_I420, 2),
                                     conversion("nv21_to_rgba", CV_8UC1, COLOR_YUV2RGBA_NV21, 2),
                                     conversion("yuy2_to_bgr", CV_8UC2, COLOR_YUV2BGR_YUY2),
                                     conversion("bgr_to_uyvy", CV_8UC3, kBgrToUyvy),
                                     conversion("uyvy_to_grey", CV_8UC2, COLOR_YUV2GRAY_UYVY),
                                     conversion("bgr_to_ycrcb_16U", CV_16UC3, COLOR_BGR2YCrCb),
                                     conversion("ycrcb_to_bgr_32F", CV_32FC3, COLOR_YCrCb2BGR),
                                     askew(conversion("bgr_to_yuv444", CV_8UC3, COLOR_BGR2YUV))});
    for (const Workload& workload : {encodeWorkload("encode_nv12", CV_8UC3, YUV_NV12),
                                     encodeWorkload("encode_i444", CV_8UC3, YUV_I444),
                                     encodeWorkload("encode_p010", CV_8UC3, YUV_P010),
                                     encodeWorkload("encode_p010_16U", CV_16UC3, YUV_P010),
                                     decodeWorkload("decode_i444", YUV_I444),
                                     decodeWorkload("decode_p010_16U", YUV_P010, CV_16U)}) {
        contests.push_back({workload, {}});
    }
}

}  // namespace

Contest askew(Contest contest) {
    contest.workload.name += "_askew";
    contest.workload.isAskew = true;
    return contest;
}

std::vector<Contest> headlineContests() {
    const auto warpTargets = [](Warp kind, int interpolation) {
        const bool nearest = interpolation == INTER_NEAREST;
        return Contest{{},
                       warp(kind, CV_8UC3, interpolation).peers,
                       times(nearest ? 8 : 6),
                       times(nearest ? 30 : 12),
                       kind == Warp::Polar ? Target() : times(2.5)};
    };
    const Contest toI420{
        {}, BOTH(conversion(COLOR_BGR2YUV_I420)), floors(1.15), times(3), floors(1.15)};
    const std::map<std::string, Contest> known{
        {"panorama_nearest_8UC3", warpTargets(Warp::Panorama, INTER_NEAREST)},
        {"panorama_linear_8UC3", warpTargets(Warp::Panorama, INTER_LINEAR)},
        {"panorama_to_ring_8UC3",
         {{}, warpPeers(Warp::Panorama, CV_8UC3, INTER_LINEAR + WARP_INVERSE_MAP)}},
        {"polar_nearest_8UC3", warpTargets(Warp::Polar, INTER_NEAREST)},
        {"polar_linear_8UC3", warpTargets(Warp::Polar, INTER_LINEAR)},
        {"blur_3x3_8UC1", {{}, box(CV_8UC1, 3).peers, times(2), times(15), floors(1.15)}},
        {"blur_3x3_8UC3", {{}, box(CV_8UC3, 3).peers, times(2.7), times(25), times(3)}},
        {"blur_15x15_8UC1", {{}, box(CV_8UC1, 15).peers, times(3), times(20), floors(3)}},
        {"blur_31x31_32FC1", box(CV_32FC1, 31)},
        {"sum_7x7_8UC1_to_32S", box(CV_8UC1, 7, CV_32S, false)},
        {"bgr_to_yuv444",
         {{}, BOTH(conversion(COLOR_BGR2YUV)), times(2.7), times(3), floors(1.15)}},
        {"bgr_to_i420", toI420},
        {"encode_i420", toI420},
        {"nv12_to_bgr",
         {{}, BOTH(conversion(COLOR_YUV2BGR_NV12)), times(2.4), times(2.5), times(3)}},
        {"three_step_8U", {{}, {}, times(7), times(80), floors(1.05)}},
        {"envelope_job_32S",
         {{}, {}, times(12), times(100), floors(1.05), {15360, 256}, {15360, 2048}}},
        {"b_mode", {{}, {}, times(5), times(5), times(5), {1024, 768}, {1024, 768}}},
        {"fringes_to_points",
         {{}, {}, times(5), times(5), floors(1.5), {2448, 2048}, {2448, 2048}}},
    };
    std::vector<Contest> contests;
    for (const Workload& workload : workloads()) {
        const auto found = known.find(workload.name);
        Contest& contest = contests.emplace_back(found != known.end() ? found->second : Contest{});
        contest.workload = workload;
        contest.peers = contest.peers + chained(workload).peers;
    }
    return contests;
}

std::vector<Contest> matrixContests() {
    std::vector<Contest> contests;
    addWarps(contests);
    addBoxes(contests);
    addConversions(contests);
    for (const Workload& workload :
         {firWorkload(CV_16SC1, kReferenceStep, true), firWorkload(CV_32SC1, kFineStep, false),
          firWorkload(CV_32FC1, kFineStep, false), compressWorkload(CV_16SC1),
          compressWorkload(CV_32FC1, true),
          envelopeWorkload("hilbert_envelope_32F", CV_32FC1, ENVELOPE_HILBERT),
          envelopeWorkload("rectified_envelope", CV_16SC1, ENVELOPE_RECTIFY),
          bModeWorkload("b_mode_iq", CV_16SC2), ratioWorkload(CV_16UC1), ratioWorkload(CV_32FC1),
          phaseWorkload(CV_8UC1, 3, false), phaseWorkload(CV_16UC1, 4), phaseWorkload(CV_32FC1, 4),
          phaseWorkload(CV_8UC1, 12)}) {
        contests.push_back(chained(workload));
    }
    return contests;
}

void addPeerCase(const std::string& suite, const Workload& workload, const Peer& peer, Size size,
                 int threads, double budget) {
    addCase(suite, workload, {workload.name, nameOf(peer.mode), peer.name, size, threads, {}},
            budget,
            [=](Bench& bench) { return bench.timePeer(peer.prepare(size), peer.mode, threads); });
}

}  // namespace cv::pixelops::perf
