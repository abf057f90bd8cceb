// Warps. A register holds adjacent columns and walks down a band of rows, so it keeps to one
// small patch of the source. A few rows at a time get their positions, and are then sampled.
#include "cpu/floats.hpp"
#include "cpu/unrolled_band.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kMapBytes = 512 << 10;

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
    patch.findCorners();
}

static void mapPatch(const Mapping map, const View& coordinates, int left, int top, Patch& patch) {
    for (int row = 0; row < patch.rows; ++row) {
        v_float32 x;
        v_float32 y;
        v_load_deinterleave(coordinates.row<float>(top + row) + 2 * left, x, y);
        v_store(patch.x + row * kWords, map.position(x));
        v_store(patch.y + row * kWords, map.position(y));
    }
    patch.findCorners();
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
    decltype(&UnrolledBand::gather<1>) gather = nullptr;
    if (unrolls && plan.sampling.taps == 1) {
        withConstant<1, 2, 3, 4>(plan.sampling.pixelBytes(),
                                 [&](auto bytes) { gather = &UnrolledBand::gather<bytes>; });
    }
    Rows columns{0, dst.cols};
    if (plan.isSharedByColumns(dst.rows, dst.cols)) {
        const auto columnAt = [&](int row) {
            return v_min(partOf(ceilDiv(dst.cols, kWords), row, dst.rows).begin * kWords, dst.cols);
        };
        columns = {columnAt(rows.begin), columnAt(rows.end)};
        rows = {0, dst.rows};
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
    UnrolledBand band;
    Patch patch;
    for (int top = rows.begin; top < rows.end; top += bandRows) {
        const int height = v_min(bandRows, rows.end - top);
        const int patchRows = ceilDiv(height, ceilDiv(height, Patch::kMostRows));
        if (unrolls) band.begin(map, {top, top + height});
        if (isMapped) {
            const Kernels& kernels = plan.mapping.coordinates;
            coordinates.data = mapMemory.as<uint8_t>() - top * coordinates.step;
            kernels.cpu(kernels.plan, kTier, &coordinates, {top, top + height});
        }
        for (int left = columns.begin; left < columns.end; left += kWords) {
            if (unrolls) band.moveTo(map, columns, left, patch);
            patch.columns = v_min(kWords, dst.cols - left);
            uint8_t* const out = dst.row(top) + left * plan.sampling.pixelBytes();
            if (gather != nullptr &&
                (band.*gather)(plan, views[WarpPlan::kSrc], patch, out, dst.step))
                continue;
            for (int row = 0; row < height; row += patchRows) {
                patch.rows = v_min(patchRows, height - row);
                if (!unrolls && plan.silhouette.misses(left, top + row, kWords, patch.rows)) {
                    fill(plan.sampling, patch, out + row * dst.step, dst.step);
                    continue;
                }
                if (unrolls) {
                    band.place(map, row, patch);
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
