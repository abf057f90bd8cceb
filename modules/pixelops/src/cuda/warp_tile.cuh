// What the warp kernels share. A block makes a tile, which it collects in shared memory and stores
// in whole rows. Every pixel is first sampled as if it were interior, which keeps many loads in
// flight; the few that are not are then done again.
#pragma once

#include "cuda/sampler.cuh"
#include "math/warp.hpp"

namespace cv::pixelops::detail {

constexpr int kThreads = 256;

//! A thread's pixels are one line of a tile, `own`, and along it every kStride-th from `first`.
template <class Result, int Width, int Height>
struct Tile {
    static constexpr int kStride = kThreads / Width;

    static constexpr int kRowBytes = Width * sizeof(Result);

    //! A warp covers 8 by 4 pixels at a time, a compact patch of the source at any angle.
    static __device__ int own() { return warpIndex() % (Width / 8) * 8 + laneIndex() % 8; }
    static __device__ int first() { return warpIndex() / (Width / 8) * 4 + laneIndex() / 8; }

    //! The padding puts a warp's rows, 4 long ones or 8 short ones, in different banks.
    static __device__ int pitch(bool ownIsRow) {
        return kRowBytes + (ownIsRow ? 16 : 32 - kRowBytes % 64);
    }

    __device__ Result& at(int offset) { return *reinterpret_cast<Result*>(bytes + offset); }

    __device__ void store(const View& dst, int left, int top, int bottom, bool ownIsRow) const {
        constexpr int kPixelBytes = sizeof(Result);
        const int thread = static_cast<int>(threadIdx.x);
        uint8_t* const corner = dst.row(top) + ptrdiff_t{left} * kPixelBytes;
        __syncthreads();
        if (left >= 0 && left + Width <= dst.cols &&
            (misalignment(corner, 16) | dst.step % 16) == 0) {
            constexpr int kPieces = kRowBytes / 16;
#pragma unroll
            for (int base = 0; base < Height * kPieces; base += kThreads) {
                const int row = (base + threadIdx.x) / kPieces;
                const int piece = (base + threadIdx.x) % kPieces;
                if (top + row >= bottom) return;
                reinterpret_cast<uint4*>(corner + row * dst.step)[piece] =
                    reinterpret_cast<const uint4*>(bytes + row * pitch(ownIsRow))[piece];
            }
            return;
        }
        constexpr int kRowLanes = kThreads / Height;
        const int row = thread / kRowLanes;
        const int skipped = v_max(-left, 0) * kPixelBytes;
        if (top + row >= bottom) return;
        flush<kRowLanes>(corner + row * dst.step + skipped, bytes + row * pitch(ownIsRow) + skipped,
                         v_min(Width, dst.cols - left) * kPixelBytes - skipped);
    }

    alignas(16) uint8_t bytes[Height * (kRowBytes + 32)];
};

struct Target {
    View dst;
    View kept;
    int lead = 0;  //!< Tiles start this far before the row, so that they store whole sectors.

    Target(const WarpPlan& plan, const View* views)
        : dst(views[WarpPlan::kDst]),
          kept(views[plan.sampling.keepsOutliers ? WarpPlan::kKept : WarpPlan::kDst]) {
        constexpr int kSector = 32;
        const auto excess = static_cast<int>(reinterpret_cast<uintptr_t>(dst.data) % kSector);
        for (int pixels = 0; pixels < kSector && dst.step % kSector == 0; ++pixels) {
            if (pixels * plan.sampling.pixelBytes() % kSector != excess) continue;
            lead = pixels;
            break;
        }
    }
};

//! For a plan whose map is Unroll.
void launchUnroll(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream);

}  // namespace cv::pixelops::detail
