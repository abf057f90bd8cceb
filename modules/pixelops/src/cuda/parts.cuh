// Reductions: one large block reads each part of an image's rows.
#pragma once

#include "cuda/words.cuh"

namespace cv::pixelops::detail {

constexpr int kPartThreads = 1024;

//! A block of the most threads has to wait for a multiprocessor of its own.
inline Grid gridForParts(const View& src, int parts, int of) {
    return {static_cast<unsigned>(parts),
            1.0 * src.cols * src.rows / of > 8192 ? kPartThreads : kPartThreads / 4U};
}

//! Calls `use` once for each sample of the rows. A thread has 16 bytes of several rows in flight.
template <class T, class Use>
__device__ __forceinline__ void forSamples(const View& src, Rows rows, const Use& use) {
    constexpr int kTogether = 4;
    constexpr int kSamples = 16 / sizeof(T);
    const int groups = ceilDiv(src.cols, kSamples);
    const int across = v_min<int>(groups, blockDim.x);
    const int down = static_cast<int>(blockDim.x) / across;
    const int thread = static_cast<int>(threadIdx.x);
    if (thread >= across * down) return;
    for (int top = rows.begin + thread / across; top < rows.end; top += kTogether * down) {
        const uint8_t* starts[kTogether];
#pragma unroll
        for (int i = 0; i < kTogether; ++i)
            starts[i] = src.row(v_min(top + i * down, rows.end - 1));
        for (int group = thread % across; group < groups; group += across) {
            Words<4> words[kTogether];
            loadRows(words, starts, 16 * group, src.cols * static_cast<int>(sizeof(T)));
#pragma unroll
            for (int i = 0; i < kTogether * kSamples; ++i) {
                if (top + i / kSamples * down < rows.end &&
                    group * kSamples + i % kSamples < src.cols)
                    use(words[i / kSamples].template element<T>(i % kSamples));
            }
        }
    }
}

}  // namespace cv::pixelops::detail
