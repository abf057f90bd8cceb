// Each workload along the ladder of sizes, in every way that it can run.
#include "contests.hpp"

namespace cv::pixelops::perf {

void addCrossoverCases(const Settings& settings) {
    for (const Contest& contest : headlineContests()) {
        for (const Size size : ladderOfSizes()) {
            if (size.width > settings.widest) break;
            const auto add = [&](Mode mode, int threads) {
                addCase("Crossover", contest.workload, size, mode, threads, settings.budget);
            };
            for (const int threads : ladderOfThreads()) {
                add(Mode::Cpu, threads);
                if (settings.hasGpu) add(Mode::Pageable, threads);
            }
            // Peers are slow, and at 8K they would take most of the time.
            if (!contest.peers.empty() && size.width <= 3840) {
                addPeerCase("Crossover", contest.workload, contest.peers[0], size,
                            getNumberOfCPUs(), settings.budget);
            }
            if (!settings.hasGpu) continue;
            for (const Mode mode : {Mode::Resident, Mode::Pinned, Mode::Streamed, Mode::Chained})
                add(mode, 1);
            if (size.height % 1080 != 0) continue;
            for (const Mode mode : {Mode::ByHand, Mode::Upload, Mode::Download, Mode::Duplex})
                add(mode, 1);
        }
    }
}

}  // namespace cv::pixelops::perf
