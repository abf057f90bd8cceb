// Each workload beside its peers and its floor.
#include "contests.hpp"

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

}  // namespace

void addSpeedCases(const Settings& settings) {
    for (const Contest& contest : headlineContests()) addContest("Speed", contest, settings);
    for (const Contest& contest : loopContests()) addContest("Speed", contest, settings);
    for (const Contest& contest : matrixContests()) addContest("Matrix", contest, settings);
}

}  // namespace cv::pixelops::perf
