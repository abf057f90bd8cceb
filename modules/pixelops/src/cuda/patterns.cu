// Projector patterns. A thread works out one level; then a lane spreads 16 bytes down a few rows.
#include "cuda/planes.cuh"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kSpreadRows = 4;

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    findLevels(Tiles tiles, PatternPlan plan, View levels) {
    const auto [frame, span] = tiles.ofWarp();
    const int at = span * kWarp + laneIndex();
    awaitEarlierKernels();
    if (frame < plan.frames && at < levels.cols)
        levels.row<T>(frame)[at] = static_cast<T>(plan.level(frame, at));
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    spread(Tiles tiles, SpreadPlan plan, View levels, Planes<> frames) {
    const auto [top, span] = tiles.ofWarp();
    const int bottom = v_min(top + kSpreadRows, tiles.rows.end);
    const int rowBytes = frames.cols * static_cast<int>(sizeof(T));
    awaitEarlierKernels();
    for (int frame = 0; frame < plan.frames; ++frame) {
        Words<4> words[1]{};
        if (!plan.horizontal)
            loadRows(words, {levels.row(frame)}, (span * kWarp + laneIndex()) * 16, rowBytes);
        for (int y = top; y < bottom; ++y) {
            if (plan.horizontal)
                words[0] = wordsOf<T, 16 / sizeof(T)>(
                    [level = levels.row<T>(frame)[y]](int /*i*/) { return level; });
            storeSpan(frames.row(frame, y), span * kWarp * 16, rowBytes, words[0]);
        }
    }
}

}  // namespace

template <>
void cudaKernel(const PatternPlan& plan, const View* views, Rows /*all*/, CudaStream stream) {
    withType<uint8_t, uint16_t>(plan.depth, [&]<class T>() {
        launchWarps<findLevels<T>>(Tiles({0, plan.frames}, 1, views[0].cols, kWarp), stream, plan,
                                   views[0]);
    });
}

template <>
void cudaKernel(const SpreadPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withType<uint8_t, uint16_t>(plan.depth, [&]<class T>() {
        launchWarps<spread<T>>(Tiles(rows, kSpreadRows, views[0].cols, kWarp * 16 / sizeof(T)),
                               stream, plan, views[plan.frames], Planes<>(views, plan.frames));
    });
}

}  // namespace cv::pixelops::detail
