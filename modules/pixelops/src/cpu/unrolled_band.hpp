// The positions of a polar form on the CPU: a row's factor times a register of columns'.
#pragma once

#include "cpu/sampler.hpp"
#include "math/warp.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kBandRows = 64;
constexpr int kTileColumns = 256;

//! The radii or the directions of some rows or columns: what they give to each coordinate.
template <int Capacity>
struct Factors {
    alignas(64) int x[Capacity];
    alignas(64) int y[Capacity];

    void compute(const Unrolling map, int first, int count, bool areRows) {
        const int padded = ceilDiv(count, kWords) * kWords;
        if (areRows != map.anglesDown) {
            for (int i = 0; i < count; ++i) x[i] = y[i] = map.radiusAt(first + i);
            for (int i = count, last = x[count - 1]; i < padded; ++i) x[i] = y[i] = last;
            return;
        }
        for (int i = 0; i < padded; ++i) {
            const Direction direction = map.directionOf(first + i);
            x[i] = direction.x;
            y[i] = direction.y;
        }
    }
};

//! A band of a polar form, a strip of one register at a time.
class UnrolledBand {
public:
    void begin(const Unrolling& map, Rows rows) {
        rows_ = rows.count();
        ofRows_.compute(map, rows.begin, rows_, true);
        for (int i = 0; i < 2; ++i) {
            const int* const factors = i == 0 ? ofRows_.x : ofRows_.y;
            int least = factors[0];
            int most = least;
            for (int row = 1; row < rows_; ++row) {
                least = v_min(least, factors[row]);
                most = v_max(most, factors[row]);
            }
            (i == 0 ? extremesX_ : extremesY_)[0] = least;
            (i == 0 ? extremesX_ : extremesY_)[1] = most;
        }
    }

    //! Strips come in order. A coordinate is monotonic in its row's factor, so the extreme factors
    //! give corners for every patch of the strip.
    PIXELOPS_INLINE void moveTo(const Unrolling& map, Rows columns, int left, Patch& patch) {
        const int inTile = (left - columns.begin) % kTileColumns;
        if (inTile == 0)
            ofColumns_.compute(map, left, v_min(kTileColumns, columns.end - left), false);
        stripX_ = vx_load(ofColumns_.x + inTile);
        stripY_ = vx_load(ofColumns_.y + inTile);
        for (int i = 0; i < 2; ++i) {
            patch.cornersX[i] = across(map, stripX_, extremesX_[i]);
            patch.cornersY[i] = down(map, stripY_, extremesY_[i]);
        }
    }

    PIXELOPS_INLINE void place(const Unrolling map, int firstRow, Patch& patch) const {
        const v_int32 strip[] = {stripX_, stripY_};
        for (int i = 0, rows = patch.rows; i < rows; ++i) {
            v_store(patch.x + i * kWords, across(map, strip[0], ofRows_.x[firstRow + i]));
            v_store(patch.y + i * kWords, down(map, strip[1], ofRows_.y[firstRow + i]));
        }
    }

    //! Nearest sampling of the whole strip, for pixels that fit a word, if it is interior.
    template <int PixelBytes>
    bool gather(const WarpPlan& plan, const View& src, const Patch& patch, uint8_t* out,
                ptrdiff_t outStep) const {
        const Unrolling map = plan.unrolling;
        const v_int32 strip[] = {stripX_, stripY_};
        const auto pixelsAt = [&](int row, v_int32& x, v_int32& y) PIXELOPS_INLINED {
            x = map.pixelsFromCenter(productHigh(strip[0], ofRows_.x[row]), map.centerFraction.x);
            y = map.pixelsFromCenter(productHigh(strip[1], ofRows_.y[row]), map.centerFraction.y);
        };
        return Sampler<uint8_t, PixelBytes, 1>::gatherInterior(
            plan.sampling, src, patch, map.center, rows_, pixelsAt, out, outStep);
    }

private:
    static PIXELOPS_INLINE v_int32 across(const Unrolling& map, const v_int32& strip, int ofRow) {
        return map.coordinate(productHigh(strip, ofRow), map.center.x, map.centerFraction.x);
    }
    static PIXELOPS_INLINE v_int32 down(const Unrolling& map, const v_int32& strip, int ofRow) {
        return map.coordinate(productHigh(strip, ofRow), map.center.y, map.centerFraction.y);
    }

    Factors<kBandRows> ofRows_;
    Factors<kTileColumns> ofColumns_;
    v_int32 stripX_;
    v_int32 stripY_;
    int extremesX_[2];
    int extremesY_[2];
    int rows_;
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
