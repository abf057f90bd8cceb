// The 3x3 mean of bytes. A row is just bytes, whose neighbours lie a pixel to each side. Sums are
// kept in 16-bit lanes without unpacking: whole lanes are added as they are, their high bytes
// separately, and the low bytes' sums fall out as the difference. Two output rows share four input
// rows.
#include "cpu/blocks.hpp"
#include "math/box.hpp"
#include "math/dispatch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Divides a sum of at most nine bytes by their number, rounding half up: the mean is bits 16 to 23
//! of (sum + half) * reciprocal. The reciprocal's excess adds under 0.04, which crosses no integer.
struct SmallMean {
    uint32_t half;
    uint32_t reciprocal;

    static PIXELOPS_INLINE constexpr SmallMean of(uint32_t count) {
        return {count / 2, ceilDiv(65536U, count)};
    }

    PIXELOPS_INLINE uint32_t scaled(uint32_t sum) const { return (sum + half) * reciprocal; }
};

struct PairSums {
    v_uint16 whole;
    v_uint16 high;

    PIXELOPS_INLINE PairSums operator+(const PairSums& other) const {
        return {v_add_wrap(whole, other.whole), v_add_wrap(high, other.high)};
    }
};

PIXELOPS_INLINE PairSums bytePairs(const uint8_t* bytes) {
    const auto pairs = as<v_uint16>(vx_load(bytes));
    return {pairs, pairs >> 8};
}

struct MeanOfRows {
    v_uint16 half;
    v_uint16 reciprocal;

    PIXELOPS_INLINE explicit MeanOfRows(SmallMean mean)
        : half(splat<v_uint16>(mean.half)), reciprocal(splat<v_uint16>(mean.reciprocal)) {}

    PIXELOPS_INLINE v_uint8 operator()(const PairSums& sums) const {
        const v_uint16 low = v_sub_wrap(sums.whole, sums.high << 8);
        return as<v_uint8>(v_mul_hi(v_add_wrap(low, half), reciprocal) |
                           v_mul_hi(v_add_wrap(sums.high, half), reciprocal) << 8);
    }
};

//! Two output rows and the input rows that they read.
struct Band {
    uint8_t* in[4];
    bool isZero[4];
    uint8_t* out[2];
    int rowsCounted[2];
};

PIXELOPS_INLINE Band bandAt(const Mean3x3Plan& plan, const View* views, int y, bool isPair) {
    const int lower = isPair ? y + 1 : y;
    Band band{{},
              {},
              {views[Mean3x3Plan::kDst].row(y), views[Mean3x3Plan::kDst].row(lower)},
              {plan.y.counted(y), plan.y.counted(lower)}};
    for (int i = 0; i < 4; ++i) {
        // A single row is computed twice, the second time from its inputs 1, 2 and 0.
        const int row = plan.y.source(y, isPair ? i : i % 3);
        band.isZero[i] = row == kNoPixel;
        band.in[i] = views[Mean3x3Plan::kSrc].row(
            band.isZero[i] ? clamped(plan.y.first + y + 1, 0, plan.y.size - 1) : row);
    }
    return band;
}

PIXELOPS_INLINE SmallMean meanOf(int count) {
    return count == 9 ? SmallMean::of(9) : SmallMean::of(count);
}

template <int Channels>
PIXELOPS_INLINE void blurEdgePixel(const BoxAxis& axis, const Band& band, ptrdiff_t x) {
    uint32_t sums[4][Channels] = {};
    for (int tap = 0; tap < 3; ++tap) {
        const ptrdiff_t column = axis.source(static_cast<int>(x), tap);
        if (column == kNoPixel) continue;
        for (int i = 0; i < 4; ++i) {
            if (band.isZero[i]) continue;
            for (int c = 0; c < Channels; ++c) sums[i][c] += band.in[i][column * Channels + c];
        }
    }
    for (int i = 0; i < 2; ++i) {
        const SmallMean mean = meanOf(band.rowsCounted[i] * axis.counted(static_cast<int>(x)));
        for (int c = 0; c < Channels; ++c) {
            const uint32_t sum = sums[i][c] + sums[i + 1][c] + sums[i + 2][c];
            band.out[i][x * Channels + c] = static_cast<uint8_t>(mean.scaled(sum) >> 16);
        }
    }
}

template <int Channels, bool HasZeroRows>
PIXELOPS_INLINE void blurInterior(const Band& band, ptrdiff_t from, ptrdiff_t to, int bytes,
                                  const View* views) {
    const MeanOfRows upperMean(meanOf(3 * band.rowsCounted[0]));
    const MeanOfRows lowerMean(meanOf(3 * band.rowsCounted[1]));
    const auto across = [&](int i, const uint8_t* left) PIXELOPS_INLINED {
        if (HasZeroRows && band.isZero[i]) return PairSums{vx_setzero_u16(), vx_setzero_u16()};
        return bytePairs(left) + bytePairs(left + Channels) + bytePairs(left + Channels + Channels);
    };
    using Window = In<1, 2 * Channels>;
    const ptrdiff_t nextIn = 2 * views[Mean3x3Plan::kSrc].step;
    const ptrdiff_t nextOut = 2 * views[Mean3x3Plan::kDst].step;
    forBlocksFrom<CV_SIMD_WIDTH>(
        bytesToAlignment(band.out[0] + to), bytes,
        [=](const uint8_t* in0, const uint8_t* in1, const uint8_t* in2, const uint8_t* in3,
            uint8_t* upper, uint8_t* lower) PIXELOPS_INLINED {
            const PairSums shared = across(1, in1) + across(2, in2);
            const v_uint8 upperBytes = upperMean(shared + across(0, in0));
            const v_uint8 lowerBytes = lowerMean(shared + across(3, in3));
            v_store(upper, upperBytes);
            v_store(lower, lowerBytes);
        },
        Window{band.in[0] + from, 0}, Window{band.in[1] + from, 0},
        Window{band.in[2] + from, nextIn}, Window{band.in[3] + from, nextIn},
        Out<1>{band.out[0] + to, nextOut}, Out<1>{band.out[1] + to, nextOut});
}

template <int Channels>
void blurRows(const Mean3x3Plan& plan, const View* views, Rows rows) {
    const int cols = views[Mean3x3Plan::kDst].cols;
    const int begin = clamped(-plan.x.first, 0, cols);
    const int end = clamped(plan.x.size - 2 - plan.x.first, begin, cols);
    const ptrdiff_t from = ptrdiff_t{begin + plan.x.first} * Channels;
    const ptrdiff_t to = ptrdiff_t{begin} * Channels;
    for (int y = rows.begin; y < rows.end; y += 2) {
        const Band band = bandAt(plan, views, y, y + 1 < rows.end);
        for (int x = 0; x < begin; ++x) blurEdgePixel<Channels>(plan.x, band, x);
        if (band.isZero[0] || band.isZero[1] || band.isZero[2] || band.isZero[3]) {
            blurInterior<Channels, true>(band, from, to, (end - begin) * Channels, views);
        } else {
            blurInterior<Channels, false>(band, from, to, (end - begin) * Channels, views);
        }
        for (int x = end; x < cols; ++x) blurEdgePixel<Channels>(plan.x, band, x);
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const Mean3x3Plan& plan, const View* views, Rows rows) {
    withConstant<1, 2, 3, 4>(plan.channels,
                             [&](auto channels) { blurRows<channels>(plan, views, rows); });
}

}  // namespace cv::pixelops::detail
