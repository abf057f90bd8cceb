// Compression to 8 bits, and the search for a frame's peak that may come before it.
#include "cpu/levels.hpp"
#include "math/dispatch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

template <class T>
float peakOf(const View& amplitudes, Rows rows) {
    v_float32 peaks[] = {vx_setzero_f32(), vx_setzero_f32(), vx_setzero_f32(), vx_setzero_f32()};
    for (int y = rows.begin; y < rows.end; ++y) {
        const auto raise = [&](const void* samples) PIXELOPS_INLINED {
            PIXELOPS_UNROLL
            for (int i = 0; i < 4; ++i)
                peaks[i] = higherPeak(peaks[i], loadAs<float>(static_cast<const T*>(samples), i));
        };
        forBlocks<4 * kWords>(amplitudes.cols, raise, In<sizeof(T)>{amplitudes.row(y)});
    }
    return v_reduce_max(v_max(v_max(peaks[0], peaks[1]), v_max(peaks[2], peaks[3])));
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const PeakPlan& plan, const View* views, Rows rows) {
    const View& src = views[PeakPlan::kSrc];
    if (ranInNarrowerRegisters(plan, views, rows, src.cols)) return;
    // Only the highest of the peaks counts, so these parts share one.
    const Rows ofParts{partOf(src.rows, rows.begin, PeakPlan::kPeakCount).begin,
                       partOf(src.rows, rows.end - 1, PeakPlan::kPeakCount).end};
    withType<uint16_t, int16_t, int, float>(plan.depth, [&]<class T>() {
        const float peak = peakOf<T>(src, ofParts);
        for (int i = rows.begin; i < rows.end; ++i) views[PeakPlan::kPeaks].row<float>(0)[i] = peak;
    });
}

template <>
void cpuKernel<kTier>(const CompressPlan& plan, const View* views, Rows rows) {
    const View& dst = views[CompressPlan::kDst];
    const float scale = plan.isRelative
                            ? scaleFor(peakOf<float>(views[CompressPlan::kPeaks], {0, 1}))
                        : plan.depth == Depth::F32 ? 1
                                                   : 0;
    withType<uint16_t, int16_t, int, float>(plan.depth, [&]<class T>() {
        for (int y = rows.begin; y < rows.end; ++y) {
            compressRow(plan.curve, views[CompressPlan::kSrc].row<T>(y), dst.row(y), dst.cols,
                        scale);
        }
    });
}

}  // namespace cv::pixelops::detail
