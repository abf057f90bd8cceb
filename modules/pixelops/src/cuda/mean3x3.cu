// The 3x3 mean of bytes. A lane takes 16 bytes of each of a few rows, whatever the number of
// channels, and adds them two to a word: even bytes in one, odd bytes in another. A side border
// that falls inside a lane is ignored, and the pixels that meet it are computed again, a sample to
// a lane.
#include "cuda/words.cuh"
#include "math/box.hpp"

namespace cv::pixelops::detail {
bool launchSmallBox(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
                    CudaStream stream);
namespace {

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

__device__ __forceinline__ Words<4> meansOf(const RowSums* sums, SmallMean mean) {
    Words<4> means;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const uint32_t even = sums[0].even[i] + sums[1].even[i] + sums[2].even[i];
        const uint32_t odd = sums[0].odd[i] + sums[1].odd[i] + sums[2].odd[i];
        means[i] = gatherBytes<2>(mean.scaled(even & 0xffff), mean.scaled(odd & 0xffff),
                                  mean.scaled(even >> 16), mean.scaled(odd >> 16));
    }
    return means;
}

//! What the host works out of the borders: the two pixels before and the two after the source.
struct Outside {
    int sources[4];
    int size;

    explicit Outside(const BoxAxis& axis) : size(axis.size) {
        for (int i = 0; i < 4; ++i)
            sources[i] = borderIndex(i < 2 ? i - 2 : size + i - 2, size, axis.border);
    }

    __device__ int operator()(int index) const {
        return index < 0       ? (index == -1 ? sources[1] : sources[0])
               : index < size  ? index
               : index == size ? sources[2]
                               : sources[3];
    }
};

struct Job {
    Mean3x3Plan plan;
    Outside columns;
    Outside rows;
    View src;
    View dst;
    bool redoesSide[2];
};

template <int Channels>
__device__ __forceinline__ uint8_t meanAtSide(const Job& job, int x, int y, int channel) {
    uint32_t sum = 0;
#pragma unroll
    for (int tap = 0; tap < 9; ++tap) {
        const int column = job.columns(job.plan.x.first + x + tap % 3);
        const int row = job.rows(job.plan.y.first + y + tap / 3);
        if (column != kNoPixel && row != kNoPixel)
            sum += job.src.row(row)[column * Channels + channel];
    }
    return static_cast<uint8_t>(
        SmallMean::of(job.plan.x.counted(x) * job.plan.y.counted(y)).scaled(sum) >> 16);
}

constexpr int kBandRows = 4;

template <int Channels>
__global__ void __launch_bounds__(kBlockThreads, 8) mean3x3(Tiles tiles, Job job) {
    constexpr int kInputRows = kBandRows + 2;
    const Mean3x3Plan& plan = job.plan;
    const auto [top, span] = tiles.ofWarp();
    const int spanOffset = span * kWarp * 16;
    const int center = spanOffset + laneIndex() * 16 + (plan.x.first + 1) * Channels;
    const int rowBytes = plan.x.size * Channels;
    const int height = v_min(kBandRows, tiles.rows.end - top);

    const auto sourceRow = [&, top = top](int i) {
        return job.rows(plan.y.first + top + v_min(i, height + 1));
    };
    const int firstRow = plan.y.first + top;
    const uint8_t* rows[kInputRows];
    unsigned zeroRows = 0;
    if (firstRow >= 0 && firstRow + kInputRows <= plan.y.size && height == kBandRows) {
        rows[0] = job.src.row(firstRow);
#pragma unroll
        for (int i = 1; i < kInputRows; ++i) rows[i] = rows[i - 1] + job.src.step;
    } else {
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) {
            zeroRows |= sourceRow(i) == kNoPixel ? 1 << i : 0;
            rows[i] =
                job.src.row(sourceRow(i) == kNoPixel ? clamped(firstRow + 1, 0, plan.y.size - 1)
                                                     : sourceRow(i));
        }
    }

    // Lanes get the words to their sides from their neighbours. The pixels to the sides of the
    // whole span are fetched by the first lanes, one each.
    const int spanStart = center - laneIndex() * 16;
    const int spanEnd = v_min(spanStart + kWarp * 16, rowBytes);
    const int besideRow = sourceRow(laneIndex() / 2);
    const unsigned besideStart =
        (laneIndex() % 2 == 0 ? spanStart - Channels : spanEnd) + 2 * Channels;
    awaitEarlierKernels();
    if (height <= 0) return;
    uint8_t besideBytes[Channels] = {};
#pragma unroll
    for (int c = 0; c < Channels; ++c) {
        const int column = job.columns(static_cast<int>((besideStart + c) / Channels) - 2);
        if (laneIndex() < 2 * kInputRows && column != kNoPixel && besideRow != kNoPixel) {
            besideBytes[c] =
                job.src.row(besideRow)[column * Channels + (besideStart + c) % Channels];
        }
    }
    Words<4> own[kInputRows];
    loadRows(own, rows, center, rowBytes);
    if (zeroRows != 0) {
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) {
            if ((zeroRows >> i & 1) != 0) own[i] = {};
        }
    }
    const uint32_t beside = wordsOf<uint8_t, Channels>([&](int c) { return besideBytes[c]; })[0]
                            << (laneIndex() % 2 == 0 ? 32 - 8 * Channels : 0);

    RowSums sums[kInputRows];
#pragma unroll
    for (int i = 0; i < kInputRows; ++i) {
        const uint32_t first = __shfl_sync(~0U, beside, 2 * i);
        const uint32_t left = __shfl_up_sync(~0U, own[i][3], 1);
        const uint32_t right = __shfl_down_sync(~0U, own[i][0], 1);
        const uint32_t last = __shfl_sync(~0U, beside, 2 * i + 1);
        const Words<6> window{
            laneIndex() == 0 ? first : left,      own[i][0], own[i][1], own[i][2], own[i][3],
            center + 16 >= spanEnd ? last : right};
        sums[i] = sumAcross<Channels>(window);
        if (i < 2 || i - 2 >= height) continue;
        const int counted = zeroRows != 0 ? plan.y.counted(top + i - 2) : 3;
        const SmallMean mean = counted == 3   ? SmallMean::of(9)
                               : counted == 2 ? SmallMean::of(6)
                                              : SmallMean::of(3);
        storeSpan(job.dst.row(top + i - 2), spanOffset, job.dst.cols * Channels,
                  meansOf(sums + i - 2, mean));
    }

    __syncwarp();
    const int y = top + laneIndex() / 8;
    const int channel = laneIndex() % 4;
#pragma unroll 1
    for (int side = 0; side < 2; ++side) {
        if (!(side == 0 ? job.redoesSide[0] : job.redoesSide[1])) continue;
        const int x = laneIndex() / 4 % 2 + (side == 0 ? 0 : job.dst.cols - 2);
        const int at = x * Channels + channel;
        const bool meetsBorder =
            side == 0 ? plan.x.first + x < 0 : plan.x.first + x + 2 >= plan.x.size;
        if (meetsBorder && y < top + height && channel < Channels && x < job.dst.cols &&
            at >= spanOffset && at < spanOffset + kWarp * 16) {
            job.dst.row(y)[at] = meanAtSide<Channels>(job, x, y, channel);
        }
    }
}

}  // namespace

template <>
void cudaKernel(const Mean3x3Plan& plan, const View* views, Rows rows, CudaStream stream) {
    static const bool tune = getenv("TUNE") != nullptr;
    if (tune) {
        launchSmallBox(plan, views[0], views[1], rows, stream);
        return;
    }
    const bool excludes = plan.x.border == Border::Exclude;
    const bool endsWithLane = (plan.x.size - plan.x.first - 1) * plan.channels % 16 == 0 &&
                              plan.x.first + views[BoxPlan::kDst].cols < plan.x.size;
    const Job job{plan,
                  Outside(plan.x),
                  Outside(plan.y),
                  views[BoxPlan::kSrc],
                  views[BoxPlan::kDst],
                  {excludes || plan.x.first < -1, excludes || !endsWithLane}};
    withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
        launchWarps<mean3x3<channels>>(
            Tiles(rows, kBandRows, job.dst.cols * plan.channels, kWarp * 16), stream, job);
    });
}

}  // namespace cv::pixelops::detail
