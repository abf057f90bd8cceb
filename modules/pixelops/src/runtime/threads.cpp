#include "runtime/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <opencv2/core/utility.hpp>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "runtime/scratch.hpp"
#include "runtime/team.hpp"

namespace cv::pixelops::detail {
namespace {

//! Handing a thread its share costs a microsecond or two.
constexpr double kLeastShareNanoseconds = 3000;
constexpr double kLeastPieceNanoseconds = 8000;
constexpr int kMostPieces = 8;
constexpr size_t kLeastStreamedBytes = 16 << 10;
constexpr double kCopyNanosecondsPerByte = 0.05;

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

//! A store that bypasses the cache need not first read the line that it replaces.
void streamBytes(uint8_t* to, const uint8_t* from, size_t bytes) {
    size_t at = 0;
#ifdef __SSE2__
    constexpr size_t kLine = 64;
    at = std::min(-reinterpret_cast<uintptr_t>(to) % kLine, bytes);
    std::memcpy(to, from, at);
    for (; at + kLine <= bytes; at += kLine) {
        __builtin_prefetch(from + at + 4096);
        for (int i = 0; i < 4; ++i) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + at) + i,
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at) + i));
        }
    }
    _mm_sfence();
#endif
    std::memcpy(to + at, from + at, bytes - at);
}

void copyPart(const RowCopy& copy, Rows rows, bool streams) {
    const bool isPacked =
        copy.from.step == copy.to.step && static_cast<size_t>(copy.to.step) == copy.rowBytes;
    const size_t bytes = isPacked ? copy.rowBytes * rows.count() : copy.rowBytes;
    for (int y = rows.begin; y < rows.end; y += isPacked ? rows.count() : 1) {
        if (streams && bytes >= kLeastStreamedBytes) {
            streamBytes(copy.to.row(y), copy.from.row(y), bytes);
        } else {
            std::memcpy(copy.to.row(y), copy.from.row(y), bytes);
        }
    }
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

void copyRows(const RowCopy* copies, int count, bool isStaging) {
    // Several cores keep the staged bytes in their caches; one core is better off without.
    const bool streams = isStaging && allowedThreads() <= 2;
    Work work;
    for (int i = 0; i < count; ++i) {
        work.rows = std::max(work.rows, copies[i].rows.count());
        work.nanoseconds += kCopyNanosecondsPerByte * static_cast<double>(copies[i].rowBytes) *
                            copies[i].rows.count();
    }
    if (work.rows == 0) return;
    // Each thread takes the same fraction of every copy.
    forRows(work, [&](Rows part) {
        for (int i = 0; i < count; ++i) {
            const Rows all = copies[i].rows;
            const auto scaled = [&](int64_t row) {
                return all.begin + static_cast<int>(row * all.count() / work.rows);
            };
            copyPart(copies[i], {scaled(part.begin), scaled(part.end)}, streams);
        }
    });
}

}  // namespace cv::pixelops::detail
