// Warps. A register holds adjacent columns and walks down a band of rows, so it keeps to one
// small patch of the source. A few rows at a time get their positions, and are then sampled.
#include "cpu/floats.hpp"
#include "cpu/sampler.hpp"
#include "math/warp.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kBandRows = 64;
constexpr int kTileColumns = 256;
constexpr int kMapBytes = 512 << 10;

//! The radii or the directions of some rows or columns: what they give to each coordinate.
template <int Capacity>
struct Factors {
    alignas(64) int x[Capacity];
    alignas(64) int y[Capacity];

    void compute(const Unrolling map, int first, int count, bool areRows) {
        if (areRows != map.anglesDown) {
            for (int i = 0; i < Capacity; ++i)
                x[i] = y[i] = i < count ? map.radiusAt(first + i) : x[i - 1];
            return;
        }
        for (int i = 0; i < ceilDiv(count, kWords) * kWords; ++i) {
            const Direction direction = map.directionOf(first + i);
            x[i] = direction.x;
            y[i] = direction.y;
        }
    }
};

PIXELOPS_INLINE void unrollAxis(const Unrolling map, const int* ofColumns, const int* ofRows,
                                int whole, int fraction, int rows, int* out) {
    const v_int32 columns = vx_load(ofColumns);
    for (int i = 0; i < rows; ++i)
        v_store(out + i * kWords, map.coordinate(productHigh(columns, ofRows[i]), whole, fraction));
}

//! Nearest sampling of a strip of a band, for pixels that fit a word. Returns the rows that it did.
template <int PixelBytes>
int gatherStrip(const WarpPlan& plan, const View& src, const int* columnsX, const int* columnsY,
                const Factors<kBandRows>& ofRows, int rows, uint8_t* out, ptrdiff_t outStep) {
    const Unrolling map = plan.unrolling;
    const v_int32 columns[] = {vx_load(columnsX), vx_load(columnsY)};
    const auto positionsAt = [&](int row, v_int32& x, v_int32& y) PIXELOPS_INLINED {
        x = map.coordinate(productHigh(columns[0], ofRows.x[row]), map.center.x,
                           map.centerFraction.x);
        y = map.coordinate(productHigh(columns[1], ofRows.y[row]), map.center.y,
                           map.centerFraction.y);
    };
    return Sampler<uint8_t, PixelBytes, 1>::gatherInterior(
        plan.sampling, src, map.center.y >> kSubpixelBits, rows, positionsAt, out, outStep);
}

template <class Number>
void rollPatch(const Rolling<Number> map, int left, int top, Patch& patch) {
    constexpr int kTogether = 4;
    constexpr int kPerRow = kWords / kLanes<Number>;
    using Real = Pack<Floats<Number>, kTogether>;
    const Real right = Real::of([&](int i) PIXELOPS_INLINED {
        return Floats<Number>{counting<Number>(left - map.origin.x + i % kPerRow * kLanes<Number>)};
    });
    for (int row = 0; row < patch.rows; row += kTogether / kPerRow) {
        Real x;
        Real y;
        map.place(right, Real::of([&](int i) PIXELOPS_INLINED {
                      return splat<Floats<Number>>(top - map.origin.y + row + i / kPerRow);
                  }),
                  x, y);
        PIXELOPS_UNROLL
        for (int i = 0; i < kTogether; ++i) {
            v_store(patch.x + row * kWords + i * kLanes<Number>,
                    wordsOf<Rounding::ToEven>(x.at[i].lanes));
            v_store(patch.y + row * kWords + i * kLanes<Number>,
                    wordsOf<Rounding::ToEven>(y.at[i].lanes));
        }
    }
}

static void mapPatch(const Mapping map, const View& coordinates, int left, int top, Patch& patch) {
    for (int row = 0; row < patch.rows; ++row) {
        v_float32 x;
        v_float32 y;
        v_load_deinterleave(coordinates.row<float>(top + row) + 2 * left, x, y);
        v_store(patch.x + row * kWords, map.position(x));
        v_store(patch.y + row * kWords, map.position(y));
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const WarpPlan& plan, const View* views, Rows rows) {
    decltype(&Sampler<uint8_t, 1, 1>::run) sample = nullptr;
    decltype(&Sampler<uint8_t, 1, 1>::fill) fill = nullptr;
    withSampling(plan.sampling, [&](auto type, auto channels, auto taps) {
        sample = Sampler<decltype(type), channels, taps>::run;
        fill = Sampler<decltype(type), channels, 1>::fill;
    });
    const View& dst = views[WarpPlan::kDst];
    const Unrolling& map = plan.unrolling;
    const bool unrolls = plan.map == WarpPlan::Unroll;
    decltype(&gatherStrip<1>) gather = nullptr;
    if (unrolls && plan.sampling.taps == 1) {
        withConstant<1, 2, 3, 4>(plan.sampling.pixelBytes(),
                                 [&](auto bytes) { gather = gatherStrip<bytes>; });
    }
    const bool isMapped = plan.map == WarpPlan::Mapped;
    // A band's coordinates are to stay in the cache.
    const int mapStep = ceilDiv(dst.cols, kWords) * kWords * 2 * static_cast<int>(sizeof(float));
    const int mostRows = isMapped ? clamped(kMapBytes / mapStep, 1, Patch::kMostRows) : kBandRows;
    const int bandRows = ceilDiv(rows.count(), ceilDiv(rows.count(), mostRows));
    const Scratch mapMemory(isMapped ? static_cast<size_t>(bandRows) * mapStep : 0);
    View coordinates{nullptr, mapStep, dst.rows, dst.cols};
    for (int i = 0; isMapped && i < bandRows; ++i)
        std::memset(mapMemory.as<uint8_t>() + (i + 1) * coordinates.step - 8 * kWords, 0,
                    8 * kWords);
    Factors<kBandRows> ofRows;
    Factors<kTileColumns> ofColumns;
    Patch patch;
    for (int top = rows.begin; top < rows.end; top += bandRows) {
        const int height = v_min(bandRows, rows.end - top);
        const int patchRows = ceilDiv(height, ceilDiv(height, Patch::kMostRows));
        if (unrolls) ofRows.compute(map, top, height, true);
        if (isMapped) {
            const Kernels& kernels = plan.mapping.coordinates;
            coordinates.data = mapMemory.as<uint8_t>() - top * coordinates.step;
            kernels.cpu(kernels.plan, kTier, &coordinates, {top, top + height});
        }
        for (int left = 0; left < dst.cols; left += kWords) {
            const int inTile = left % kTileColumns;
            if (unrolls && inTile == 0)
                ofColumns.compute(map, left, v_min(kTileColumns, dst.cols - left), false);
            patch.columns = v_min(kWords, dst.cols - left);
            uint8_t* const out = dst.row(top) + left * plan.sampling.pixelBytes();
            int row = 0;
            if (gather != nullptr && patch.columns == kWords) {
                row = gather(plan, views[WarpPlan::kSrc], ofColumns.x + inTile,
                             ofColumns.y + inTile, ofRows, height, out, dst.step);
            }
            for (; row < height; row += patchRows) {
                patch.rows = v_min(patchRows, height - row);
                if (!unrolls && plan.silhouette.misses(left, top + row, kWords, patch.rows)) {
                    fill(plan.sampling, patch, out + row * dst.step, dst.step);
                    continue;
                }
                if (unrolls) {
                    unrollAxis(map, ofColumns.x + inTile, ofRows.x + row, map.center.x,
                               map.centerFraction.x, patch.rows, patch.x);
                    unrollAxis(map, ofColumns.y + inTile, ofRows.y + row, map.center.y,
                               map.centerFraction.y, patch.rows, patch.y);
                } else if (isMapped) {
                    mapPatch(plan.mapping, coordinates, left, top + row, patch);
                } else if (plan.map == WarpPlan::RollInFloats) {
                    rollPatch(plan.inFloats, left, top + row, patch);
                } else {
                    rollPatch(plan.inDoubles, left, top + row, patch);
                }
                sample(plan.sampling, views[WarpPlan::kSrc], patch, out + row * dst.step, dst.step);
            }
        }
    }
}

}  // namespace cv::pixelops::detail
