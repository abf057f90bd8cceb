// Runs vector code along rows of any length, so that kernels have no scalar tails.
#pragma once

#include <cstring>
#include <utility>

#include "cpu/simd.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kCacheLine = 64;
constexpr int kPrefetchBytes = 4096;

template <int Bytes>
PIXELOPS_INLINE void prefetch(const void* block, ptrdiff_t ahead) {
    PIXELOPS_UNROLL
    for (int line = 0; line < Bytes; line += kCacheLine) {
        __builtin_prefetch(static_cast<const uint8_t*>(block) + ahead + line);
    }
}

//! A row of items of `Bytes` bytes each. A block may read `Reach` bytes beyond its own items. With
//! 0 bytes, this stands for an output that is not wanted.
template <int Bytes, bool IsOutput, int Reach = 0>
struct Cursor {
    uint8_t* data;
    //! How far on the memory lies that is fetched ahead of need, or 0. One core's own prefetcher
    //! does not keep enough lines in flight to use the bandwidth that it could have.
    ptrdiff_t ahead = kPrefetchBytes;

    template <int Block>
    PIXELOPS_INLINE uint8_t* at(int item) const {
        uint8_t* const block = data + ptrdiff_t{item} * Bytes;
        if (ahead != 0) prefetch<Block * Bytes>(block, ahead);
        return block;
    }

    //! Moves a short row to `buffer`, which holds a whole block.
    template <int Block>
    PIXELOPS_INLINE void stage(uint8_t* buffer, int items) const {
        static_assert(Block * Bytes + Reach <= kStageBytes);
        if constexpr (!IsOutput) {
            std::memset(buffer, 0, Block * Bytes + Reach);
            std::memcpy(buffer, data, items * Bytes + Reach);
        }
    }

    PIXELOPS_INLINE void unstage(const uint8_t* buffer, size_t items) const {
        if constexpr (IsOutput && Bytes > 0) std::memcpy(data, buffer, items * Bytes);
    }

    static constexpr int kStageBytes = 1024;
};

template <int Bytes, int Reach = 0>
using In = Cursor<Bytes, false, Reach>;

template <int Bytes>
using Out = Cursor<Bytes, true>;

template <int Block, size_t... Index, class Body, class... Cursors>
__attribute__((noinline)) void forShortRow(std::index_sequence<Index...> /*indices*/, int items,
                                           Body body, Cursors... cursors) {
    alignas(64) uint8_t buffers[sizeof...(Cursors)][In<1>::kStageBytes];
    (cursors.template stage<Block>(buffers[Index], items), ...);
    body(buffers[Index]...);
    (cursors.unstage(buffers[Index], items), ...);
}

//! Calls `body` with a pointer for each cursor, for blocks of `Block` items that cover the row. The
//! second block starts at `secondStart`, so that a kernel can align the rest. Blocks may overlap,
//! which is harmless since no output aliases an input.
template <int Block, class Body, class... Cursors>
PIXELOPS_INLINE void forBlocksFrom(int secondStart, int items, const Body& body,
                                   Cursors... cursors) {
    if (items < Block) {
        if (items > 0)
            forShortRow<Block>(std::index_sequence_for<Cursors...>(), items, body, cursors...);
        return;
    }
    const int last = items - Block;
    for (int item = 0, next = secondStart;; item = v_min(next, last), next += Block) {
        body(cursors.template at<Block>(item)...);
        if (item == last) break;
    }
}

template <int Block, class Body, class... Cursors>
PIXELOPS_INLINE void forBlocks(int items, const Body& body, Cursors... cursors) {
    forBlocksFrom<Block>(Block, items, body, cursors...);
}

//! Rows that would not fill an AVX-512 register of bytes go to the AVX2 kernel, which stages less.
template <class Plan>
PIXELOPS_INLINE bool ranInNarrowerRegisters(const Plan& plan, const View* views, Rows rows,
                                            int cols) {
    if constexpr (kTier == Tier::Avx512) {
        if (cols >= kLanes<uint8_t>) return false;
        cpuKernel<Tier::Avx2>(plan, views, rows);
    }
    return kTier == Tier::Avx512;
}

//! How many bytes, from 1 to a register's, it is from `pointer` to an aligned register.
PIXELOPS_INLINE int bytesToAlignment(const void* pointer) {
    return CV_SIMD_WIDTH - static_cast<int>(reinterpret_cast<uintptr_t>(pointer) % CV_SIMD_WIDTH);
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
