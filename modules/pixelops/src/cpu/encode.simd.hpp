// Colour to 8-bit YUV. Each pixel takes a word, so a component is two dot-product instructions. For
// halved chroma, both words of a pixel pair come to hold the block's colour; one computes U and the
// other V.
#include "cpu/blocks.hpp"
#include "cpu/primitives.hpp"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Computes one component in even words and one in odd words, from sums over 2^Log2Pixels pixels.
template <int Log2Pixels>
struct Weights {
    v_int16 outer;
    v_int16 middle;
    v_int32 bias;

    PIXELOPS_INLINE Weights(const Component& even, const Component& odd)
        : outer(as<v_int16>(alternating(even.pair(0, 2), odd.pair(0, 2)))),
          middle(as<v_int16>(alternating(even.pair(1, 3), odd.pair(1, 3)))),
          bias(alternating(even.bias << Log2Pixels, odd.bias << Log2Pixels)) {}

    PIXELOPS_INLINE explicit Weights(const Component& component) : Weights(component, component) {}

    PIXELOPS_INLINE v_uint8 operator()(const ChannelPairs (&pixels)[4]) const {
        v_int32 levels[4];
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) {
            levels[i] = componentLevel<Log2Pixels>(
                addProducts(addProducts(bias, pixels[i].outer, outer), pixels[i].middle, middle));
        }
        return packBytes(levels);
    }
};

template <Layout Kind, int Channels>
void fullRows(const EncodePlan& plan, const View* views, Rows rows) {
    const Weights<0> first(plan.components[0]);
    const Weights<0> second(plan.components[1]);
    const Weights<0> third(plan.components[2]);
    const View& color = views[YuvSides::kColor];
    const auto convert = [=](const uint8_t* in, auto*... out) PIXELOPS_INLINED {
        ChannelPairs pixels[4];
        loadChannelPairs<Channels>(in, pixels);
        uint8_t* const planes[] = {out...};
        if constexpr (Kind == Layout::Packed444) {
            v_store_interleave(planes[0], first(pixels), second(pixels), third(pixels));
        } else {
            v_store(planes[0], first(pixels));
            v_store(planes[1], second(pixels));
            v_store(planes[2], third(pixels));
        }
    };
    for (int y = rows.begin; y < rows.end; ++y) {
        const In<Channels> in{color.row(y)};
        uint8_t* const luma = views[YuvSides::kLuma].row(y);
        if constexpr (Kind == Layout::Packed444) {
            forBlocks<kLanes<uint8_t>>(color.cols, convert, in, Out<3>{luma});
        } else {
            forBlocks<kLanes<uint8_t>>(color.cols, convert, in, Out<1>{luma},
                                       Out<1>{chromaRow<Kind>(views, 0, y)},
                                       Out<1>{chromaRow<Kind>(views, 1, y)});
        }
    }
}

//! The colour that gives a block its chroma, in both words of its pair.
template <bool Averaged>
PIXELOPS_INLINE v_int16 blockColor(const v_int16& upper, const v_int16& lower) {
    const v_int16 own =
        Averaged ? v_add_wrap(upper, lower) : upper & as<v_int16>(alternating(-1, 0));
    return v_add_wrap(own, swapWords(own));
}

template <int Channels>
void packed422Rows(const EncodePlan& plan, const View* views, Rows rows) {
    const View& color = views[YuvSides::kColor];
    const Weights<0> luma(plan.components[0]);
    const Weights<1> chroma(plan.components[1], plan.components[2]);
    const auto convert = [=, lumaFirst = plan.lumaFirst](const uint8_t* in,
                                                         uint8_t* out) PIXELOPS_INLINED {
        ChannelPairs pixels[4];
        loadChannelPairs<Channels>(in, pixels);
        const v_uint8 lumas = luma(pixels);
        PIXELOPS_UNROLL
        for (ChannelPairs& pixel : pixels) {
            pixel = {v_add_wrap(pixel.outer, swapWords(pixel.outer)),
                     v_add_wrap(pixel.middle, swapWords(pixel.middle))};
        }
        const v_uint8 chromas = chroma(pixels);
        v_store_interleave(out, lumaFirst ? lumas : chromas, lumaFirst ? chromas : lumas);
    };
    for (int y = rows.begin; y < rows.end; ++y) {
        forBlocks<kLanes<uint16_t>>(color.cols / 2, convert, In<2 * Channels>{color.row(y)},
                                    Out<4>{views[YuvSides::kLuma].row(y)});
        if (color.cols % 2 != 0) encodeLastColumn<Layout::Packed422>(plan, views, y, y);
    }
}

template <Layout Kind, int Channels, bool Averaged>
void quarterRows(const EncodePlan& plan, const View* views, Rows rows) {
    constexpr bool kPlanar = Kind == Layout::Planar420;
    const View& color = views[YuvSides::kColor];
    const View& lumaPlane = views[YuvSides::kLuma];
    const Weights<0> luma(plan.components[0]);
    const Weights<Averaged ? 2 : 0> chroma(plan.components[1], plan.components[2]);
    const auto convert = [=](const uint8_t* upperIn, const uint8_t* lowerIn, uint8_t* upperOut,
                             uint8_t* lowerOut, uint8_t* first, uint8_t* second) PIXELOPS_INLINED {
        ChannelPairs upper[4];
        ChannelPairs lower[4];
        loadChannelPairs<Channels>(upperIn, upper);
        v_store(upperOut, luma(upper));
        loadChannelPairs<Channels>(lowerIn, lower);
        v_store(lowerOut, luma(lower));
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) {
            upper[i] = {blockColor<Averaged>(upper[i].outer, lower[i].outer),
                        blockColor<Averaged>(upper[i].middle, lower[i].middle)};
        }
        if (!kPlanar) return v_store(first, chroma(upper));
        const v_uint8 both = separateBytes(chroma(upper));
        v_store_low(first, both);
        v_store_high(second, both);
    };

    using Pairs = In<2 * Channels>;
    for (int y = rows.begin; y < rows.end; y += 2) {
        const int below = v_min(y + 1, color.rows - 1);
        forBlocks<kLanes<uint16_t>>(color.cols / 2, convert, Pairs{color.row(y), 2 * color.step},
                                    Pairs{color.row(below), 2 * color.step},
                                    Out<2>{lumaPlane.row(y), 2 * lumaPlane.step},
                                    Out<2>{lumaPlane.row(below), 2 * lumaPlane.step},
                                    Out<(kPlanar ? 1 : 2)>{chromaRow<Kind>(views, 0, y)},
                                    Out<(kPlanar ? 1 : 0)>{chromaRow<Kind>(views, 1, y)});
        if (color.cols % 2 != 0) encodeLastColumn<Kind>(plan, views, y, below);
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const EncodePlan& plan, const View* views, Rows rows) {
    if (ranInNarrowerRegisters(plan, views, rows, views[YuvSides::kColor].cols)) return;
    withSides(plan, [&](auto layout, auto channels) {
        if constexpr (!halvesColumns(layout)) {
            fullRows<layout, channels>(plan, views, rows);
        } else if constexpr (!halvesRows(layout)) {
            packed422Rows<channels>(plan, views, rows);
        } else if (plan.averages) {
            quarterRows<layout, channels, true>(plan, views, rows);
        } else if constexpr (layout == Layout::Planar420) {
            quarterRows<layout, channels, false>(plan, views, rows);
        }
    });
}

}  // namespace cv::pixelops::detail
