#include "runtime/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <opencv2/core/utility.hpp>

#include "runtime/scratch.hpp"
#include "runtime/team.hpp"

namespace cv::pixelops::detail {
namespace {

//! Handing a thread its share costs a microsecond or two.
constexpr double kLeastShareNanoseconds = 3000;
constexpr double kLeastPieceNanoseconds = 8000;
constexpr int kMostPieces = 8;

//! Calls `body` for ranges that cover the work, and returns the number of threads asked.
template <class Body>
int forRows(const Work& work, const Body& body) {
    const int units = ceilDiv(work.rows, work.rowMultiple);
    const double repaid = std::min<double>(work.nanoseconds / kLeastShareNanoseconds, units);
    const int threads = repaid < 2 ? 1 : std::min(allowedThreads(), static_cast<int>(repaid));
    if (threads > 1) {
        const double fitting =
            std::min<double>(work.nanoseconds / kLeastPieceNanoseconds,
                             1.0 * work.rows / std::max(work.leastRows, work.rowMultiple));
        const int pieces = std::clamp(static_cast<int>(fitting) / threads, 1, kMostPieces);
        std::atomic<bool> failed{false};
        std::exception_ptr failure;
        const auto runPiece = [&](int piece) {
            const auto start = [&](int64_t index) {
                const int64_t unit = index * units / (int64_t{threads} * pieces);
                return std::min(static_cast<int>(unit) * work.rowMultiple, work.rows);
            };
            try {
                body(Rows{start(piece), start(piece + 1)});
            } catch (...) {
                if (!failed.exchange(true)) failure = std::current_exception();
            }
        };
        const auto run = [](const void* context, int piece) {
            (*static_cast<decltype(&runPiece)>(context))(piece);
        };
        const bool ran = runOnTeam({run, &runPiece, threads, pieces});
        if (failure) std::rethrow_exception(failure);
        if (ran) return threads;
    }
    body(Rows{0, work.rows});
    return 1;
}

}  // namespace

int allowedThreads() {
    // LLVM's OpenMP runtime aborts if it is called after it has shut down, which it does last.
    static std::atomic<bool> isEnding{std::atexit([] { isEnding = true; }) != 0};
    return isEnding || omp_in_parallel() != 0 ? 1 : std::clamp(getNumThreads(), 1, kMaxThreads);
}

int runOnCpu(const Job& job, Tier tier) {
    const auto runStage = [&](const Stage& stage, const Operands& operands) {
        return forRows(stage.work, [&](Rows rows) { stage.computeOnCpu(operands, tier, rows); });
    };
    if (job.stages.size() == 1) return runStage(job.stages[0], job.operands);
    Operands operands = job.operands;
    const Scratch temporaries(job.temporaryBytes());
    placeTemporaries(operands, temporaries.as<uint8_t>());
    int threads = 1;
    for (const Stage& stage : job.stages) threads = std::max(threads, runStage(stage, operands));
    return threads;
}

void shareRows(const Work& work, const std::function<void(Rows)>& body) {
    forRows(work, body);
}

}  // namespace cv::pixelops::detail
