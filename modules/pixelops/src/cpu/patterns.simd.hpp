// Projector patterns.
#include <cstring>

#include "cpu/floats.hpp"
#include "math/dispatch.hpp"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

PIXELOPS_INLINE void findLevels(const PatternPlan& plan, int frame, int first,
                                int (&levels)[PatternPlan::kRun]) {
    if (frame >= plan.fringeFrames) {
        for (int i = 0; i < PatternPlan::kRun; ++i) levels[i] = plan.codeLevel(frame, first + i);
        return;
    }
    for (int i = 0; i < PatternPlan::kRun; ++i) levels[i] = plan.halfCosine(frame, first + i);
    for (int i = 0; i < PatternPlan::kRun; i += kWords)
        v_store(levels + i,
                v_round(plan.fringeLevel(Floats<float>{loadAs<float>(levels + i)}).lanes));
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const PatternPlan& plan, const View* views, Rows rows) {
    withType<uint8_t, uint16_t>(plan.depth, [&]<class T>() {
        for (int frame = 0; frame < plan.frames; ++frame) {
            for (int run = rows.begin; run < rows.end; ++run) {
                const int first = run * PatternPlan::kRun;
                int levels[PatternPlan::kRun];
                findLevels(plan, frame, first, levels);
                T* const out = views[0].row<T>(frame) + first;
                for (int i = 0, count = v_min(PatternPlan::kRun, views[0].cols - first); i < count;
                     ++i)
                    out[i] = static_cast<T>(levels[i]);
            }
        }
    });
}

template <>
void cpuKernel<kTier>(const SpreadPlan& plan, const View* views, Rows rows) {
    withType<uint8_t, uint16_t>(plan.depth, [&]<class T>() {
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
