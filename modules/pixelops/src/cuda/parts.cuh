// Reductions: one large block reads each part of an image's rows.
#pragma once

#include "cuda/words.cuh"

namespace cv::pixelops::detail {

constexpr int kPartThreads = 1024;

//! Calls `body` with a grid for `parts` of the image's `of`, and with whether they are large. Small
//! parts take a lighter kernel, whose blocks need not wait for a multiprocessor of their own.
template <class Body>
void withPartGrid(const View& src, int parts, int of, const Body& body) {
    withFlag(1.0 * src.cols * src.rows / of > 8192, [&](auto isLarge) {
        body(Grid{static_cast<unsigned>(parts), isLarge ? kPartThreads : kPartThreads / 2U},
             isLarge);
    });
}

//! Calls `use` once for each sample of the rows. In a large part, a thread has 16 bytes of several
//! rows in flight.
template <class T, bool IsLarge, class Use>
__device__ __forceinline__ void forSamples(const View& src, Rows rows, const Use& use) {
    const int thread = static_cast<int>(threadIdx.x);
    if (!IsLarge) {
        for (int x = thread; x < src.cols; x += static_cast<int>(blockDim.x)) {
#pragma unroll 8
            for (int y = rows.begin; y < rows.end; ++y) use(src.row<T>(y)[x]);
        }
        return;
    }
    constexpr int kTogether = 4;
    constexpr int kSamples = 16 / sizeof(T);
    const int groups = ceilDiv(src.cols, kSamples);
    const int across = v_min<int>(groups, blockDim.x);
    const int down = static_cast<int>(blockDim.x) / across;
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
