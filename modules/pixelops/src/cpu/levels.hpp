// Compression to 8 bits: every lane walks the curve's search tree, whose depths sit in registers.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "cpu/gather.hpp"
#include "math/compress.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! `path` holds the turns taken so far, which are the top bits of the level.
template <int Depth = 0>
PIXELOPS_INLINE void descend(const LevelTree& tree, const v_int32 (&amplitudes)[4],
                             v_int32 (&path)[4]) {
    if constexpr (Depth < kLevelBits) {
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) {
            const v_int32 limit = lookUp<1 << Depth>(tree.limits + (1 << Depth), path[i]);
            // Neither is negative, so the difference's sign is the comparison.
            path[i] = shiftInSign(path[i], limit - amplitudes[i]);
        }
        descend<Depth + 1>(tree, amplitudes, path);
    }
}

//! If `scale` is not 0, the amplitudes are multiplied by it as floats.
template <class T>
void compressRow(const LevelTree& tree, T* in, uint8_t* out, int count, float scale = 0) {
    forBlocks<kLanes<uint8_t>>(
        count,
        [&](const void* samples, uint8_t* levels) PIXELOPS_INLINED {
            v_int32 amplitudes[4];
            v_int32 path[4];
            PIXELOPS_UNROLL
            for (int i = 0; i < 4; ++i) {
                path[i] = vx_setzero_s32();
                const T* const own = static_cast<const T*>(samples);
                if (std::is_same_v<T, float> || scale != 0) {
                    const v_float32 amplitude = loadAs<float>(own, i) * splat<v_float32>(scale);
                    amplitudes[i] = as<v_int32>(amplitude & (amplitude > vx_setzero_f32()));
                } else if constexpr (std::is_integral_v<T>) {
                    amplitudes[i] = v_max(loadAs<int>(own, i), path[i]);
                }
            }
            descend(tree, amplitudes, path);
            v_store(levels, packBytes(path));
        },
        In<sizeof(T)>{reinterpret_cast<uint8_t*>(in)}, Out<1>{out});
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
