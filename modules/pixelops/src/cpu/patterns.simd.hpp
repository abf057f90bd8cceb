// Projector patterns. A frame varies in one direction only, so most of it is copied or filled.
#include "cpu/simd.hpp"
#include "math/dispatch.hpp"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {

template <>
void cpuKernel<kTier>(const PatternPlan& plan, const View* views, Rows rows) {
    withType<uint8_t, uint16_t>(plan.depth, [&](auto sample) {
        using T = decltype(sample);
        for (int frame = 0; frame < plan.frames; ++frame) {
            const View view = views[frame];
            for (int y = rows.begin; y < rows.end; ++y) {
                T* const row = view.row<T>(y);
                if (plan.horizontal) {
                    const auto level = static_cast<T>(plan.level(frame, y));
                    for (int x = 0; x < view.cols; ++x) row[x] = level;
                } else if (y == rows.begin) {
                    for (int x = 0; x < view.cols; ++x)
                        row[x] = static_cast<T>(plan.level(frame, x));
                } else {
                    std::memcpy(row, view.row(rows.begin), sizeof(T) * view.cols);
                }
            }
        }
    });
}

}  // namespace cv::pixelops::detail
