// The histogram of a phase. Lanes find the bins, and scalars count them.
#include "cpu/floats.hpp"
#include "math/histogram.hpp"

namespace cv::pixelops::detail {

template <>
void cpuKernel<kTier>(const HistogramPlan& plan, const View* views, Rows rows) {
    const View& src = views[HistogramPlan::kSrc];
    for (int part = rows.begin; part < rows.end; ++part) {
        // Neighbours share a bin, and would wait for one another's counts in a single table.
        int counts[4][kMaxErrors + 1] = {};
        const Rows own = partOf(src.rows, part, plan.parts);
        for (int y = own.begin; y < own.end; ++y) {
            const float* const phases = src.row<float>(y);
            int x = 0;
            for (; x + kWords <= src.cols; x += kWords) {
                int bins[kWords];
                v_store(bins, v_trunc(plan.binOf(Floats<float>{vx_load(phases + x)}).lanes));
                PIXELOPS_UNROLL
                for (int i = 0; i < kWords; ++i) ++counts[i % 4][bins[i]];
            }
            for (; x < src.cols; ++x) ++counts[0][static_cast<int>(plan.binOf(phases[x]))];
        }
        for (int bin = 0; bin < plan.bins; ++bin) {
            views[HistogramPlan::kDst].row<int>(part)[bin] =
                counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin];
        }
    }
}

}  // namespace cv::pixelops::detail
