// The 3x3 mean. A lane takes 16 bytes of each of a few rows, whatever the number of channels, and
// adds them two to a word: even bytes in one, odd bytes in another.
#include "cuda/words.cuh"
#include "math/box.hpp"

namespace cv::pixelops::detail {
namespace {

//! The source columns of the two pixels before and the two after a row, worked out on the host.
template <int Channels>
struct BorderColumns {
    int columns[4];
    int rowBytes;

    explicit BorderColumns(const BoxAxis& axis) : rowBytes(axis.size * Channels) {
        for (int i = 0; i < 4; ++i) {
            columns[i] = borderIndex(i < 2 ? i - 2 : axis.size + i - 2, axis.size, axis.border);
        }
    }

    __device__ int operator()(int offset) const {
        const unsigned at = (offset < 0 ? offset : offset - rowBytes) + 2 * Channels;
        const unsigned pixel = at / Channels;
        const int column = pixel == 0   ? columns[0]
                           : pixel == 1 ? columns[1]
                           : pixel == 2 ? columns[2]
                           : pixel == 3 ? columns[3]
                                        : kNoPixel;
        return column == kNoPixel ? kNoByte : column * Channels + static_cast<int>(at % Channels);
    }
};

struct RowSums {
    uint32_t even[4];
    uint32_t odd[4];
};

//! `window` is a lane's 16 bytes with a word to each side.
template <int Channels>
__device__ __forceinline__ RowSums sumAcross(const Words<6>& window) {
    RowSums sums{};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        uint32_t whole = 0;
#pragma unroll
        for (int tap = -1; tap <= 1; ++tap) {
            const uint32_t bytes = window.bytesFrom(4 + 4 * i + tap * Channels);
            whole += bytes;
            sums.odd[i] += __byte_perm(bytes, 0, 0x4341);
        }
        sums.even[i] = whole - (sums.odd[i] << 8);
    }
    return sums;
}

//! `meanAt` gives the divisor for each of the lane's 16 bytes.
template <class MeanAt>
__device__ __forceinline__ Words<4> meansOf(const RowSums* sums, const MeanAt& meanAt) {
    Words<4> means;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const uint32_t even = sums[0].even[i] + sums[1].even[i] + sums[2].even[i];
        const uint32_t odd = sums[0].odd[i] + sums[1].odd[i] + sums[2].odd[i];
        means[i] = gatherBytes<2>(
            meanAt(4 * i).scaled(even & 0xffff), meanAt(4 * i + 1).scaled(odd & 0xffff),
            meanAt(4 * i + 2).scaled(even >> 16), meanAt(4 * i + 3).scaled(odd >> 16));
    }
    return means;
}

template <int Channels, bool Aligned, bool Exclude, int kBandRows>
__global__ void __launch_bounds__(kBlockThreads)
    blur3x3(Tiles tiles, BoxPlan plan, BorderColumns<Channels> border, View src, View dst) {
    constexpr int kInputRows = kBandRows + 2;
    const auto [top, span] = tiles.ofWarp();
    const int spanOffset = span * kWarp * 16;
    const int offset = spanOffset + laneIndex() * 16;
    const int center = offset + (plan.x.first + 1) * Channels;
    const int height = v_min(kBandRows, tiles.rows.end - top);

    const uint8_t* rows[kInputRows];
    uint32_t kept[kInputRows];
    const int firstRow = plan.y.first + top;
    if (firstRow >= 0 && firstRow + kInputRows <= plan.y.size && height == kBandRows) {
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) {
            rows[i] = src.row(firstRow + i);
            kept[i] = ~0U;
        }
    } else {
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) {
            const int row = plan.y.source(top, v_min(i, height + 1));
            rows[i] = src.row(row != kNoPixel ? row : clamped(firstRow + 1, 0, plan.y.size - 1));
            kept[i] = row != kNoPixel ? ~0U : 0;
        }
    }
    awaitEarlierKernels();
    if (height <= 0) return;

    Words<4> own[kInputRows];
    Words<1> left[kInputRows];
    Words<1> right[kInputRows];
    loadRows<Aligned>(own, rows, center, border.rowBytes, border);
    loadRows<Aligned>(left, rows, center - 4, border.rowBytes, border);
    loadRows<Aligned>(right, rows, center + 16, border.rowBytes, border);

    RowSums sums[kInputRows];
#pragma unroll
    for (int i = 0; i < kInputRows; ++i) {
        Words<6> window{left[i][0], own[i][0], own[i][1], own[i][2], own[i][3], right[i][0]};
#pragma unroll
        for (uint32_t& word : window.at) word &= kept[i];
        sums[i] = sumAcross<Channels>(window);
    }

    const bool atSide = center < Channels || center + 16 + Channels > border.rowBytes;
#pragma unroll
    for (int i = 0; i < kBandRows; ++i) {
        if (i >= height) break;
        const int counted = Exclude ? plan.y.counted(top + i) : 3;
        const auto meanOf = [&](int columns) {
            const int count = counted * columns;
            return count == 9   ? SmallMean::of(9)
                   : count == 6 ? SmallMean::of(6)
                   : count == 3 ? SmallMean::of(3)
                                : SmallMean{count / 2U, 65536U >> count / 2};
        };
        const Words<4> means = Exclude && atSide
                                   ? meansOf(sums + i,
                                             [&](int byte) {
                                                 return meanOf(plan.x.counted(v_min(
                                                     (offset + byte) / Channels, dst.cols - 1)));
                                             })
                                   : meansOf(sums + i, [&](int) { return meanOf(3); });
        storeSpan(dst.row(top + i), spanOffset, dst.cols * Channels, means);
    }
}

}  // namespace

template <>
void cudaKernel(const BoxPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[BoxPlan::kSrc];
    const View& dst = views[BoxPlan::kDst];
    withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
        withFlag(isAligned(src, (plan.x.first + 1) * plan.channels), [&](auto aligned) {
            withFlag(plan.x.border == Border::Exclude, [&](auto exclude) {
                withConstant<2, 4, 6>(gTune[6], [&](auto band) {
                    constexpr int kChannels = decltype(channels)::value;
                    launchWarps<blur3x3<kChannels, decltype(aligned)::value,
                                        decltype(exclude)::value, band>>(
                        Tiles(rows, band, dst.cols * kChannels, kWarp * 16), stream, plan,
                        BorderColumns<kChannels>(plan.x), src, dst);
                });
            });
        });
    });
}

}  // namespace cv::pixelops::detail
