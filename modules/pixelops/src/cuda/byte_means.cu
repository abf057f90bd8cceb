// Means of up to 255 bytes, whose sums fit half a word. Down the columns a word holds two samples
// of a row, and along the rows one sample of two rows, so a block does twice the rows for the same
// work.
#include "cuda/box_sums.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr int kRows = 2 * kBandRows;

struct Halves {
    uint32_t even;
    uint32_t odd;

    __device__ Halves operator+(const Halves& other) const {
        return {even + other.even, odd + other.odd};
    }
    __device__ Halves operator-(const Halves& other) const {
        return {even - other.even, odd - other.odd};
    }
};

__global__ void __launch_bounds__(kBlockThreads)
    byteMeans(Tiles tiles, BoxPlan plan, Layout layout, ByteMean mean, View src, View dst) {
    extern __shared__ __align__(16) uint32_t memory[];
    __shared__ int rowTable[255 + kRows];
    const Band band(tiles, layout, dst.cols * plan.channels);
    const auto [top, height, first, count] = band;
    band.forGroups<uint8_t>(plan, layout, src, rowTable, [&](int at, const auto& load) {
        Halves sums[kRows];
        sumWindows<true>(sums, plan.y.window, [&](int tap) {
            const uint32_t bytes = load(tap)[0];
            return Halves{bytes & 0x00ff00ff, __byte_perm(bytes, 0, 0x4341)};
        });
#pragma unroll
        for (int i = 0; i < kBandRows; ++i) {
            const Halves upper = sums[2 * i];
            const Halves lower = sums[2 * i + 1];
            *reinterpret_cast<uint4*>(memory + i * layout.rowSamples() + at) = {
                __byte_perm(upper.even, lower.even, 0x5410),
                __byte_perm(upper.odd, lower.odd, 0x5410),
                __byte_perm(upper.even, lower.even, 0x7632),
                __byte_perm(upper.odd, lower.odd, 0x7632)};
        }
    });
    const int y = top + 2 * warpIndex();
    if (y >= tiles.rows.end) return;

    const uint32_t* const sums =
        sumAlong(plan, layout, count, memory + warpIndex() * layout.rowSamples());
    uint8_t* const outs[] = {dst.row(y) + first, dst.row(y + 1) + first};
    for (int at = laneIndex() * kGroup; at < count; at += kWarp * kGroup) {
        const uint4 pairs = *reinterpret_cast<const uint4*>(sums + at);
#pragma unroll
        for (int row = 0; row < 2; ++row) {
            if (y + row >= tiles.rows.end) break;
            const auto scaled = [&](uint32_t pair) {
                return mean.scaled(row == 0 ? pair & 0xffff : pair >> 16);
            };
            const uint32_t means =
                gatherBytes<3>(scaled(pairs.x), scaled(pairs.y), scaled(pairs.z), scaled(pairs.w));
            if (misalignment(outs[row], 4) == 0 && at + kGroup <= count) {
                *reinterpret_cast<uint32_t*>(outs[row] + at) = means;
                continue;
            }
#pragma unroll
            for (int i = 0; i < kGroup; ++i) {
                if (at + i < count) outs[row][at + i] = static_cast<uint8_t>(means >> (8 * i));
            }
        }
    }
}

}  // namespace

void launchByteMeans(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
                     CudaStream stream) {
    const Layout layout = layoutFor<uint32_t>(plan);
    const Tiles tiles(rows, kRows, dst.cols * plan.channels, layout.span);
    launchBlocks<byteMeans>({tiles.count(), kBlockThreads, tileBytes<uint32_t>(layout)}, stream,
                            tiles, plan, layout, ByteMean(plan.x.window * plan.y.window), src, dst);
}

}  // namespace cv::pixelops::detail
