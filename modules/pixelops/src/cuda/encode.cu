// Colour to 8-bit YUV. A component is two dp2a instructions a pixel.
#include "cuda/yuv.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr int kPixels = 8;

//! The pixel's fourth byte has no weight, so it may be anything.
__device__ __forceinline__ int addWeighted(int sum, const Component& component, uint32_t pixel) {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(component.pair(0, 1)), "r"(pixel));
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(component.pair(2, 3)), "r"(pixel));
    return sum;
}

//! Chroma is the mean of 2^Log2Pixels pixels.
template <Layout Kind, int Channels, int Log2Pixels>
__global__ void __launch_bounds__(kBlockThreads)
    encode(Tiles tiles, EncodePlan plan, YuvViews views) {
    const YuvSpan<Kind, kPixels> span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;

    Words<kPixels * Channels / 4> in[span.kRows];
    span.template load<Channels>(in, views[YuvSides::kColor]);
    const auto luma = [&](int row, int x) {
        return componentLevel<0>(addWeighted(plan.components[0].bias, plan.components[0],
                                             in[row].bytesFrom(x * Channels)));
    };
    const auto chroma = [&](int plane, int x) {
        const Component& component = plan.components[1 + plane];
        int sum = component.bias << Log2Pixels;
#pragma unroll
        for (int i = 0; i < 1 << Log2Pixels; ++i)
            sum = addWeighted(sum, component, in[i / 2].bytesFrom((x + i % 2) * Channels));
        return componentLevel<Log2Pixels>(sum);
    };

    const int y = span.rows[0];
    const View& frame = views[YuvSides::kLuma];
    if constexpr (Kind == Layout::Packed444) {
        span.store(frame.row(y), saturatedBytes<3 * kPixels>([&](int i) {
                       return i % 3 == 0 ? luma(0, i / 3) : chroma(i % 3 - 1, i / 3);
                   }));
    } else if constexpr (Kind == Layout::Packed422) {
        span.storePairs(frame.row(y),
                        swapUnless(plan.lumaFirst, saturatedBytes<2 * kPixels>([&](int i) {
                                       return i % 2 == 0 ? luma(0, i / 2)
                                                         : chroma(i / 2 % 2, i / 4 * 2);
                                   })));
    } else {
#pragma unroll
        for (int row = 0; row < span.kRows; ++row) {
            span.store(frame.row(span.rows[row]),
                       saturatedBytes<kPixels>([&](int x) { return luma(row, x); }));
        }
#pragma unroll
        for (int plane = 0; plane < (Kind == Layout::Semiplanar420 ? 1 : 2); ++plane) {
            uint8_t* const row = chromaRow<Kind>(views.at, plane, y);
            if constexpr (Kind == Layout::Planar444) {
                span.store(row, saturatedBytes<kPixels>([&](int x) { return chroma(plane, x); }));
            } else if constexpr (Kind == Layout::Planar420) {
                span.storePairs(
                    row, saturatedBytes<kPixels / 2>([&](int i) { return chroma(plane, 2 * i); }));
            } else {
                span.storePairs(
                    row, saturatedBytes<kPixels>([&](int i) { return chroma(i % 2, i / 2 * 2); }));
            }
        }
    }
    if constexpr (halvesColumns(Kind)) {
        __syncwarp();
        if (span.hasLoneColumn())
            encodeLastColumn<Kind>(plan, views.at, y, span.rows[span.kRows - 1]);
    }
}

}  // namespace

template <>
void cudaKernel(const EncodePlan& plan, const View* views, Rows rows, CudaStream stream) {
    withSides(plan, [&](auto layout, auto channels) {
        constexpr Layout kKind = layout;
        using Span = YuvSpan<kKind, kPixels>;
        if constexpr (kKind == Layout::Planar420) {
            if (!plan.averages)
                return Span::template launch<encode<kKind, channels, 0>>(
                    plan, views, plan.viewCount(), rows, stream);
        }
        constexpr int kLog2Pixels = halvesRows(kKind) ? 2 : halvesColumns(kKind) ? 1 : 0;
        Span::template launch<encode<kKind, channels, kLog2Pixels>>(plan, views, plan.viewCount(),
                                                                    rows, stream);
    });
}

}  // namespace cv::pixelops::detail
