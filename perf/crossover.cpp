// Each workload along the ladder of sizes, in every way that it can run.
#include "contests.hpp"

namespace cv::pixelops::perf {

void addCrossoverCases(const Settings& settings) {
    for (const Contest& contest : headlineContests()) {
        for (const Size size : ladderOfSizes()) {
            if (size.width > settings.widest) break;
            for (const auto& [mode, threads] : crossoverModes(size, settings.hasGpu))
                addCase("Crossover", contest.workload, size, mode, threads, settings.budget);
            // Peers are slow, and at 8K they would take most of the time.
            if (!contest.peers.empty() && size.width <= 3840) {
                addPeerCase("Crossover", contest.workload, contest.peers[0], size,
                            getNumberOfCPUs(), settings.budget);
            }
        }
    }
}

}  // namespace cv::pixelops::perf
