// 8-bit YUV to colour, or to grey.
#include "cuda/yuv.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr int kPixels = 8;

template <Layout Kind, int Channels>
__global__ void __launch_bounds__(kBlockThreads)
    decode(Tiles tiles, DecodePlan plan, YuvViews views) {
    const YuvSpan<Kind, kPixels> span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;

    const auto convert = [&](const auto& lumaAt, const auto& chromaAt) {
#pragma unroll
        for (int row = 0; row < span.kRows; ++row) {
            span.store(views[YuvSides::kColor].row(span.rows[row]),
                       saturatedBytes<kPixels * Channels>([&](int i) {
                           const int x = i / Channels;
                           const ChromaTerms<int> chroma(plan, centered(chromaAt(0, x)),
                                                         centered(chromaAt(1, x)));
                           return i % Channels == 3
                                      ? 255
                                      : chroma.level(i % Channels, lumaTerm(plan, lumaAt(row, x)));
                       }));
        }
    };
    const auto byte = [](const auto& words, int index) -> int {
        return words.template element<uint8_t>(index);
    };
    const int y = span.rows[0];
    const View& frame = views[YuvSides::kLuma];
    if constexpr (Kind == Layout::Packed444) {
        Words<kPixels * 3 / 4> in[1];
        span.template load<3>(in, frame);
        convert([&](int, int x) { return byte(in[0], 3 * x); },
                [&](int plane, int x) { return byte(in[0], 3 * x + 1 + plane); });
    } else if constexpr (Kind == Layout::Packed422) {
        Words<kPixels / 2> in[1];
        span.loadPairs(in, {frame.row(y)});
        in[0] = swapUnless(plan.lumaFirst, in[0]);
        convert([&](int, int x) { return byte(in[0], 2 * x); },
                [&](int plane, int x) { return byte(in[0], x / 2 * 4 + 1 + 2 * plane); });
    } else {
        Words<kPixels / 4> luma[span.kRows];
        span.template load<1>(luma, frame);
        constexpr int kPlanes = Kind == Layout::Semiplanar420 ? 1 : 2;
        const uint8_t* planes[kPlanes];
        for (int i = 0; i < kPlanes; ++i) planes[i] = chromaRow<Kind>(views.at, i, y);
        Words<kPixels / (Kind == Layout::Planar420 ? 8 : 4)> chroma[kPlanes];
        if constexpr (Kind == Layout::Planar444) {
            loadRows(chroma, planes, span.own(), span.cols);
        } else {
            span.loadPairs(chroma, planes);
        }
        convert([&](int row, int x) { return byte(luma[row], x); },
                [&](int plane, int x) {
                    return kPlanes == 1 ? byte(chroma[0], x / 2 * 2 + plane)
                                        : byte(chroma[plane % kPlanes],
                                               Kind == Layout::Planar420 ? x / 2 : x);
                });
    }
}

constexpr int kGreyPixels = 16;
using GreySpan = YuvSpan<Layout::Packed444, kGreyPixels>;

template <int Stride>
__global__ void __launch_bounds__(kBlockThreads)
    copyLuma(Tiles tiles, LumaPlan plan, YuvViews views) {
    const GreySpan span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;
    Words<kGreyPixels * Stride / 4> in[1];
    span.load<Stride>(in, views[YuvSides::kLuma]);
    if (Stride == 2) in[0] = swapUnless(plan.lumaFirst, in[0]);
    span.store(views[YuvSides::kColor].row(span.rows[0]), wordsOf<uint8_t, kGreyPixels>([&](int x) {
                   return in[0].template element<uint8_t>(x * Stride);
               }));
}

}  // namespace

template <>
void cudaKernel(const DecodePlan& plan, const View* views, Rows rows, CudaStream stream) {
    withSides(plan, [&](auto layout, auto channels) {
        constexpr Layout kKind = layout;
        YuvSpan<kKind, kPixels>::template launch<decode<kKind, channels>>(
            plan, views, plan.viewCount(), rows, stream);
    });
}

template <>
void cudaKernel(const LumaPlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.layout == Layout::Packed422)
        return GreySpan::launch<copyLuma<2>>(plan, views, 2, rows, stream);
    GreySpan::launch<copyLuma<1>>(plan, views, 2, rows, stream);
}

}  // namespace cv::pixelops::detail
