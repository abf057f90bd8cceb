// The panorama. A thread keeps one column, so it works out one direction. A warp covers a few
// columns by a few rows, a compact patch of the source at any angle, so that its loads share cache
// lines. The block's tile is collected in shared memory and leaves in whole rows.
#include "cuda/sampler.cuh"
#include "math/polar.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kThreads = 256;

template <int Channels, bool Linear, int kWarpColumns, int kSteps>
__global__ void __launch_bounds__(kThreads)
    unwrap(Tiles tiles, PanoramaPlan plan, View src, View dst) {
    constexpr int kWarpRows = kWarp / kWarpColumns;
    constexpr int kTileColumns = kWarpColumns * kThreads / kWarp;
    constexpr int kTileRows = kWarpRows * kSteps;
    // The padding puts a warp's rows in different banks.
    __shared__ __align__(16) uint8_t tile[kTileRows][kTileColumns * Channels + 32];

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * kTileColumns;
    const int column = warpIndex() * kWarpColumns + laneIndex() % kWarpColumns;
    const int firstRow = laneIndex() / kWarpColumns;
    const Ray ray = rayOf(plan, left + column);
    const auto put = [&](int row, uint32_t pixel) {
        uint8_t* const out = tile[row] + column * Channels;
        if constexpr (Channels == 4) {
            *reinterpret_cast<uint32_t*>(out) = pixel;
        } else {
#pragma unroll
            for (int c = 0; c < Channels; ++c) out[c] = static_cast<uint8_t>(pixel >> (8 * c));
        }
    };
    const RayAxis x{ray.x.exactAt(top + firstRow), ray.x.step};
    const RayAxis y{ray.y.exactAt(top + firstRow), ray.y.step};
    constexpr int kLast = (kSteps - 1) * kWarpRows;
    awaitEarlierKernels();

    // The interior is convex, so a ray whose ends are inside stays inside.
    if (isInterior(src, x.at(0), y.at(0)) && isInterior(src, x.at(kLast), y.at(kLast))) {
        uint32_t pixels[kSteps];
#pragma unroll
        for (int i = 0; i < kSteps; ++i) {
            pixels[i] =
                sampleInterior<Channels, Linear>(src, x.at(i * kWarpRows), y.at(i * kWarpRows));
        }
#pragma unroll
        for (int i = 0; i < kSteps; ++i) put(firstRow + i * kWarpRows, pixels[i]);
    } else {
#pragma unroll 4
        for (int row = 0; row <= kLast; row += kWarpRows) {
            put(firstRow + row, sampleAnywhere<Channels, Linear>(src, x.at(row), y.at(row)));
        }
    }
    __syncthreads();

    constexpr int kRowLanes = kThreads / kTileRows;
    const int row = static_cast<int>(threadIdx.x) / kRowLanes;
    if (top + row < tiles.rows.end) {
        flush<kRowLanes>(dst.row(top + row) + left * Channels, tile[row],
                         v_min(kTileColumns, dst.cols - left) * Channels);
    }
}

}  // namespace

template <>
void cudaKernel(const PanoramaPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& dst = views[PanoramaPlan::kDst];
    withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
        withFlag(plan.linear, [&](auto linear) {
            withConstant<808, 816, 1608, 1616, 3208, 3216>(gTune[9], [&](auto shape) {
                constexpr int wc = shape / 100, steps = shape % 100;
                const Tiles tiles(rows, 32 / wc * steps, dst.cols, wc * 8);
                launchBlocks<unwrap<decltype(channels)::value, decltype(linear)::value, wc, steps>>(
                    tiles.count(), kThreads, stream, tiles, plan, views[PanoramaPlan::kSrc], dst);
            });
        });
    });
}

}  // namespace cv::pixelops::detail
