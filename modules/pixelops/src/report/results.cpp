#include "report/results.hpp"

#include <algorithm>
#include <set>

namespace cv::pixelops::detail {

std::vector<std::string> Measurements::workloads() const {
    std::vector<std::string> names;
    for (const Measurement& m : all_) {
        if (std::ranges::find(names, m.workload) == names.end()) names.push_back(m.workload);
    }
    return names;
}

std::vector<int> Measurements::threadCounts() const {
    std::set<int> counts;
    for (const Measurement& m : all_) {
        if (m.mode == nameOf(Mode::Cpu)) counts.insert(m.threads);
    }
    return {counts.begin(), counts.end()};
}

std::vector<const Measurement*> Measurements::curve(const std::string& workload, Mode mode,
                                                    int threads) const {
    std::vector<const Measurement*> points;
    for (const Measurement& m : all_) {
        if (m.threads == threads && m.peer.empty() && m.mode == nameOf(mode) &&
            m.workload == workload) {
            points.push_back(&m);
        }
    }
    std::ranges::stable_sort(points, [](const Measurement* a, const Measurement* b) {
        return a->size.area() < b->size.area();
    });
    return points;
}

const Measurement* Measurements::beside(const Measurement& like, Mode mode, int threads) const {
    for (const Measurement* m : curve(like.workload, mode, threads)) {
        if (m->size == like.size) return m;
    }
    return nullptr;
}

std::vector<const Measurement*> Measurements::peersOf(const Measurement& like) const {
    std::vector<const Measurement*> peers;
    for (const Measurement& m : all_) {
        if (!m.peer.empty() && m.size == like.size && m.threads == like.threads &&
            m.mode == like.mode && m.workload == like.workload) {
            peers.push_back(&m);
        }
    }
    return peers;
}

}  // namespace cv::pixelops::detail
