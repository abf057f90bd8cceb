// The floor. It reads a short row, then writes one whose value depends on what it read.
#include "cpu/blocks.hpp"
#include "math/floor.hpp"

namespace cv::pixelops::detail {

template <>
void cpuKernel<kTier>(const FloorPlan& /*plan*/, const View* views, Rows rows) {
    const View src = views[FloorPlan::kSrc];
    const View dst = views[FloorPlan::kDst];
    constexpr int kUnit = FloorPlan::kRowUnit;
    for (int y = rows.begin; y < rows.end; ++y) {
        const In<1> in{src.row(y)};
        const Out<1> out{dst.row(y)};
        v_uint8 mixed = vx_setzero_u8();
        for (int x = 0; x < v_max(src.cols, dst.cols); x += kUnit) {
            const uint8_t* const from = x < src.cols ? in.at<kUnit>(x) : nullptr;
            uint8_t* const to = x < dst.cols ? out.at<kUnit>(x) : nullptr;
            PIXELOPS_UNROLL
            for (int i = 0; i < kUnit; i += CV_SIMD_WIDTH) {
                if (from != nullptr) mixed = mixed ^ vx_load(from + i);
                if (to != nullptr) v_store(to + i, mixed);
            }
        }
        v_store(dst.row(y), mixed);
    }
}

}  // namespace cv::pixelops::detail
