#include "runtime/copy.hpp"

#include <algorithm>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "runtime/threads.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr size_t kLeastStreamedBytes = 16 << 10;
constexpr double kCopyNanosecondsPerByte = 0.05;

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
    shareRows(work, [&](Rows part) {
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
