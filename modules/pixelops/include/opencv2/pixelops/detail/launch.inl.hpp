// Launching kernels whose unit of work is a warp or a block.
#pragma once

#include <algorithm>
#include <atomic>
#include <opencv2/cudev/common.hpp>

#include "opencv2/pixelops/detail/view.inl.hpp"

namespace cv::pixelops::detail {

constexpr int kWarp = 32;
constexpr int kBlockWarps = 4;
constexpr int kBlockThreads = kBlockWarps * kWarp;

__device__ __forceinline__ int laneIndex() {
    return static_cast<int>(threadIdx.x) % kWarp;
}
__device__ __forceinline__ int warpIndex() {
    return static_cast<int>(threadIdx.x) / kWarp;
}

//! Rows cut into bands, and bands into spans. Tiles are numbered in one dimension, where a grid
//! has room for any image, and where a short span wastes no whole block.
struct Tiles {
    Rows rows;
    int bandRows;
    unsigned spans;

    struct Place {
        int y;
        int span;
    };

    Tiles(Rows rows, int bandRows, int items, int spanItems)
        : rows(rows), bandRows(bandRows), spans(ceilDiv(items, spanItems)) {}

    unsigned count() const { return spans * ceilDiv(rows.count(), bandRows); }

    __device__ Place at(unsigned index) const {
        return {rows.begin + static_cast<int>(index / spans) * bandRows,
                static_cast<int>(index % spans)};
    }

    //! The calling warp's tile. Past the last one, `y` is not less than rows.end.
    __device__ Place ofWarp() const { return at(blockIdx.x * kBlockWarps + warpIndex()); }
};

//! Every kernel calls this before it touches an image. From Hopper on, a kernel may be started
//! while the one before it is draining; here it waits for that one's results.
__device__ __forceinline__ void awaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

//! Whether the code that this device runs for `Kernel` was compiled with that wait.
template <auto Kernel>
bool canStartEarly() {
    static std::atomic<uint64_t> asked{0};
    static std::atomic<uint64_t> able{0};
    int device = 0;
    CV_CUDEV_SAFE_CALL(cudaGetDevice(&device));
    if (device >= 64) return false;
    const uint64_t bit = uint64_t{1} << device;
    if ((asked & bit) == 0) {
        cudaFuncAttributes attributes{};
        CV_CUDEV_SAFE_CALL(cudaFuncGetAttributes(&attributes, Kernel));
        if (attributes.ptxVersion >= 90) able |= bit;
        asked |= bit;
    }
    return (able & bit) != 0;
}

struct Grid {
    unsigned blocks;
    unsigned threads;
    size_t sharedBytes = 0;
};

template <auto Kernel, class... Arguments>
void launchBlocks(const Grid& grid, CudaStream stream, const Arguments&... arguments) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const bool startEarly = CUDART_VERSION >= 12030 && canStartEarly<Kernel>();
    const cudaLaunchConfig_t config{grid.blocks, grid.threads, grid.sharedBytes,
                                    stream,      &early,       startEarly ? 1U : 0U};
    CV_CUDEV_SAFE_CALL(cudaLaunchKernelEx(&config, Kernel, arguments...));
}

//! One warp for each tile. The kernel's first parameter is the tiles.
template <auto Kernel, class... Arguments>
void launchWarps(const Tiles& tiles, CudaStream stream, const Arguments&... arguments) {
    launchBlocks<Kernel>({ceilDiv<unsigned>(tiles.count(), kBlockWarps), kBlockThreads}, stream,
                         tiles, arguments...);
}

template <int Count>
struct Views {
    View at[Count];

    Views(const View* views, int count = Count) : at{} { std::copy_n(views, count, at); }
    __device__ const View& operator[](int index) const { return at[index]; }
};

}  // namespace cv::pixelops::detail
