// Projector patterns.
#include <cstring>

#include "cpu/simd.hpp"
#include "math/dispatch.hpp"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {

template <>
void cpuKernel<kTier>(const PatternPlan& plan, const View* views, Rows rows) {
    withType<uint8_t, uint16_t>(plan.depth, [&](auto sample) {
        using T = decltype(sample);
        const int end = v_min(rows.end * PatternPlan::kRun, views[0].cols);
        for (int frame = 0; frame < plan.frames; ++frame) {
            for (int at = rows.begin * PatternPlan::kRun; at < end; ++at)
                views[0].row<T>(frame)[at] = static_cast<T>(plan.level(frame, at));
        }
    });
}

template <>
void cpuKernel<kTier>(const SpreadPlan& plan, const View* views, Rows rows) {
    withType<uint8_t, uint16_t>(plan.depth, [&](auto sample) {
        using T = decltype(sample);
        for (int frame = 0; frame < plan.frames; ++frame) {
            const View view = views[frame];
            const T* const levels = views[plan.frames].row<T>(frame);
            for (int y = rows.begin; y < rows.end; ++y) {
                T* const row = view.row<T>(y);
                if (!plan.horizontal) {
                    std::memcpy(row, levels, sizeof(T) * view.cols);
                    continue;
                }
                const T level = levels[y];
                for (int x = 0; x < view.cols; ++x) row[x] = level;
            }
        }
    });
}

}  // namespace cv::pixelops::detail
