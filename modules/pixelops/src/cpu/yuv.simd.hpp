// Colour to YUV. Each pixel takes a word, so a component is two dot-product instructions. In 4:2:0
// both words of a pixel pair come to hold the block's colour; one computes U and the other V.
#include "cpu/blocks.hpp"
#include "cpu/primitives.hpp"
#include "math/dispatch.hpp"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! A register with `even` and `odd` in turn.
PIXELOPS_INLINE v_int32 alternating(int even, int odd) {
    const uint64_t pair = static_cast<uint32_t>(even) | uint64_t{static_cast<uint32_t>(odd)} << 32;
    return as<v_int32>(splat<v_int64>(pair));
}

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

template <int Channels>
void packedRows(const YuvPlan& plan, const View* views, Rows rows) {
    const Weights<0> first(plan.components[0]);
    const Weights<0> second(plan.components[1]);
    const Weights<0> third(plan.components[2]);
    for (int y = rows.begin; y < rows.end; ++y) {
        forBlocks<kLanes<uint8_t>>(
            views[YuvPlan::kSrc].cols,
            [=](const uint8_t* in, uint8_t* out) PIXELOPS_INLINED {
                ChannelPairs pixels[4];
                loadChannelPairs<Channels>(in, pixels);
                v_store_interleave(out, first(pixels), second(pixels), third(pixels));
            },
            In<Channels>{views[YuvPlan::kSrc].row(y)}, Out<3>{views[YuvPlan::kLuma].row(y)});
    }
}

//! The colour that gives a block its chroma, in both words of its pair.
template <bool Averaged>
PIXELOPS_INLINE v_int16 blockColor(const v_int16& upper, const v_int16& lower) {
    const v_int16 own =
        Averaged ? v_add_wrap(upper, lower) : upper & as<v_int16>(alternating(-1, 0));
    return v_add_wrap(own, swapWords(own));
}

template <int Channels, bool Averaged>
void planarRows(const YuvPlan& plan, const View* views, Rows rows) {
    const View& src = views[YuvPlan::kSrc];
    const View& lumaPlane = views[YuvPlan::kLuma];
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
        const v_uint8 both = separateBytes(chroma(upper));
        v_store_low(first, both);
        v_store_high(second, both);
    };

    constexpr int kBlock = kLanes<uint8_t> / 2;
    using Pairs = In<2 * Channels>;
    const ptrdiff_t pairs = src.cols / 2;
    for (int y = rows.begin; y < rows.end; y += 2) {
        // A lone last row or column is paired with itself, which leaves the mean as it should be.
        const int below = v_min(y + 1, src.rows - 1);
        uint8_t* const first = chromaRow(views + YuvPlan::kChroma, y / 2);
        uint8_t* const second = chromaRow(views + YuvPlan::kChroma + 2, y / 2);
        forBlocks<kBlock>(src.cols / 2, convert, Pairs{src.row(y), gTune[2] * src.step},
                          Pairs{src.row(below), gTune[2] * src.step},
                          Out<2>{lumaPlane.row(y), gTune[2] * lumaPlane.step},
                          Out<2>{lumaPlane.row(below), gTune[2] * lumaPlane.step}, Out<1>{first},
                          Out<1>{second});
        if (src.cols % 2 == 0) continue;
        for (const int row : {y, below}) {
            lumaPlane.row(row)[2 * pairs] =
                levelOfPixels<0>(plan.components[0], src.row(row) + 2 * pairs * Channels, nullptr);
        }
        const uint8_t* const upper = src.row(y) + 2 * pairs * Channels;
        const uint8_t* const lower = src.row(below) + 2 * pairs * Channels;
        first[pairs] = levelOfPixels<1>(plan.components[1], upper, lower);
        second[pairs] = levelOfPixels<1>(plan.components[2], upper, lower);
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const YuvPlan& plan, const View* views, Rows rows) {
    withConstant<3, 4>(plan.channels, [&](auto channels) {
        if (plan.chroma == Chroma::Full) packedRows<channels>(plan, views, rows);
        if (plan.chroma == Chroma::TopLeft) planarRows<channels, false>(plan, views, rows);
        if (plan.chroma == Chroma::Averaged) planarRows<channels, true>(plan, views, rows);
    });
}

}  // namespace cv::pixelops::detail
