// The panorama. A register holds adjacent columns and walks them inwards through a band of rows, so
// it keeps to one small patch of the source, and a position costs two additions. No map is made.
#include "cpu/blocks.hpp"
#include "cpu/sampler.hpp"
#include "math/dispatch.hpp"
#include "math/polar.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kMaxBandRows = 256;
constexpr int kTileColumns = 256;

//! RayAxis for a tile's columns, in 32-bit parts. Over a band, the fine parts cannot overflow.
struct TileAxis {
    int coarse[kTileColumns];
    int fine[kTileColumns];
    int step[kTileColumns];

    PIXELOPS_INLINE void set(int column, const RayAxis& axis, int row) {
        coarse[column] = axis.at(row);
        fine[column] = static_cast<int>(axis.exactAt(row)) & ((1 << kFineBits) - 1);
        step[column] = axis.step;
    }
};

struct Walk {
    v_int32 coarse, fine, coarseStep, fineStep;

    PIXELOPS_INLINE Walk(const TileAxis& axis, int column)
        : coarse(vx_load(axis.coarse + column)),
          fine(vx_load(axis.fine + column)),
          coarseStep(vx_load(axis.step + column) >> kFineBits),
          fineStep(vx_load(axis.step + column) & splat<v_int32>((1 << kFineBits) - 1)) {}

    PIXELOPS_INLINE v_int32 position() const { return coarse + (fine >> kFineBits); }

    PIXELOPS_INLINE v_int32 positionAfter(int rows) const {
        const v_int32 count = splat<v_int32>(rows);
        return coarse + coarseStep * count + ((fine + fineStep * count) >> kFineBits);
    }

    PIXELOPS_INLINE void advance() {
        coarse = coarse + coarseStep;
        fine = fine + fineStep;
    }
};

template <int Channels, bool Linear>
PIXELOPS_INLINE void unwrapColumns(const Sampler<Channels, Linear>& sampler, Walk x, Walk y,
                                   uint8_t* out, ptrdiff_t step, int rows, int columns) {
    // The interior is convex, so a ray whose ends are inside stays inside.
    if (columns == kWords && sampler.covers(x.position(), y.position()) &&
        sampler.covers(x.positionAfter(rows - 1), y.positionAfter(rows - 1))) {
        const int ahead = gTune[4];
        for (int row = 0; row < rows; ++row, out += step, x.advance(), y.advance()) {
            __builtin_prefetch(out + ahead);
            storeLowBytes<Channels>(out, sampler.interior(x.position(), y.position()));
        }
        return;
    }
    for (int row = 0; row < rows; ++row, out += step, x.advance(), y.advance()) {
        uint8_t narrow[kWords * Channels];
        storeLowBytes<Channels>(columns == kWords ? out : narrow,
                                sampler.anywhere(x.position(), y.position()));
        if (columns < kWords) std::memcpy(out, narrow, static_cast<size_t>(columns) * Channels);
    }
}

template <int Channels, bool Linear>
void unwrapRows(const PanoramaPlan& plan, const View* views, Rows rows) {
    const View dst = views[PanoramaPlan::kDst];
    const int bandRows = ceilDiv(rows.count(), ceilDiv(rows.count(), gTune[3]));
    for (int top = rows.begin; top < rows.end; top += bandRows) {
        for (int tile = 0; tile < dst.cols; tile += kTileColumns) {
            // The last tile and the last register move left to end with the row.
            const int columns =
                v_min(kTileColumns, v_max(dst.cols - tile, v_min(dst.cols, kWords)));
            const int left = v_min(tile, dst.cols - columns);
            TileAxis x;
            TileAxis y;
            for (int i = 0; i < ceilDiv(columns, kWords) * kWords; ++i) {
                const Ray ray = rayOf(plan, left + i);
                x.set(i, ray.x, top);
                y.set(i, ray.y, top);
            }
            const Sampler<Channels, Linear> sampler(views[PanoramaPlan::kSrc],
                                                    y.coarse[0] >> kSubpixelBits,
                                                    kTileColumns + kMaxBandRows);
            for (int i = 0; i < columns; i += kWords) {
                const int first = v_max(v_min(i, columns - kWords), 0);
                unwrapColumns(sampler, Walk(x, first), Walk(y, first),
                              dst.row(top) + ptrdiff_t{left + first} * Channels, dst.step,
                              v_min(bandRows, rows.end - top), v_min(columns, kWords));
            }
        }
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const PanoramaPlan& plan, const View* views, Rows rows) {
    withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
        if (plan.linear) {
            unwrapRows<channels, true>(plan, views, rows);
        } else {
            unwrapRows<channels, false>(plan, views, rows);
        }
    });
}

}  // namespace cv::pixelops::detail
