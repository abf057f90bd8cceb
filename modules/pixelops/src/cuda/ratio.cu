// The three-step ratio. A lane takes a few adjacent pixels from each frame.
#include "cuda/words.cuh"
#include "math/ratio.hpp"

namespace cv::pixelops::detail {
namespace {

template <class T, int Pixels>
__global__ void __launch_bounds__(kBlockThreads) ratio(Tiles tiles, Views<6> views) {
    using Value = std::conditional_t<std::is_same_v<T, float>, float, int>;
    constexpr int kBytes = sizeof(T);
    const auto [y, span] = tiles.ofWarp();
    const int cols = views[RatioPlan::kPhase].cols;
    const int first = span * kWarp * Pixels;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    WordsOf<T, Pixels> frames[3];
    loadRows(frames, {views[0].row(y), views[1].row(y), views[2].row(y)},
             (first + laneIndex() * Pixels) * kBytes, cols * kBytes);
    const auto value = [&](int frame, int i) -> Value {
        return frames[frame].template element<T>(i);
    };
    const auto ranked = [&](int i) { return rank(value(0, i), value(1, i), value(2, i)); };

    storeSpan(
        views[RatioPlan::kPhase].row(y), first * 4, cols * 4, wordsOf<float, Pixels>([&](int i) {
            const auto ranking = ranked(i);
            if constexpr (std::is_same_v<T, float>) {
                return ratioPhase(ranking.sector, ranking.progress / (ranking.high - ranking.low));
            } else {
                const int phase =
                    scaledPhase(value(0, i), value(1, i), value(2, i), ranking.low, ranking.high);
                return __fdividef(static_cast<float>(phase),
                                  static_cast<float>(ranking.high - ranking.low));
            }
        }));
    if (views[RatioPlan::kSector].present()) {
        storeSpan(views[RatioPlan::kSector].row(y), first, cols,
                  wordsOf<uint8_t, Pixels>(
                      [&](int i) { return static_cast<uint8_t>(ranked(i).sector); }));
    }
    if (views[RatioPlan::kSorted].present()) {
        storeSpan(views[RatioPlan::kSorted].row(y), first * 3 * kBytes, cols * 3 * kBytes,
                  wordsOf<T, 3 * Pixels>([&](int i) {
                      const auto ranking = ranked(i / 3);
                      return static_cast<T>(i % 3 == 0   ? ranking.low
                                            : i % 3 == 1 ? ranking.middle
                                                         : ranking.high);
                  }));
    }
}

}  // namespace

template <>
void cudaKernel(const RatioPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withType<uint8_t, uint16_t, float>(plan.depth, [&]<class T>() {
        constexpr int kPixels = sizeof(T) == 1 ? 8 : 4;
        launchWarps<ratio<T, kPixels>>(Tiles(rows, 1, views[0].cols, kWarp * kPixels), stream,
                                       Views<6>(views));
    });
}

}  // namespace cv::pixelops::detail
