// Polar warps. A block makes a square tile, which it collects in shared memory and stores in whole
// rows. A warp covers 8 by 4 pixels at a time, a compact patch of the source at any angle, so that
// its loads share cache lines. Every pixel is first sampled as if it were interior, which keeps
// many loads in flight; the few that are not are then done again.
#include "cuda/sampler.cuh"
#include "math/warp.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kThreads = 256;

//! A thread's pixels are one line of a tile, `own`, and along it every kStride-th from `first`.
template <class Result, int Side>
struct Tile {
    static constexpr int kStride = kThreads / Side;
    static constexpr int kSteps = Side / kStride;
    //! The padding puts a warp's rows in different banks.
    static constexpr int kPitch = Side * sizeof(Result) + 16;

    static __device__ int own() { return warpIndex() % (Side / 8) * 8 + laneIndex() % 8; }
    static __device__ int first() { return warpIndex() / (Side / 8) * 4 + laneIndex() / 8; }

    __device__ Result& at(int x, int y) { return reinterpret_cast<Result*>(bytes[y])[x]; }

    __device__ void store(const View& dst, int left, int top, int bottom) const {
        __syncthreads();
        const int row = static_cast<int>(threadIdx.x) / kStride;
        if (top + row >= bottom) return;
        flush<kStride>(dst.row(top + row) + left * sizeof(Result), bytes[row],
                       v_min(Side, dst.cols - left) * sizeof(Result));
    }

    alignas(16) uint8_t bytes[Side][kPitch];
};

struct Target {
    View dst;
    View kept;

    //! Clamped, since a tile may reach past the rows that are in memory.
    template <class T, int Channels>
    __device__ const T* keptAt(int x, int y, const Tiles& tiles) const {
        return kept.row<T>(v_min(y, tiles.rows.end - 1)) + v_min(x, dst.cols - 1) * Channels;
    }
};

//! A thread keeps one direction and walks outwards along it.
template <class T, int Channels, int Taps, int Side>
__global__ void __launch_bounds__(kThreads)
    unroll(Tiles tiles, Unrolling map, Sampler<T, Channels, Taps> sampler, Target target) {
    using Result = Pixel<T, Channels>;
    using Square = Tile<Result, Side>;
    __shared__ Square tile;
    __shared__ Direction directions[Side];
    __shared__ __align__(16) int radii[Square::kStride][Square::kSteps];

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * Side;
    if (const int i = static_cast<int>(threadIdx.x); i < 2 * Side) {
        const bool isRow = (i < Side) == map.anglesDown;
        const int along = i % Side;
        const Direction factor = map.factor(isRow ? v_min(top + along, tiles.rows.end - 1)
                                                  : v_min(left + along, target.dst.cols - 1),
                                            isRow);
        if (i < Side) {
            directions[along] = factor;
        } else {
            radii[along % Square::kStride][along / Square::kStride] = factor.x;
        }
    }
    __syncthreads();
    const Direction direction = directions[Square::own()];
    const auto positionAt = [&](int step) {
        const int radius = radii[Square::first()][step];
        return Position{
            map.coordinate(__mulhi(radius, direction.x), map.center.x, map.centerFraction.x),
            map.coordinate(__mulhi(radius, direction.y), map.center.y, map.centerFraction.y)};
    };
    const Position start = map.anglesDown ? Position{Square::first(), Square::own()}
                                          : Position{Square::own(), Square::first()};
    const Position stride =
        map.anglesDown ? Position{Square::kStride, 0} : Position{0, Square::kStride};
    auto* const firstResult = reinterpret_cast<uint8_t*>(&tile.at(start.x, start.y));
    const int resultStride = stride.x * sizeof(Result) + stride.y * Square::kPitch;
    const auto resultAt = [&](int step) -> Result& {
        return *reinterpret_cast<Result*>(firstResult + step * resultStride);
    };
    awaitEarlierKernels();

    if (sampler.hasInterior()) {
        constexpr int kTogether = Taps > 2 ? 1 : Square::kSteps;
#pragma unroll 1
        for (int step = 0; step < Square::kSteps; step += kTogether) {
            Result results[kTogether];
#pragma unroll
            for (int i = 0; i < kTogether; ++i) results[i] = sampler.interior(positionAt(step + i));
#pragma unroll
            for (int i = 0; i < kTogether; ++i) resultAt(step + i) = results[i];
        }
    }
    // The interior is convex, so a ray whose ends are inside stays inside.
    if (!sampler.isInterior(positionAt(0)) || !sampler.isInterior(positionAt(Square::kSteps - 1))) {
#pragma unroll 1
        for (int step = 0; step < Square::kSteps; ++step) {
            if (sampler.isInterior(positionAt(step))) continue;
            resultAt(step) = sampler.anywhere(
                positionAt(step),
                target.keptAt<T, Channels>(left + start.x + step * stride.x,
                                           top + start.y + step * stride.y, tiles));
        }
    }
    tile.store(target.dst, left, top, tiles.rows.end);
}

template <class Number>
__device__ __forceinline__ Position rolled(const Rolling<Number>& map, int column, int row) {
    Number x = 0;
    Number y = 0;
    map.place(static_cast<Number>(column - map.origin.x), static_cast<Number>(row - map.origin.y),
              x, y);
    return {v_round(x), v_round(y)};
}

constexpr int kRollSide = 32;

struct Rollings {
    Rolling<float> inFloats;
    Rolling<double> inDoubles;
    bool needsDoubles;
};

template <class T, int Channels, int Taps>
__global__ void __launch_bounds__(kThreads)
    roll(Tiles tiles, Rollings maps, Sampler<T, Channels, Taps> sampler, Target target) {
    using Square = Tile<Pixel<T, Channels>, kRollSide>;
    __shared__ Square tile;
    __shared__ Position positions[Square::kSteps][kThreads];

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * kRollSide;
    const int x = Square::own();
    const auto rowAt = [](int step) { return Square::first() + step * Square::kStride; };
    bool anyInterior = false;
#pragma unroll 1
    for (int step = 0; step < Square::kSteps; ++step) {
        const int y = top + rowAt(step);
        const Position position = maps.needsDoubles ? rolled(maps.inDoubles, left + x, y)
                                                    : rolled(maps.inFloats, left + x, y);
        positions[step][threadIdx.x] = position;
        anyInterior = anyInterior || sampler.isInterior(position);
    }
    awaitEarlierKernels();

    if (anyInterior) {
#pragma unroll(Taps > 2 ? 1 : Square::kSteps)
        for (int step = 0; step < Square::kSteps; ++step)
            tile.at(x, rowAt(step)) = sampler.interior(positions[step][threadIdx.x]);
    }
#pragma unroll 1
    for (int step = 0; step < Square::kSteps; ++step) {
        const Position position = positions[step][threadIdx.x];
        if (sampler.isInterior(position)) continue;
        tile.at(x, rowAt(step)) = sampler.anywhere(
            position, target.keptAt<T, Channels>(left + x, top + rowAt(step), tiles));
    }
    tile.store(target.dst, left, top, tiles.rows.end);
}

template <class T, int Channels, int Taps>
void launchWarp(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const Sampler<T, Channels, Taps> sampler(plan.sampling, views[WarpPlan::kSrc]);
    const Target target{views[WarpPlan::kDst],
                        views[plan.sampling.keepsOutliers ? WarpPlan::kKept : WarpPlan::kDst]};
    if (plan.map == WarpPlan::Unroll) {
        constexpr int kSide = Taps <= 2 && sizeof(T) * Channels <= 4 ? 64 : 32;
        const Tiles tiles(rows, kSide, target.dst.cols, kSide);
        launchBlocks<unroll<T, Channels, Taps, kSide>>({tiles.count(), kThreads}, stream, tiles,
                                                       plan.unrolling, sampler, target);
    } else {
        const Tiles tiles(rows, kRollSide, target.dst.cols, kRollSide);
        const Rollings maps{plan.inFloats, plan.inDoubles, plan.map == WarpPlan::RollInDoubles};
        launchBlocks<roll<T, Channels, Taps>>({tiles.count(), kThreads}, stream, tiles, maps,
                                              sampler, target);
    }
}

}  // namespace

template <>
void cudaKernel(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withSampling(plan.sampling, [&](auto sample, auto channels, auto taps) {
        launchWarp<decltype(sample), channels, taps>(plan, views, rows, stream);
    });
}

}  // namespace cv::pixelops::detail
