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

    //! A warp covers 8 by 4 pixels at a time, a compact patch of the source at any angle. If
    //! `isFlat`, it covers one line instead.
    static __device__ int own(bool isFlat = false) {
        return isFlat ? threadIdx.x % Width : warpIndex() % (Width / 8) * 8 + laneIndex() % 8;
    }
    static __device__ int first(bool isFlat = false) {
        return isFlat ? threadIdx.x / Width : warpIndex() / (Width / 8) * 4 + laneIndex() / 8;
    }

    //! The padding puts a warp's rows, 4 long ones or 8 short ones, in different banks.
    static __device__ int pitch(bool ownIsRow) {
        return kRowBytes + (ownIsRow ? 16 : 32 - kRowBytes % 64);
    }

    __device__ Result& at(int offset) { return *reinterpret_cast<Result*>(bytes + offset); }

    __device__ void store(const View& dst, int left, int top, int bottom, bool ownIsRow) const {
        constexpr int kPixelBytes = sizeof(Result);
        constexpr int kRowLanes = kThreads / Height;
        __syncthreads();
        const int row = static_cast<int>(threadIdx.x) / kRowLanes;
        if (top + row >= bottom) return;
        uint8_t* const out = dst.row(top + row) + left * kPixelBytes;
        const uint8_t* const from = bytes + row * pitch(ownIsRow);
        if (left < 0 || left + Width > dst.cols || misalignment(out, 16) != 0) {
            const int skipped = v_max(-left, 0) * kPixelBytes;
            return flush<kRowLanes>(out + skipped, from + skipped,
                                    v_min(Width, dst.cols - left) * kPixelBytes - skipped);
        }
#pragma unroll
        for (int base = 0; base < kRowBytes / 16; base += kRowLanes) {
            const int piece = base + laneIndex() % kRowLanes;
            if (piece < kRowBytes / 16)
                reinterpret_cast<uint4*>(out)[piece] = reinterpret_cast<const uint4*>(from)[piece];
        }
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
