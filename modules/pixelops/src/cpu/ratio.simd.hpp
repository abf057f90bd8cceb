// The three-step ratio. Ranking is done in the frames' own type, where a register holds the most
// pixels; only the three numbers that the phase needs are widened to floats.
#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/dispatch.hpp"
#include "math/ratio.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

template <class T, bool WithSector, bool WithSorted>
PIXELOPS_INLINE void ratioBlock(const T* i1, const T* i2, const T* i3, float* phase,
                                uint8_t* sector, T* sorted) {
    v_int32 sectors[4];
    PIXELOPS_UNROLL
    for (ptrdiff_t x = 0; x < kLanes<uint8_t>; x += kLanes<T>) {
        const auto ranking = rank(vx_load(i1 + x), vx_load(i2 + x), vx_load(i3 + x));
        if constexpr (WithSorted) {
            v_store_interleave(sorted + 3 * x, ranking.low, ranking.middle, ranking.high);
        }
        if constexpr (WithSector && sizeof(T) == 1) v_store(sector, ranking.sector);
        const auto range = ranking.high - ranking.low;
        PIXELOPS_UNROLL
        for (int part = 0; part < kParts<T>; ++part) {
            const v_float32 number = floatsOf(ranking.sector, part);
            const v_float32 fraction = floatsOf(ranking.progress, part) / floatsOf(range, part);
            v_store(phase + x + ptrdiff_t{part} * kWords, ratioPhase(number, fraction));
            sectors[x / kWords + part] = v_trunc(number);
        }
    }
    if constexpr (WithSector && sizeof(T) > 1) v_store(sector, packBytes(sectors));
}

template <class T, bool WithSector, bool WithSorted>
void ratioRows(const View* views, Rows rows) {
    constexpr int kBytes = sizeof(T);
    for (int y = rows.begin; y < rows.end; ++y) {
        forBlocks<kLanes<uint8_t>>(
            views[RatioPlan::kPhase].cols,
            [](void* i1, void* i2, void* i3, void* phase, uint8_t* sector, void* sorted)
                PIXELOPS_INLINED {
                    ratioBlock<T, WithSector, WithSorted>(
                        static_cast<T*>(i1), static_cast<T*>(i2), static_cast<T*>(i3),
                        static_cast<float*>(phase), sector, static_cast<T*>(sorted));
                },
            In<kBytes>{views[RatioPlan::kFirst].row(y)},
            In<kBytes>{views[RatioPlan::kSecond].row(y)},
            In<kBytes>{views[RatioPlan::kThird].row(y)}, Out<4>{views[RatioPlan::kPhase].row(y)},
            Out<(WithSector ? 1 : 0)>{views[RatioPlan::kSector].row(y)},
            Out<(WithSorted ? 3 * kBytes : 0)>{views[RatioPlan::kSorted].row(y)});
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const RatioPlan& plan, const View* views, Rows rows) {
    withFlag(views[RatioPlan::kSector].present(), [&](auto sector) {
        withFlag(views[RatioPlan::kSorted].present(), [&](auto sorted) {
            constexpr bool kSector = decltype(sector)::value;
            constexpr bool kSorted = decltype(sorted)::value;
            withType<uint8_t, uint16_t, float>(
                plan.depth, [&]<class T>() { ratioRows<T, kSector, kSorted>(views, rows); });
        });
    });
}

}  // namespace cv::pixelops::detail
