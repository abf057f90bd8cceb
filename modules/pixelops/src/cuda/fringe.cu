// The three-step ratio. A lane takes four pixels, so that its phases, which are most of the
// traffic, leave in one 16-byte store.
#include "cuda/words.cuh"
#include "math/fringe.hpp"

namespace cv::pixelops::detail {
namespace {

template <class T, bool Aligned, int kPixels>
__global__ void __launch_bounds__(kBlockThreads) ratio(Tiles tiles, Views<6> views) {
    using Value = std::conditional_t<std::is_same_v<T, float>, float, int>;
    constexpr int kBytes = sizeof(T);
    constexpr int kWords = kPixels * kBytes / 4;
    const auto [y, span] = tiles.ofWarp();
    const int cols = views[RatioPlan::kPhase].cols;
    const int first = span * kWarp * kPixels;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    Words<kWords> frames[3];
    loadRows<Aligned>(frames, {views[0].row(y), views[1].row(y), views[2].row(y)},
                      (first + laneIndex() * kPixels) * kBytes, cols * kBytes);

    Words<kPixels> phases{};
    Words<kPixels / 4> sectors{};
    Words<3 * kWords> sorted{};
#pragma unroll
    for (int i = 0; i < kPixels; ++i) {
        const auto ranking =
            rank<Value>(frames[0].template element<T>(i), frames[1].template element<T>(i),
                        frames[2].template element<T>(i));
        const auto progress = static_cast<float>(ranking.progress);
        const auto range = static_cast<float>(ranking.high - ranking.low);
        // The quick division is within 2 ulp, but not for the extreme ranges that floats can have.
        const float fraction =
            std::is_same_v<T, float> ? progress / range : __fdividef(progress, range);
        phases.put(i, ratioPhase(static_cast<float>(ranking.sector), fraction));
        sectors.put(i, static_cast<uint8_t>(ranking.sector));
        sorted.put(3 * i, static_cast<T>(ranking.low));
        sorted.put(3 * i + 1, static_cast<T>(ranking.middle));
        sorted.put(3 * i + 2, static_cast<T>(ranking.high));
    }

    storeSpan(views[RatioPlan::kPhase].row(y), first * 4, cols * 4, phases);
    if (views[RatioPlan::kSector].present()) {
        storeSpan(views[RatioPlan::kSector].row(y), first, cols, sectors);
    }
    if (views[RatioPlan::kSorted].present()) {
        storeSpan(views[RatioPlan::kSorted].row(y), first * 3 * kBytes, cols * 3 * kBytes, sorted);
    }
}

template <class T>
void launchRatio(const View* views, Rows rows, CudaStream stream) {
    withFlag(isAligned(views[0]) && isAligned(views[1]) && isAligned(views[2]), [&](auto aligned) {
        withConstant<4, 8, 16>(sizeof(T) == 4 ? 4 : gTune[7], [&](auto pixels) {
            launchWarps<ratio<T, decltype(aligned)::value, pixels>>(
                Tiles(rows, 1, views[0].cols, kWarp * pixels), stream, Views<6>(views));
        });
    });
}

}  // namespace

template <>
void cudaKernel(const RatioPlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.sampleBytes == 1) launchRatio<uint8_t>(views, rows, stream);
    if (plan.sampleBytes == 2) launchRatio<uint16_t>(views, rows, stream);
    if (plan.sampleBytes == 4) launchRatio<float>(views, rows, stream);
}

}  // namespace cv::pixelops::detail
