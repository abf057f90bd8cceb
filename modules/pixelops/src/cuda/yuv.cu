// Colour to YUV. A lane takes 16 pixels, which is a whole number of 16-byte accesses in every
// plane, and in 4:2:0 it takes them from two rows. A component is two dp2a instructions a pixel.
#include "cuda/words.cuh"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {
namespace {

//! The pixel's fourth byte has no weight, so it may be anything.
__device__ __forceinline__ int addWeighted(int sum, const Component& component, uint32_t pixel) {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(component.pair(0, 1)), "r"(pixel));
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(component.pair(2, 3)), "r"(pixel));
    return sum;
}

__device__ __forceinline__ int levelOf(const Component& component, uint32_t pixel) {
    return componentLevel<0>(addWeighted(component.bias, component, pixel));
}

//! Byte i of the result is level(i), saturated.
template <int Count, class Level>
__device__ __forceinline__ Words<Count> bytesOf(const Level& level) {
    Words<Count> words;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
        words[i] =
            saturateBytes(level(4 * i), level(4 * i + 1), level(4 * i + 2), level(4 * i + 3));
    }
    return words;
}

template <int Channels, bool Aligned, int kPixels>
__global__ void __launch_bounds__(kBlockThreads)
    toPacked(Tiles tiles, YuvPlan plan, View src, View dst) {
    const auto [y, span] = tiles.ofWarp();
    const int first = span * kWarp * kPixels;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    Words<kPixels * Channels / 4> in[1];
    loadRows<Aligned>(in, {src.row(y)}, (first + laneIndex() * kPixels) * Channels,
                      src.cols * Channels);
    storeSpan(dst.row(y), first * 3, dst.cols * 3, bytesOf<kPixels * 3 / 4>([&](int byte) {
                  return levelOf(plan.components[byte % 3], in[0].bytesFrom(byte / 3 * Channels));
              }));
}

template <int Channels, bool Aligned, bool Averaged, int kPixels>
__global__ void __launch_bounds__(kBlockThreads)
    toPlanar(Tiles tiles, YuvPlan plan, Views<6> views) {
    const View& src = views[YuvPlan::kSrc];
    const auto [y, span] = tiles.ofWarp();
    const int first = span * kWarp * kPixels;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    // A lone last row or column is paired with itself, which leaves the mean as it should be.
    const int rows[] = {y, v_min(y + 1, src.rows - 1)};
    const int rowBytes = src.cols * Channels;
    Words<kPixels * Channels / 4> in[2];
    loadRows<Aligned>(in, {src.row(rows[0]), src.row(rows[1])},
                      (first + laneIndex() * kPixels) * Channels, rowBytes,
                      [=](int at) { return at < rowBytes + Channels ? at - Channels : kNoByte; });
    const auto pixel = [&](int row, int x) { return in[row].bytesFrom(x * Channels); };

#pragma unroll
    for (int row = 0; row < 2; ++row) {
        storeSpan(views[YuvPlan::kLuma].row(rows[row]), first, src.cols,
                  bytesOf<kPixels / 4>(
                      [&](int x) { return levelOf(plan.components[0], pixel(row, x)); }));
    }
#pragma unroll
    for (int plane = 0; plane < 2; ++plane) {
        const Component& component = plan.components[1 + plane];
        const auto level = [&](int x) {
            if constexpr (!Averaged) return levelOf(component, pixel(0, 2 * x));
            int sum = component.bias << 2;
#pragma unroll
            for (int i = 0; i < 4; ++i)
                sum = addWeighted(sum, component, pixel(i / 2, 2 * x + i % 2));
            return componentLevel<2>(sum);
        };
        storeSpan(chromaRow(views.at + YuvPlan::kChroma + 2 * plane, y / 2), first / 2,
                  ceilDiv(src.cols, 2), bytesOf<kPixels / 8>(level));
    }
}

template <int Channels, bool Aligned>
void launchYuv(const YuvPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[YuvPlan::kSrc];
    withConstant<8, 16>(gTune[8], [&](auto pixels) {
        constexpr int kPixels = decltype(pixels)::value;
        if (plan.chroma == Chroma::Full) {
            launchWarps<toPacked<Channels, Aligned, kPixels>>(
                Tiles(rows, 1, src.cols, kWarp * kPixels), stream, plan, src,
                views[YuvPlan::kLuma]);
            return;
        }
        withFlag(plan.chroma == Chroma::Averaged, [&](auto averaged) {
            launchWarps<toPlanar<Channels, Aligned, averaged, kPixels>>(
                Tiles(rows, 2, src.cols, kWarp * kPixels), stream, plan, Views<6>(views));
        });
    });
}

}  // namespace

template <>
void cudaKernel(const YuvPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withConstant<3, 4>(plan.channels, [&](auto channels) {
        withFlag(isAligned(views[YuvPlan::kSrc]), [&](auto aligned) {
            launchYuv<decltype(channels)::value, aligned>(plan, views, rows, stream);
        });
    });
}

}  // namespace cv::pixelops::detail
