// YUV of more than 8 bits, a float for each sample.
#include "cuda/yuv.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr int kPixels = 4;
using FullSpan = YuvSpan<Layout::Packed444, kPixels>;
using P010Span = YuvSpan<Layout::Semiplanar420, kPixels>;

template <class T, int From, int To>
__global__ void __launch_bounds__(kBlockThreads) mix(Tiles tiles, DeepPlan plan, YuvViews views) {
    const FullSpan span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;
    const View src = plan.encodes ? views[YuvSides::kColor] : views[YuvSides::kLuma];
    const View dst = plan.encodes ? views[YuvSides::kLuma] : views[YuvSides::kColor];
    WordsOf<T, kPixels * From> in[1];
    span.load<From * sizeof(T)>(in, src);
    span.store(dst.row(span.rows[0]), wordsOf<T, kPixels * To>([&](int i) {
                   const auto read = [&](int c) { return realAt<T>(in[0], i / To * From + c); };
                   return i % To == 3 ? kOpaque<T>
                                      : roundedTo<T>(plan.mix(i % To, read(0), read(1), read(2)));
               }));
}

template <class T, int Channels>
__global__ void __launch_bounds__(kBlockThreads)
    toP010(Tiles tiles, DeepPlan plan, YuvViews views) {
    const P010Span span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;
    WordsOf<T, kPixels * Channels> in[2];
    span.load<Channels * sizeof(T)>(in, views[YuvSides::kColor]);
    const auto read = [&](int row, int x, int c) { return realAt<T>(in[row], x * Channels + c); };
    const auto tenBits = [](float level) {
        return static_cast<uint16_t>(v_max(v_min(v_round(level), kP010Highest), 0) << kP010Shift);
    };
#pragma unroll
    for (int row = 0; row < 2; ++row) {
        span.store(
            views[YuvSides::kLuma].row(span.rows[row]), wordsOf<uint16_t, kPixels>([&](int x) {
                return tenBits(plan.mix(0, read(row, x, 0), read(row, x, 1), read(row, x, 2)));
            }));
    }
    span.storePairs(chromaRow<Layout::Semiplanar420>(views.at, 0, span.rows[0]),
                    wordsOf<uint16_t, kPixels>([&](int i) {
                        const int left = i / 2 * 2;
                        const auto block = [&](int c) {
                            const float column = read(0, left, c) + read(1, left, c);
                            return column + (span.own() + left + 1 < span.cols
                                                 ? read(0, left + 1, c) + read(1, left + 1, c)
                                                 : column);
                        };
                        return tenBits(plan.mix(1 + i % 2, block(0), block(1), block(2)));
                    }));
}

template <class T, int Channels>
__global__ void __launch_bounds__(kBlockThreads)
    fromP010(Tiles tiles, DeepPlan plan, YuvViews views) {
    const P010Span span(tiles, views);
    awaitEarlierKernels();
    if (!span.exists) return;
    WordsOf<uint16_t, kPixels> luma[2];
    WordsOf<uint16_t, kPixels> chroma[1];
    span.load<2>(luma, views[YuvSides::kLuma]);
    span.loadPairs(chroma, {chromaRow<Layout::Semiplanar420>(views.at, 0, span.rows[0])});
    const auto tenBits = [](const auto& words, int i) {
        return static_cast<float>(words.template element<uint16_t>(i) >> kP010Shift);
    };
#pragma unroll
    for (int row = 0; row < 2; ++row) {
        span.store(
            views[YuvSides::kColor].row(span.rows[row]), wordsOf<T, kPixels * Channels>([&](int i) {
                const int x = i / Channels;
                if (i % Channels == 3) return kOpaque<T>;
                return roundedTo<T>(plan.mix(i % Channels, v_max(tenBits(luma[row], x), plan.black),
                                             tenBits(chroma[0], x / 2 * 2),
                                             tenBits(chroma[0], x / 2 * 2 + 1)));
            }));
    }
}

template <int Channels>
void launchDeep(const DeepPlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.layout == Layout::Packed444) {
        withType<uint16_t, float>(plan.color, [&]<class T>() {
            if (plan.encodes)
                return FullSpan::launch<mix<T, Channels, 3>>(plan, views, 2, rows, stream);
            FullSpan::launch<mix<T, 3, Channels>>(plan, views, 2, rows, stream);
        });
    } else {
        withType<uint8_t, uint16_t>(plan.color, [&]<class T>() {
            if (plan.encodes)
                return P010Span::launch<toP010<T, Channels>>(plan, views, 3, rows, stream);
            P010Span::launch<fromP010<T, Channels>>(plan, views, 3, rows, stream);
        });
    }
}

}  // namespace

template <>
void cudaKernel(const DeepPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withConstant<3, 4>(plan.channels,
                       [&](auto channels) { launchDeep<channels>(plan, views, rows, stream); });
}

}  // namespace cv::pixelops::detail
