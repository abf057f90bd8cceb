// Warps in which each pixel finds its own position: from a polar form to a picture, or by a map.
#include "cuda/warp_tile.cuh"
#include "math/pack.hpp"
#include "runtime/gpu/resources.hpp"

namespace cv::pixelops::detail {
namespace {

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
        const float2 at = maps.coordinates.row<float2>(v_min(
            firstRow + i * rowStride, lastRow))[clamped(column, 0, maps.coordinates.cols - 1)];
        return Position{maps.mapping.position(at.x), maps.mapping.position(at.y)};
    });
}

//! One copy serves every kernel.
__device__ __noinline__ Positions rolledInDoubles(const Rolling<double> map, int column,
                                                  int firstRow, int rowStride) {
    return rolled(map, column, firstRow, rowStride);
}

constexpr int kRollHeight = 32;
constexpr double kTinyPixels = 7e4;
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
    const int left = span * kRollWidth<Result> - target.lead;
    const int bottom = v_min(top + tiles.bandRows, tiles.rows.end);
    // Users' maps mostly keep rows near rows, so there a warp takes its pixels from one.
    const bool isFlat = maps.chosen == WarpPlan::Mapped;
    const int own = Oblong::own(isFlat);
    const int x = left + own;
    const bool isBlank = maps.silhouette.misses(left, top, kRollWidth<Result>, tiles.bandRows);
#pragma unroll 1
    for (int row = Oblong::first(isFlat); row < tiles.bandRows;
         row += kRolledTogether * Oblong::kStride) {
        const auto resultAt = [&](int i) -> Result& {
            return tile.at(own * sizeof(Result) +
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
            const auto isInterior = Pack<bool, kRolledTogether>::of(
                [&](int i) { return sampler.isInterior(positions.at[i]); });
            const auto [a, b, c, d] = isInterior.at;
            if (a | b | c | d) {
                const auto results = Pack<Result, kRolledTogether>::of(
                    [&](int i) { return sampler.interior(positions.at[i]); });
#pragma unroll
                for (int i = 0; i < kRolledTogether; ++i) resultAt(i) = results.at[i];
            }
            if (a & b & c & d) continue;
#pragma unroll
            for (int i = 0; i < kRolledTogether; ++i) {
                if (isInterior.at[i]) continue;
                resultAt(i) = sampler.fill();
                isDone = isDone && sampler.isFilled(positions.at[i]);
            }
        }
#pragma unroll 1
        for (int i = 0; i < kRolledTogether && !isDone; ++i) {
            const Position position = positions.at[0];
            positions = {positions.at[1], positions.at[2], positions.at[3]};
            const int y = top + row + i * Oblong::kStride;
            if (x < 0 || x >= target.dst.cols || y >= bottom) break;
            if (!sampler.isInterior(position)) {
                resultAt(i) = sampler.anywhere(position, target.kept.row<T>(y) + x * Channels);
            } else if (Taps > 2) {
                resultAt(i) = sampler.interior(position);
            }
        }
    }
    tile.store(target.dst, left, top, bottom, false);
}

template <class T, int Channels, int Taps>
void launchWarp(const WarpPlan& plan, const View* views, const View& coordinates, Rows rows,
                CudaStream stream) {
    const Sampler<T, Channels, Taps> sampler(plan.sampling, views[WarpPlan::kSrc]);
    const Target target(plan, views);
    constexpr int kWidth = kRollWidth<Pixel<T, Channels>>;
    // A small picture is done when its slowest thread is, so each gets a single turn, or pixel.
    const double pixels = 1.0 * rows.count() * target.dst.cols;
    const int bandRows = pixels < kTinyPixels        ? kThreads / kWidth
                         : pixels < kFewRolledPixels ? kRolledTogether * kThreads / kWidth
                                                     : kRollHeight;
    const Tiles tiles(rows, bandRows, target.lead + target.dst.cols, kWidth);
    const Rollings maps{plan.inFloats, plan.inDoubles, plan.silhouette,
                        plan.mapping,  coordinates,    plan.map};
    launchBlocks<roll<T, Channels, Taps>>({tiles.count(), kThreads}, stream, tiles, maps, sampler,
                                          target);
}

}  // namespace

template <>
void cudaKernel(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.map == WarpPlan::Unroll) return launchUnroll(plan, views, rows, stream);
    const auto sampleRows = [&](const View& coordinates, Rows part) {
        withSampling(plan.sampling, [&](auto sample, auto channels, auto taps) {
            launchWarp<decltype(sample), channels, taps>(plan, views, coordinates, part, stream);
        });
    };
    if (plan.map != WarpPlan::Mapped) return sampleRows({}, rows);

    const Sampling& sampling = plan.sampling;
    const View& dst = views[WarpPlan::kDst];
    if (sampling.taps <= 2 && sampling.depth != Depth::F64) {
        PlainSampling plain{views[WarpPlan::kSrc],
                            {},
                            sampling.bounds.low,
                            sampling.bounds.high,
                            static_cast<int>(sampling.depth),
                            sampling.channels,
                            sampling.across.before,
                            sampling.taps == 2};
        std::copy_n(sampling.fill, sizeof plain.fill, plain.fill);
        return plan.mapping.samplePlainly(plan.mapping.coordinates.plan, plain, dst, rows, stream);
    }

    // The coordinates are made a band at a time, so that they are still in the cache when read.
    constexpr int kMapBytes = 18 << 20;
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
