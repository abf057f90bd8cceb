// Each workload beside its peers and its floor.
#include <gtest/gtest.h>

#include <set>

#include "contests.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::perf {
namespace {

void addRow(const std::string& suite, const Contest& contest, Mode mode, Size size, int threads,
            Target target, double budget) {
    const Workload& workload = contest.workload;
    addCase(suite, workload,
            {workload.name, nameOf(mode), "", size, threads, {}, target.overPeer, target.overFloor},
            budget, [=](Bench& bench) { return bench.time(mode, threads); });
    addCase(suite, workload, size, mode == Mode::Cpu ? Mode::CpuFloor : Mode::KernelFloor, threads,
            budget);
    for (const Peer& peer : contest.peers) {
        if (peer.mode == mode) addPeerCase(suite, workload, peer, size, threads, budget);
    }
}

void addContest(const std::string& suite, const Contest& contest, const Settings& settings) {
    const double budget = 3 * settings.budget;
    const int cores = getNumberOfCPUs();
    addRow(suite, contest, Mode::Cpu, contest.cpuSize, 1, contest.oneThread, budget);
    if (cores > 1) {
        addRow(suite, contest, Mode::Cpu, contest.cpuSize, cores,
               cores == 16 ? contest.sixteenThreads : Target(), budget);
    }
    if (settings.hasGpu)
        addRow(suite, contest, Mode::Kernel, contest.gpuSize, 1, contest.gpu, budget);
}

//! Whether the module and its peers on the CPU all take the size.
bool takes(const Contest& contest, Size size) {
    try {
        Bench bench(contest.workload, size, 0);
        for (const Peer& peer : contest.peers) {
            if (peer.mode == Mode::Cpu) bench.timePeer(peer.prepare(size), peer.mode);
        }
    } catch (const Exception&) {
        return false;
    }
    return true;
}

//! Sizes that no kernel was tuned for, at the thread counts of one core, a laptop and the machine.
void addShapes(const Contest& whole, const Settings& settings) {
    const Size thin = takes(whole, {4097, 3}) ? Size(4097, 3) : Size(4098, 4);
    for (const auto& [contest, size] : {std::pair(whole, Size(32, 32)),
                                        {whole, thin},
                                        {whole, {1366, 768}},
                                        {askew(whole), {1366, 768}},
                                        {whole, {2448, 2048}},
                                        {whole, {7680, 4320}}}) {
        for (const int threads : std::set{1, std::min(2, getNumberOfCPUs()), getNumberOfCPUs()}) {
            addRow("Shapes_" + text(size) + "_" + text(threads), contest, Mode::Cpu, size, threads,
                   {}, settings.budget);
        }
        if (settings.hasGpu)
            addRow("Shapes_" + text(size) + "_gpu", contest, Mode::Kernel, size, 1, {},
                   settings.budget);
    }
}

}  // namespace

void addSpeedCases(const Settings& settings) {
    for (const Contest& contest : headlineContests()) addContest("Speed", contest, settings);
    for (const Contest& contest : loopContests()) addContest("Speed", contest, settings);
    for (const Contest& contest : matrixContests()) addContest("Matrix", contest, settings);
    if (!testing::GTEST_FLAG(filter).contains("Shapes")) return;
    for (const auto& contests : {headlineContests(), loopContests(), matrixContests()}) {
        for (const Contest& contest : contests) {
            if (!contest.workload.isAskew) addShapes(contest, settings);
        }
    }
}

}  // namespace cv::pixelops::perf
