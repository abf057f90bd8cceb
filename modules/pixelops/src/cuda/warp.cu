// Warps. A block makes a tile, which it collects in shared memory and stores in whole rows. A
// warp covers 8 by 4 pixels at a time, a compact patch of the source at any angle. Every pixel is
// first sampled as if it were interior, which keeps many loads in flight; the few that are not are
// then done again.
#include "cuda/sampler.cuh"
#include "math/pack.hpp"
#include "math/warp.hpp"
#include "runtime/gpu/resources.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kThreads = 256;

//! A thread's pixels are one line of a tile, `own`, and along it every kStride-th from `first`.
template <class Result, int Width, int Height>
struct Tile {
    static constexpr int kStride = kThreads / Width;

    static constexpr int kRowBytes = Width * sizeof(Result);

    static __device__ int own() { return warpIndex() % (Width / 8) * 8 + laneIndex() % 8; }
    static __device__ int first() { return warpIndex() / (Width / 8) * 4 + laneIndex() / 8; }

    //! The padding puts a warp's rows, 4 long ones or 8 short ones, in different banks.
    static __device__ int pitch(bool ownIsRow) { return kRowBytes + (ownIsRow ? 16 : 32); }

    __device__ Result& at(int offset) { return *reinterpret_cast<Result*>(bytes + offset); }

    __device__ void store(const View& dst, int left, int top, int bottom, bool ownIsRow) const {
        constexpr int kRowLanes = kThreads / Height;
        __syncthreads();
        const int row = static_cast<int>(threadIdx.x) / kRowLanes;
        if (top + row >= bottom) return;
        uint8_t* const out = dst.row(top + row) + left * sizeof(Result);
        const uint8_t* const from = bytes + row * pitch(ownIsRow);
        if (left + Width > dst.cols || misalignment(out, 16) != 0)
            return flush<kRowLanes>(out, from, v_min(Width, dst.cols - left) * sizeof(Result));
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
};

//! A warp's loads from the source fall on about six cache lines, which the cache looks up one at a
//! time. So a tile whose pixels take several loads each first copies its part of the source.
template <class T, int Channels, int Taps>
struct UnrollShape {
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr int kSide = Taps <= 2 && kPixelBytes <= 4 ? 64 : 32;
    static constexpr bool kStages = Taps > 1;
    using Square = Tile<Pixel<T, Channels>, kSide, kSide>;

    //! Enough for a tile that lies diagonally, at a pixel a step.
    static constexpr int kDiagonal = kSide * 10 / 7 + Taps;
    static constexpr int kPatchBytes =
        kStages
            ? std::min<int>(kDiagonal * (kDiagonal * kPixelBytes + 32), (46 << 10) - sizeof(Square))
            : 0;
};

//! The bounds of two positions of each of the block's threads.
__device__ __forceinline__ Bounds boundsOfBlock(Position a, Position b) {
    __shared__ int4 ofWarps[kThreads / kWarp];
    const auto least = [](int value) {
#if __CUDA_ARCH__ >= 800
        return __reduce_min_sync(~0U, value);
#else
        for (int half = kWarp / 2; half > 0; half /= 2)
            value = v_min(value, __shfl_xor_sync(~0U, value, half));
        return value;
#endif
    };
    ofWarps[warpIndex()] = {least(v_min(a.x, b.x)), least(v_min(a.y, b.y)), least(-v_max(a.x, b.x)),
                            least(-v_max(a.y, b.y))};
    __syncthreads();
    const int4 other = ofWarps[laneIndex() % (kThreads / kWarp)];
    return {{least(other.x), least(other.y)}, {-least(other.z), -least(other.w)}};
}

//! A thread keeps one direction and walks outwards along it.
template <class T, int Channels, int Taps>
__global__ void __launch_bounds__(kThreads)
    unroll(Tiles tiles, Unrolling map, Sampler<T, Channels, Taps> sampler, Target target) {
    using Result = Pixel<T, Channels>;
    using Shape = UnrollShape<T, Channels, Taps>;
    using Square = typename Shape::Square;
    constexpr int kSide = Shape::kSide;
    constexpr int kSteps = kSide / Square::kStride;
    extern __shared__ __align__(16) uint8_t patchMemory[];
    __shared__ Square tile;
    __shared__ Direction directions[kSide];
    __shared__ __align__(16) int radii[Square::kStride][kSteps];

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * kSide;
    if (const int i = static_cast<int>(threadIdx.x); i < 2 * kSide) {
        const int along = i % kSide;
        const int index = (i < kSide) == map.anglesDown ? v_min(top + along, tiles.rows.end - 1)
                                                        : v_min(left + along, target.dst.cols - 1);
        if (i < kSide) {
            directions[along] = map.directionOf(index);
        } else {
            radii[along % Square::kStride][along / Square::kStride] = map.radiusAt(index);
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
    const Position ends[] = {positionAt(0), positionAt(kSteps - 1)};
    const Position start = map.anglesDown ? Position{Square::first(), Square::own()}
                                          : Position{Square::own(), Square::first()};
    const Position stride =
        map.anglesDown ? Position{Square::kStride, 0} : Position{0, Square::kStride};
    const auto offsetOf = [&](Position pixel) {
        return pixel.x * static_cast<int>(sizeof(Result)) + pixel.y * Square::pitch(map.anglesDown);
    };
    const auto resultAt = [&](int step) -> Result& {
        return tile.at(offsetOf(start) + step * offsetOf(stride));
    };
    const auto sampleAll = [&](auto together, const auto& sample) {
#pragma unroll 1
        for (int step = 0; step < kSteps; step += decltype(together)::value) {
            Result results[decltype(together)::value];
#pragma unroll
            for (int i = 0; i < decltype(together)::value; ++i)
                results[i] = sample(positionAt(step + i));
#pragma unroll
            for (int i = 0; i < decltype(together)::value; ++i) resultAt(step + i) = results[i];
        }
    };
    const bool stages = Shape::kStages && sampler.hasInterior();
    const Bounds bounds =
        stages ? boundsOfBlock(sampler.inward(ends[0]), sampler.inward(ends[1])) : Bounds{};
    awaitEarlierKernels();

    const auto patch =
        stages ? sampler.template stage<kThreads>(bounds, patchMemory, Shape::kPatchBytes)
               : typename Sampler<T, Channels, Taps>::Patch{};
    if (patch.pitch != 0) {
        sampleAll(std::integral_constant<int, (Taps > 2 ? 1 : 4)>(), [&](Position position) {
            return sampler.interior(position, patchMemory, patch);
        });
    } else if (sampler.hasInterior()) {
        sampleAll(std::integral_constant<int, (Taps > 2   ? 1
                                               : Taps > 1 ? 2
                                                          : kSteps)>(),
                  [&](Position position) { return sampler.interior(position); });
    }
    // The interior is convex, so a ray whose ends are inside stays inside.
    if (!sampler.isInterior(ends[0]) || !sampler.isInterior(ends[1])) {
#pragma unroll 1
        for (int step = 0; step < kSteps; ++step) {
            const int x = left + start.x + step * stride.x;
            const int y = top + start.y + step * stride.y;
            if (x >= target.dst.cols || y >= tiles.rows.end) break;
            if (sampler.isInterior(positionAt(step))) continue;
            resultAt(step) =
                sampler.anywhere(positionAt(step), target.kept.row<T>(y) + x * Channels);
        }
    }
    tile.store(target.dst, left, top, tiles.rows.end, map.anglesDown);
}

constexpr int kRolledTogether = 4;
using Positions = Pack<Position, kRolledTogether>;

template <class Number>
__device__ __forceinline__ Positions rolled(const Rolling<Number>& map, int column, int firstRow,
                                            int rowStride) {
    using Real = Pack<Number, kRolledTogether>;
    Real x;
    Real y;
    map.place(splat<Real>(column - map.origin.x), Real::of([&](int i) {
                  return static_cast<Number>(firstRow + i * rowStride - map.origin.y);
              }),
              x, y);
    return Positions::of([&](int i) { return Position{v_round(x.at[i]), v_round(y.at[i])}; });
}

struct Rollings {
    Rolling<float> inFloats;
    Rolling<double> inDoubles;
    Silhouette silhouette;
    Mapping mapping;
    View coordinates;  //!< What the mapping's kernel wrote.
    WarpPlan::Map chosen;
};

__device__ __forceinline__ Positions mapped(const Rollings& maps, int column, int firstRow,
                                            int rowStride, int lastRow) {
    awaitEarlierKernels();
    return Positions::of([&](int i) {
        const float2 at = maps.coordinates.row<float2>(
            v_min(firstRow + i * rowStride, lastRow))[v_min(column, maps.coordinates.cols - 1)];
        return Position{maps.mapping.position(at.x), maps.mapping.position(at.y)};
    });
}

//! One copy serves every kernel.
__device__ __noinline__ Positions rolledInDoubles(const Rolling<double> map, int column,
                                                  int firstRow, int rowStride) {
    return rolled(map, column, firstRow, rowStride);
}

constexpr int kRollHeight = 32;
constexpr double kFewRolledPixels = 1.2e6;

template <class Result>
constexpr int kRollWidth = sizeof(Result) <= 8 ? 64 : 32;

template <class T, int Channels, int Taps>
__global__ void __launch_bounds__(kThreads)
    roll(Tiles tiles, Rollings maps, Sampler<T, Channels, Taps> sampler, Target target) {
    using Result = Pixel<T, Channels>;
    using Oblong = Tile<Result, kRollWidth<Result>, kRollHeight>;
    __shared__ Oblong tile;

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * kRollWidth<Result>;
    const int x = left + Oblong::own();
    const bool isBlank = maps.silhouette.misses(left, top, kRollWidth<Result>, tiles.bandRows);
#pragma unroll 1
    for (int row = Oblong::first(); row < tiles.bandRows;
         row += kRolledTogether * Oblong::kStride) {
        const auto resultAt = [&](int i) -> Result& {
            return tile.at(Oblong::own() * sizeof(Result) +
                           (row + i * Oblong::kStride) * Oblong::pitch(false));
        };
        if (isBlank) {
            awaitEarlierKernels();
#pragma unroll
            for (int i = 0; i < kRolledTogether; ++i) resultAt(i) = sampler.fill();
            continue;
        }
        Positions positions = maps.chosen == WarpPlan::RollInFloats
                                  ? rolled(maps.inFloats, x, top + row, Oblong::kStride)
                              : maps.chosen == WarpPlan::Mapped
                                  ? mapped(maps, x, top + row, Oblong::kStride, tiles.rows.end - 1)
                                  : rolledInDoubles(maps.inDoubles, x, top + row, Oblong::kStride);
        awaitEarlierKernels();
        bool isDone = Taps <= 2;
        if (isDone) {
            Pack<Result, kRolledTogether> results{};
            if (sampler.isInterior(positions.at[0]) || sampler.isInterior(positions.at[1]) ||
                sampler.isInterior(positions.at[2]) || sampler.isInterior(positions.at[3])) {
                results = results.of([&](int i) { return sampler.interior(positions.at[i]); });
            }
#pragma unroll
            for (int i = 0; i < kRolledTogether; ++i) {
                const bool isInterior = sampler.isInterior(positions.at[i]);
                resultAt(i) = isInterior ? results.at[i] : sampler.fill();
                isDone = isDone && (isInterior || sampler.isFilled(positions.at[i]));
            }
        }
#pragma unroll 1
        for (int i = 0; i < kRolledTogether && !isDone; ++i) {
            const Position position = positions.at[0];
            positions = {positions.at[1], positions.at[2], positions.at[3]};
            const int y = top + row + i * Oblong::kStride;
            if (x >= target.dst.cols || y >= tiles.rows.end) break;
            if (!sampler.isInterior(position)) {
                resultAt(i) = sampler.anywhere(position, target.kept.row<T>(y) + x * Channels);
            } else if (Taps > 2) {
                resultAt(i) = sampler.interior(position);
            }
        }
    }
    tile.store(target.dst, left, top, v_min(top + tiles.bandRows, tiles.rows.end), false);
}

template <class T, int Channels, int Taps>
void launchWarp(const WarpPlan& plan, const View* views, const View& coordinates, Rows rows,
                CudaStream stream) {
    const Sampler<T, Channels, Taps> sampler(plan.sampling, views[WarpPlan::kSrc]);
    const Target target{views[WarpPlan::kDst],
                        views[plan.sampling.keepsOutliers ? WarpPlan::kKept : WarpPlan::kDst]};
    if (plan.map == WarpPlan::Unroll) {
        using Shape = UnrollShape<T, Channels, Taps>;
        const Tiles tiles(rows, Shape::kSide, target.dst.cols, Shape::kSide);
        launchBlocks<unroll<T, Channels, Taps>>({tiles.count(), kThreads, Shape::kPatchBytes},
                                                stream, tiles, plan.unrolling, sampler, target);
    } else {
        constexpr int kWidth = kRollWidth<Pixel<T, Channels>>;
        // A small picture is done when its slowest thread is, so each gets a single turn.
        const bool isSmall = 1.0 * rows.count() * target.dst.cols < kFewRolledPixels;
        const Tiles tiles(rows, isSmall ? kRolledTogether * kThreads / kWidth : kRollHeight,
                          target.dst.cols, kWidth);
        const Rollings maps{plan.inFloats, plan.inDoubles, plan.silhouette,
                            plan.mapping,  coordinates,    plan.map};
        launchBlocks<roll<T, Channels, Taps>>({tiles.count(), kThreads}, stream, tiles, maps,
                                              sampler, target);
    }
}

}  // namespace

template <>
void cudaKernel(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const auto sampleRows = [&](const View& coordinates, Rows part) {
        withSampling(plan.sampling, [&](auto sample, auto channels, auto taps) {
            launchWarp<decltype(sample), channels, taps>(plan, views, coordinates, part, stream);
        });
    };
    if (plan.map != WarpPlan::Mapped) return sampleRows({}, rows);

    // The coordinates are made a band at a time, so that they are still in the cache when read.
    constexpr int kMapBytes = 18 << 20;
    const View& dst = views[WarpPlan::kDst];
    const ptrdiff_t step = ceilDiv<ptrdiff_t>(dst.cols * sizeof(float2), 128) * 128;
    const int bands = ceilDiv(rows.count(), v_max(static_cast<int>(kMapBytes / step), 1));
    const auto memory = gpu::deviceScratch(ceilDiv(rows.count(), bands) * step, stream);
    for (int i = 0; i < bands; ++i) {
        const Rows part = partOf(rows.count(), i, bands);
        const Rows band{rows.begin + part.begin, rows.begin + part.end};
        const View coordinates{memory.get() - band.begin * step, step, dst.rows, dst.cols};
        plan.mapping.coordinates.cuda(plan.mapping.coordinates.plan, &coordinates, band, stream);
        sampleRows(coordinates, band);
    }
}

}  // namespace cv::pixelops::detail
