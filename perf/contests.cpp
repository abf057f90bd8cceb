#include "contests.hpp"

#include <map>
#include <opencv2/pixelops.hpp>

namespace cv::pixelops::perf {
namespace {

#define BOTH(peers) (cpu_peers::peers + gpu_peers::peers)

Peers meanPeers(int side, int type) {
    return cpu_peers::mean(side) + gpu_peers::mean(side, type);
}

Target times(double factor) {
    return {factor, 0};
}
Target floors(double factor) {
    return {0, factor};
}

}  // namespace

std::vector<Contest> headlineContests() {
    const std::map<std::string, Contest> known{
        {"panorama_nearest_8UC3",
         {{}, BOTH(panorama(INTER_NEAREST)), times(8), times(30), times(2.5)}},
        {"panorama_linear_8UC3",
         {{}, BOTH(panorama(INTER_LINEAR)), times(6), times(12), times(2.5)}},
        {"blur_3x3_8UC1", {{}, meanPeers(3, CV_8UC1), times(2), times(15), floors(1.15)}},
        {"blur_3x3_8UC3", {{}, meanPeers(3, CV_8UC3), times(2.7), times(25), times(3)}},
        {"bgr_to_yuv444",
         {{}, BOTH(conversion(COLOR_BGR2YUV)), times(2.7), times(3), floors(1.15)}},
        {"bgr_to_i420",
         {{}, BOTH(conversion(COLOR_BGR2YUV_I420)), floors(1.15), times(3), floors(1.15)}},
        {"encode_i420",
         {{}, BOTH(conversion(COLOR_BGR2YUV_I420)), floors(1.15), times(3), floors(1.15)}},
        {"three_step_8U", {{}, BOTH(threeStep()), times(7), times(80), floors(1.05)}},
        {"envelope_job_32S",
         {{},
          BOTH(envelope(kReferenceStep, true)),
          times(12),
          times(100),
          floors(1.05),
          {15360, 256},
          {15360, 2048}}},
        {"envelope_16S", {{}, BOTH(envelope(8, false))}},
        {"log_compress_32S", {{}, BOTH(compression())}},
    };
    std::vector<Contest> contests;
    for (const Workload& workload : workloads()) {
        const auto found = known.find(workload.name);
        contests.push_back(found != known.end() ? found->second : Contest{});
        contests.back().workload = workload;
    }
    return contests;
}

std::vector<Contest> matrixContests() {
    std::vector<Contest> contests;
    const auto retyped = [&](const std::string& like, const std::string& name, int type,
                             const Peers& peers) {
        for (Workload workload : workloads()) {
            if (workload.name != like) continue;
            workload.name = name;
            workload.inputType = type;
            contests.push_back({workload, peers});
        }
    };
    for (const int channels : {1, 4}) {
        const std::string suffix = format("_8UC%d", channels);
        retyped("panorama_nearest_8UC3", "panorama_nearest" + suffix, CV_8UC(channels),
                BOTH(panorama(INTER_NEAREST)));
        retyped("panorama_linear_8UC3", "panorama_linear" + suffix, CV_8UC(channels),
                BOTH(panorama(INTER_LINEAR)));
    }
    retyped("blur_3x3_8UC1", "blur_3x3_8UC2", CV_8UC2, meanPeers(3, CV_8UC2));
    retyped("blur_3x3_8UC1", "blur_3x3_8UC4", CV_8UC4, meanPeers(3, CV_8UC4));
    retyped("encode_i420", "encode_i420_8UC4", CV_8UC4, cpu_peers::conversion(COLOR_BGRA2YUV_I420));
    retyped("three_step_8U", "three_step_16U", CV_16UC1, BOTH(threeStep()));
    retyped("three_step_8U", "three_step_32F", CV_32FC1, BOTH(threeStep()));
    retyped("envelope_job_32S", "envelope_job_16S", CV_16SC1, BOTH(envelope(kReferenceStep, true)));
    retyped("envelope_16S", "envelope_32S", CV_32SC1, BOTH(envelope(8, false)));
    retyped("log_compress_32S", "log_compress_16S", CV_16SC1, BOTH(compression()));
    return contests;
}

void addPeerCase(const std::string& suite, const Workload& workload, const Peer& peer, Size size,
                 int threads, double budget) {
    addCase(suite, workload, {workload.name, nameOf(peer.mode), peer.name, size, threads, {}},
            budget,
            [=](Bench& bench) { return bench.timePeer(peer.prepare(size), peer.mode, threads); });
}

std::pair<Mat, Mat> panoramaMaps(Size frame) {
    const int radius = frame.height / 2;
    const Point center(frame.width / 2, radius);
    Mat_<float> xs(radius, cvFloor(CV_2PI * radius));
    Mat_<float> ys(xs.size());
    for (int x = 0; x < xs.cols; ++x) {
        const Point2d direction(std::cos(1.0 * x / radius), std::sin(1.0 * x / radius));
        for (int r = 0; r < radius; ++r) {
            xs(radius - 1 - r, x) = static_cast<float>(center.x + r * direction.x);
            ys(radius - 1 - r, x) = static_cast<float>(center.y + r * direction.y);
        }
    }
    return {xs, ys};
}

Mat referenceKernel() {
    std::vector<float> taps(referenceHalfTaps().rbegin(), referenceHalfTaps().rend());
    taps.insert(taps.end(), referenceHalfTaps().begin(), referenceHalfTaps().end());
    return Mat(taps).t() / kReferenceDivisor;
}

}  // namespace cv::pixelops::perf
