// 8-bit YUV to colour. Even and odd pixels take a register of 16-bit lanes each, so that nothing is
// unpacked, and halved chroma lines up with both.
#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

using Terms = ChromaTerms<v_int16>;

//! The even or the odd bytes, each in the high byte of its lane.
PIXELOPS_INLINE v_uint16 raised(const v_uint8& bytes, int parity) {
    return parity == 0 ? as<v_uint16>(bytes) << 8 : as<v_uint16>(bytes) & splat<v_uint16>(0xff00);
}

PIXELOPS_INLINE v_int16 centered(const v_uint16& raisedChroma) {
    return as<v_int16>(raisedChroma ^ splat<v_uint16>(0x8000));
}

PIXELOPS_INLINE Terms termsOfPairs(const DecodePlan& plan, const v_uint8& pairs) {
    return {plan, centered(raised(pairs, 0)), centered(raised(pairs, 1))};
}

template <int Channels>
PIXELOPS_INLINE void storePixels(const DecodePlan& plan, const v_uint8& lumas, const Terms& even,
                                 const Terms& odd, uint8_t* out) {
    const v_uint8 aboveBlack = v_max(lumas, splat<v_uint8>(plan.black));
    const auto luma = [&](int parity) PIXELOPS_INLINED {
        return as<v_int16>(v_mul_hi(raised(aboveBlack, parity), splat<v_uint16>(plan.lumaGain)));
    };
    const auto channel = [&](int c) PIXELOPS_INLINED {
        return interleaveBytes(even.level(c, luma(0)), odd.level(c, luma(1)));
    };
    storeColor<Channels>(out, {channel(0), channel(1), channel(2)}, kOpaque<uint8_t>);
}

template <Layout Kind, int Channels>
void decodeRows(const DecodePlan plan, const View* views, Rows rows) {
    const View& color = views[YuvSides::kColor];
    const auto full = [=](uint8_t* out, const auto*... in) PIXELOPS_INLINED {
        v_uint8 samples[sizeof...(in) == 1 ? 3 : sizeof...(in)] = {vx_load(in)...};
        if constexpr (sizeof...(in) == 1) loadChannels(in..., samples);
        const auto terms = [&](int parity) PIXELOPS_INLINED {
            return Terms(plan, centered(raised(samples[1], parity)),
                         centered(raised(samples[2], parity)));
        };
        storePixels<Channels>(plan, samples[0], terms(0), terms(1), out);
    };
    const auto packed = [=](uint8_t* out, const uint8_t* in) PIXELOPS_INLINED {
        v_uint8 samples[2];
        loadChannels(in, samples);
        const Terms terms = termsOfPairs(plan, plan.lumaFirst ? samples[1] : samples[0]);
        storePixels<Channels>(plan, plan.lumaFirst ? samples[0] : samples[1], terms, terms, out);
    };
    const auto quarter = [=](uint8_t* upperOut, uint8_t* lowerOut, const uint8_t* upper,
                             const uint8_t* lower, const uint8_t* first,
                             const uint8_t* second) PIXELOPS_INLINED {
        const Terms terms = Kind == Layout::Semiplanar420
                                ? termsOfPairs(plan, vx_load(first))
                                : Terms(plan, centered(vx_load_expand(first) << 8),
                                        centered(vx_load_expand(second) << 8));
        storePixels<Channels>(plan, vx_load(upper), terms, terms, upperOut);
        storePixels<Channels>(plan, vx_load(lower), terms, terms, lowerOut);
    };

    const View& luma = views[YuvSides::kLuma];
    for (int y = rows.begin; y < rows.end; y += halvesRows(Kind) ? 2 : 1) {
        const int below = halvesRows(Kind) ? v_min(y + 1, color.rows - 1) : y;
        if constexpr (Kind == Layout::Packed444) {
            forBlocks<kLanes<uint8_t>>(color.cols, full, Out<Channels>{color.row(y)},
                                       In<3>{luma.row(y)});
        } else if constexpr (Kind == Layout::Planar444) {
            forBlocks<kLanes<uint8_t>>(color.cols, full, Out<Channels>{color.row(y)},
                                       In<1>{luma.row(y)}, In<1>{chromaRow<Kind>(views, 0, y)},
                                       In<1>{chromaRow<Kind>(views, 1, y)});
        } else if constexpr (Kind == Layout::Packed422) {
            forBlocks<kLanes<uint16_t>>(color.cols / 2, packed, Out<2 * Channels>{color.row(y)},
                                        In<4>{luma.row(y)});
        } else {
            constexpr bool kPlanar = Kind == Layout::Planar420;
            using Pairs = Out<2 * Channels>;
            forBlocks<kLanes<uint16_t>>(
                color.cols / 2, quarter, Pairs{color.row(y), 2 * color.step},
                Pairs{color.row(below), 2 * color.step}, In<2>{luma.row(y), 2 * luma.step},
                In<2>{luma.row(below), 2 * luma.step},
                In<(kPlanar ? 1 : 2)>{chromaRow<Kind>(views, 0, y)},
                In<(kPlanar ? 1 : 0)>{chromaRow<Kind>(views, 1, y)});
        }
        if constexpr (halvesColumns(Kind)) {
            for (int row = y; row <= below && color.cols % 2 != 0; ++row)
                decodeLastColumn<Kind>(plan, views, row);
        }
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const DecodePlan& plan, const View* views, Rows rows) {
    if (ranInNarrowerRegisters(plan, views, rows, views[YuvSides::kColor].cols)) return;
    withSides(plan,
              [&](auto layout, auto channels) { decodeRows<layout, channels>(plan, views, rows); });
}

template <>
void cpuKernel<kTier>(const LumaPlan& plan, const View* views, Rows rows) {
    const View& grey = views[YuvSides::kColor];
    const auto pick = [lumaFirst = plan.lumaFirst](const uint8_t* in, uint8_t* out)
                          PIXELOPS_INLINED {
                              v_uint8 samples[2];
                              loadChannels(in, samples);
                              v_store(out, lumaFirst ? samples[0] : samples[1]);
                          };
    for (int y = rows.begin; y < rows.end; ++y) {
        uint8_t* const in = views[YuvSides::kLuma].row(y);
        if (plan.layout == Layout::Packed422) {
            forBlocks<kLanes<uint8_t>>(grey.cols, pick, In<2>{in}, Out<1>{grey.row(y)});
        } else {
            std::memcpy(grey.row(y), in, grey.cols);
        }
    }
}

}  // namespace cv::pixelops::detail
