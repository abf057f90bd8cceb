// Polar warps. The output is cut into tiles, each of which keeps to one small patch of the source.
// One row of a tile gets its positions, a lane for each pixel, and is then sampled. No map is made.
#include "cpu/blocks.hpp"
#include "cpu/sampler.hpp"
#include "math/warp.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kMostTileColumns = kLongestRun;
constexpr int kMostTileRows = 128;

struct TileRow {
    alignas(64) int x[kMostTileColumns + kWords];
    alignas(64) int y[kMostTileColumns + kWords];
};

inline void unrollRow(const Unrolling map, const TileRow& columns, Direction row, int count,
                      TileRow& positions) {
    for (int i = 0; i < count; i += kWords) {
        v_store(positions.x + i, map.coordinate(productHigh(vx_load(columns.x + i), row.x),
                                                map.center.x, map.centerFraction.x));
        v_store(positions.y + i, map.coordinate(productHigh(vx_load(columns.y + i), row.y),
                                                map.center.y, map.centerFraction.y));
    }
}

template <class Number>
void rollRow(const Rolling<Number> map, int left, int row, int count, TileRow& positions) {
    using Real = Register<Number>;
    const Real below = splat<Real>(row - map.origin.y);
    for (int i = 0; i < ceilDiv(count, kWords) * kWords; i += kLanes<Number>) {
        Real x;
        Real y;
        map.place(counting<Number>(left + i - map.origin.x), below, x, y);
        v_store(positions.x + i, v_round(x));
        v_store(positions.y + i, v_round(y));
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const WarpPlan& plan, const View* views, Rows rows) {
    decltype(&Sampler<uint8_t, 1, 1>::run) sample = nullptr;
    withSampling(plan.sampling, [&](auto type, auto channels, auto taps) {
        sample = Sampler<decltype(type), channels, taps>::run;
    });
    const View& dst = views[WarpPlan::kDst];
    const bool unrolls = plan.map == WarpPlan::Unroll;
    const int kTileColumns = gTune[4];
    const int bandRows = ceilDiv(rows.count(), ceilDiv(rows.count(), gTune[3]));
    Direction rowFactors[kMostTileRows];
    TileRow columnFactors;
    TileRow positions;
    for (int top = rows.begin; top < rows.end; top += bandRows) {
        const int height = v_min(bandRows, rows.end - top);
        for (int i = 0; unrolls && i < height; ++i)
            rowFactors[i] = plan.unrolling.factor(top + i, true);
        for (int left = 0; left < dst.cols; left += kTileColumns) {
            const int width = v_min(kTileColumns, dst.cols - left);
            for (int i = 0; unrolls && i < ceilDiv(width, kWords) * kWords; ++i) {
                const Direction factor = plan.unrolling.factor(left + v_min(i, width - 1), false);
                columnFactors.x[i] = factor.x;
                columnFactors.y[i] = factor.y;
            }
            for (int i = 0; i < height; ++i) {
                if (unrolls) {
                    unrollRow(plan.unrolling, columnFactors, rowFactors[i], width, positions);
                } else if (plan.map == WarpPlan::RollInFloats) {
                    rollRow(plan.inFloats, left, top + i, width, positions);
                } else {
                    rollRow(plan.inDoubles, left, top + i, width, positions);
                }
                sample(plan.sampling, views[WarpPlan::kSrc], positions.x, positions.y, width,
                       dst.row(top + i) + left * plan.sampling.pixelBytes());
            }
        }
    }
}

}  // namespace cv::pixelops::detail
