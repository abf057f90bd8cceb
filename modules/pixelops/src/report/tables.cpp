#include "report/tables.hpp"

#include <algorithm>

#include "report/crossover.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::detail {
namespace {

// Whatever has no target of its own should meet one of these.
constexpr double kRuleOverPeer = 2;
constexpr double kRuleOverFloor = 1.15;

double seconds(const Measurement* measurement) {
    return measurement->timing.median;
}

std::string ratio(const Measurement* over, const Measurement* under) {
    return over != nullptr && under != nullptr ? format("%.2f", seconds(over) / seconds(under))
                                               : "";
}

double overTheRule(const Measurement& own, const Measurement* bestPeer, const Measurement* floor) {
    return seconds(&own) / std::max(bestPeer != nullptr ? seconds(bestPeer) / kRuleOverPeer : 0,
                                    floor != nullptr ? seconds(floor) * kRuleOverFloor : 0);
}

std::string targetText(const Measurement& own, const Measurement* firstPeer,
                       const Measurement* bestPeer, const Measurement* floor) {
    const auto beats = [&](const Measurement* peer, double factor) {
        return peer != nullptr && seconds(peer) >= factor * seconds(&own);
    };
    const auto within = [&](double floors) {
        return floor != nullptr && seconds(&own) <= floors * seconds(floor);
    };
    const auto outcome = [](bool met) { return met ? "met" : "MISSED"; };
    if (own.targetOverFloor > 0) {
        return format("%g floors: %s", own.targetOverFloor, outcome(within(own.targetOverFloor)));
    }
    if (own.targetOverPeer > 0 && firstPeer != nullptr) {
        const Measurement* const peer = own.mode == nameOf(Mode::Cpu) ? firstPeer : bestPeer;
        return format("%gx %s: %s (%.1fx)", own.targetOverPeer, peer->peer.c_str(),
                      outcome(beats(peer, own.targetOverPeer)), seconds(peer) / seconds(&own));
    }
    return format("rule: %s", outcome(overTheRule(own, bestPeer, floor) <= 1));
}

}  // namespace

std::string duration(double seconds) {
    if (seconds >= 0.01) return format("%.1f ms", seconds * 1e3);
    return format(seconds < 100e-6 ? "%.1f us" : "%.0f us", seconds * 1e6);
}

Table speedTable(const Measurements& speed, const std::string& only) {
    Table table{{"workload", "size", "on", "pixelops", "best peer", "its time", "speed-up",
                 "floors", "over the rule", "target"}};
    for (const Measurement& own : speed.all()) {
        const bool onCpu = own.mode == nameOf(Mode::Cpu);
        if (!own.peer.empty() || (!onCpu && own.mode != nameOf(Mode::Kernel))) continue;
        if (!only.empty() && own.workload != only) continue;
        const std::vector<const Measurement*> peers = speed.peersOf(own);
        const auto fastest = std::ranges::min_element(
            peers, [](auto* a, auto* b) { return seconds(a) < seconds(b); });
        const Measurement* const best = peers.empty() ? nullptr : *fastest;
        const Measurement* const floor =
            speed.beside(own, onCpu ? Mode::CpuFloor : Mode::KernelFloor, own.threads);
        table.push_back({own.workload, text(own.size), onCpu ? threadsText(own.threads) : "GPU",
                         duration(seconds(&own)), best != nullptr ? best->peer : "",
                         best != nullptr ? duration(seconds(best)) : "", ratio(best, &own),
                         ratio(&own, floor), format("%.2f", overTheRule(own, best, floor)),
                         targetText(own, peers.empty() ? nullptr : peers[0], best, floor)});
    }
    return table;
}

Table worstTable(const Measurements& speed, int rows) {
    Table table = speedTable(speed);
    const auto excess = [](const auto& row) { return std::stod(row[row.size() - 2]); };
    std::stable_sort(table.begin() + 1, table.end(),
                     [&](const auto& a, const auto& b) { return excess(a) > excess(b); });
    table.resize(std::min<size_t>(table.size(), std::max(rows, 0) + size_t{1}));
    return table;
}

Table crossoverTable(const Measurements& crossover, const std::string& workload) {
    Table table{{workload}};
    for (const int threads : crossover.threadCounts()) table[0].push_back(threadsText(threads));
    for (const GpuRoute& route : kGpuRoutes) {
        auto& row = table.emplace_back(1, route.label);
        for (const int threads : crossover.threadCounts()) {
            const auto found = findCrossover(crossover, workload, route.mode, threads);
            const std::string range = found ? describeUncertainty(*found) : "";
            row.push_back(
                !found ? "" : describe(found->likely) + (range.empty() ? "" : " (" + range + ")"));
        }
    }
    return table;
}

Table linkTable(const Measurements& crossover) {
    int several = 1;
    for (const int threads : crossover.threadCounts()) several = threads <= 8 ? threads : several;
    Table table{{"workload", "size", "link alone", "pinned / link", "stream / link", "by hand",
                 "by hand / Mats, 1 thread", "by hand / Mats, " + threadsText(several)}};
    for (const std::string& workload : crossover.workloads()) {
        for (const Measurement* link : crossover.curve(workload, Mode::Duplex)) {
            const auto other = [&](Mode mode, int threads = 1) {
                return crossover.beside(*link, mode, threads);
            };
            const Measurement* const byHand = other(Mode::ByHand);
            if (byHand == nullptr) continue;
            table.push_back({workload, text(link->size), duration(seconds(link)),
                             ratio(other(Mode::Pinned), link), ratio(other(Mode::Streamed), link),
                             duration(seconds(byHand)), ratio(byHand, other(Mode::Pageable)),
                             ratio(byHand, other(Mode::Pageable, several))});
        }
    }
    return table;
}

std::string asText(const Table& table) {
    if (table.size() < 2) return {};
    std::vector<size_t> widths(table[0].size());
    for (const auto& row : table) {
        for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string lines;
    for (const auto& row : table) {
        for (size_t i = 0; i < row.size(); ++i)
            lines += "| " + row[i] + std::string(widths[i] - row[i].size() + 1, ' ');
        lines += "|\n";
        if (&row != &table.front()) continue;
        for (const size_t width : widths) lines += "| " + std::string(width, '-') + " ";
        lines += "|\n";
    }
    return lines + "\n";
}

std::string textReport(const Results& results) {
    std::string report = results.cpu + "; " + (results.gpu.empty() ? "no GPU" : results.gpu) +
                         "; OpenCV " + results.opencv + "\n\n" + asText(speedTable(results.speed));
    if (results.gpu.empty()) return report + results.withoutGpu + "\n";

    const std::vector<std::string> workloads = results.crossover.workloads();
    if (!workloads.empty())
        report += "The size from which the GPU stays ahead, and the range that noise leaves:\n\n";
    for (const std::string& workload : workloads)
        report += asText(crossoverTable(results.crossover, workload));
    report += asText(linkTable(results.crossover));
    for (const std::string& workload : workloads) {
        report += workload + ": " + verdict(results.crossover, workload, kGpuRoutes[1]) + ".\n";
    }
    if (results.contextSeconds > 0) {
        report += "\nCreating the CUDA context, once in a process, took " +
                  duration(results.contextSeconds) + ".\n";
    }
    return report;
}

}  // namespace cv::pixelops::detail
