// YUV of more than 8 bits, a float for each sample. In P010 both lanes of a pixel pair come to hold
// the block's colour, or its chroma.
#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

PIXELOPS_INLINE v_float32 swapped(const v_float32& lanes) {
    return as<v_float32>(swapWords(as<v_int16>(lanes)));
}

PIXELOPS_INLINE v_float32 evenOrOdd(const v_float32& even, const v_float32& odd) {
    return v_select(as<v_float32>(alternating(-1, 0)), even, odd);
}

template <class T, int From, int To>
void mixRows(const DeepPlan plan, const View& src, const View& dst, Rows rows) {
    const auto convert = [=](void* in, void* out) PIXELOPS_INLINED {
        Register<T> read[From];
        loadChannels(static_cast<const T*>(in), read);
        const auto channel = [&](int c) PIXELOPS_INLINED {
            return roundedParts<T>([&](int part) PIXELOPS_INLINED {
                return plan.mix(c, floatsOf(read[0], part), floatsOf(read[1], part),
                                floatsOf(read[2], part));
            });
        };
        storeColor<To>(static_cast<T*>(out), {channel(0), channel(1), channel(2)}, kOpaque<T>);
    };
    for (int y = rows.begin; y < rows.end; ++y) {
        forBlocks<kLanes<T>>(src.cols, convert, In<From * sizeof(T)>{src.row(y)},
                             Out<To * sizeof(T)>{dst.row(y)});
    }
}

//! Stores a block's worth of ten-bit samples, from the floats `part(0)`, `part(1)`...
template <class T, class Part>
PIXELOPS_INLINE void storeTenBits(void* out, const Part& part) {
    PIXELOPS_UNROLL
    for (int first = 0; first < kParts<T>; first += 2) {
        const v_uint16 levels =
            roundedParts<uint16_t>([&](int i) PIXELOPS_INLINED { return part(first + i); });
        v_store(static_cast<uint16_t*>(out) + first * kWords,
                v_min(levels, splat<v_uint16>(kP010Highest)) << kP010Shift);
    }
}

PIXELOPS_INLINE v_float32 loadTenBits(const void* samples, int part) {
    return v_cvt_f32(loadAs<int>(static_cast<const uint16_t*>(samples), part) >> kP010Shift);
}

template <class T, int Channels>
PIXELOPS_INLINE void encodeBlock(const DeepPlan& plan, void* const (&color)[2],
                                 void* const (&luma)[2], void* chroma) {
    Register<T> read[2][Channels];
    PIXELOPS_UNROLL
    for (int row = 0; row < 2; ++row) {
        loadChannels(static_cast<const T*>(color[row]), read[row]);
        storeTenBits<T>(luma[row], [&](int part) PIXELOPS_INLINED {
            return plan.mix(0, floatsOf(read[row][0], part), floatsOf(read[row][1], part),
                            floatsOf(read[row][2], part));
        });
    }
    storeTenBits<T>(chroma, [&](int part) PIXELOPS_INLINED {
        const auto block = [&](int c) PIXELOPS_INLINED {
            const v_float32 column = floatsOf(read[0][c], part) + floatsOf(read[1][c], part);
            return column + swapped(column);
        };
        return evenOrOdd(plan.mix(1, block(0), block(1), block(2)),
                         plan.mix(2, block(0), block(1), block(2)));
    });
}

template <class T, int Channels>
PIXELOPS_INLINE void decodeBlock(const DeepPlan& plan, void* const (&color)[2],
                                 void* const (&luma)[2], void* chroma) {
    v_float32 first[kParts<T>];
    v_float32 second[kParts<T>];
    PIXELOPS_UNROLL
    for (int part = 0; part < kParts<T>; ++part) {
        const v_float32 pairs = loadTenBits(chroma, part);
        first[part] = evenOrOdd(pairs, swapped(pairs));
        second[part] = evenOrOdd(swapped(pairs), pairs);
    }
    PIXELOPS_UNROLL
    for (int row = 0; row < 2; ++row) {
        const auto channel = [&](int c) PIXELOPS_INLINED {
            return roundedParts<T>([&](int part) PIXELOPS_INLINED {
                return plan.mix(c,
                                v_max(loadTenBits(luma[row], part), splat<v_float32>(plan.black)),
                                first[part], second[part]);
            });
        };
        storeColor<Channels>(static_cast<T*>(color[row]), {channel(0), channel(1), channel(2)},
                             kOpaque<T>);
    }
}

template <class T, int Channels, bool Encodes>
void p010Rows(const DeepPlan plan, const View* views, Rows rows) {
    constexpr int kPixelBytes = Channels * sizeof(T);
    using Color = Cursor<2 * kPixelBytes, !Encodes>;
    using Samples = Cursor<4, Encodes>;
    const View& color = views[YuvSides::kColor];
    const View& luma = views[YuvSides::kLuma];
    const auto convert = [=](void* upper, void* lower, void* upperLuma, void* lowerLuma,
                             void* chroma) PIXELOPS_INLINED {
        if constexpr (Encodes)
            encodeBlock<T, Channels>(plan, {upper, lower}, {upperLuma, lowerLuma}, chroma);
        if constexpr (!Encodes)
            decodeBlock<T, Channels>(plan, {upper, lower}, {upperLuma, lowerLuma}, chroma);
    };
    const auto convertPairs = [&](int pairs, uint8_t* const(&colors)[2], uint8_t* const(&lumas)[2],
                                  const Samples& chroma) {
        forBlocks<kLanes<T> / 2>(pairs, convert, Color{colors[0], 2 * color.step},
                                 Color{colors[1], 2 * color.step}, Samples{lumas[0], 2 * luma.step},
                                 Samples{lumas[1], 2 * luma.step}, chroma);
    };
    for (int y = rows.begin; y < rows.end; y += 2) {
        const int both[] = {y, v_min(y + 1, color.rows - 1)};
        uint8_t* const chroma = chromaRow<Layout::Semiplanar420>(views, 0, y);
        convertPairs(color.cols / 2, {color.row(y), color.row(both[1])},
                     {luma.row(y), luma.row(both[1])}, {chroma});
        if (color.cols % 2 == 0) continue;

        // A lone last column is paired with a copy of itself.
        const int x = color.cols - 1;
        alignas(4) uint8_t pixels[2][2 * kPixelBytes];
        alignas(4) uint8_t lumas[2][4];
        for (int i = 0; i < 4; ++i) {
            if (Encodes)
                std::memcpy(pixels[i / 2] + i % 2 * kPixelBytes,
                            color.row(both[i / 2]) + x * kPixelBytes, kPixelBytes);
            if (!Encodes)
                std::memcpy(lumas[i / 2] + i % 2 * 2, luma.row<uint16_t>(both[i / 2]) + x, 2);
        }
        convertPairs(1, {pixels[0], pixels[1]}, {lumas[0], lumas[1]}, {chroma + 2 * x});
        for (int i = 0; i < 2; ++i) {
            if (Encodes) std::memcpy(luma.row<uint16_t>(both[i]) + x, lumas[i], 2);
            if (!Encodes) std::memcpy(color.row(both[i]) + x * kPixelBytes, pixels[i], kPixelBytes);
        }
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const DeepPlan& plan, const View* views, Rows rows) {
    const View& color = views[YuvSides::kColor];
    const View& frame = views[YuvSides::kLuma];
    withConstant<3, 4>(plan.channels, [&](auto channels) {
        constexpr int kChannels = decltype(channels)::value;
        if (plan.layout == Layout::Packed444) {
            withType<uint16_t, float>(plan.color, [&]<class T>() {
                if (plan.encodes) return mixRows<T, kChannels, 3>(plan, color, frame, rows);
                mixRows<T, 3, kChannels>(plan, frame, color, rows);
            });
        } else {
            withType<uint8_t, uint16_t>(plan.color, [&]<class T>() {
                if (plan.encodes) return p010Rows<T, kChannels, true>(plan, views, rows);
                p010Rows<T, kChannels, false>(plan, views, rows);
            });
        }
    });
}

}  // namespace cv::pixelops::detail
