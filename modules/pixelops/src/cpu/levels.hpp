// Compression to 8 bits: every lane walks the curve's search tree, whose depths sit in registers.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/primitives.hpp"
#include "math/ultrasound.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

template <class T>
PIXELOPS_INLINE v_int32 loadWords(const T* samples) {
    if constexpr (sizeof(T) == 4) {
        return vx_load(samples);
    } else {
        return as<v_int32>(vx_load_expand(samples));
    }
}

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

template <class T>
void compressRow(const LevelTree& tree, T* in, uint8_t* out, int count) {
    forBlocks<kLanes<uint8_t>>(
        count,
        [&](const void* samples, uint8_t* levels) PIXELOPS_INLINED {
            v_int32 amplitudes[4];
            v_int32 path[4];
            PIXELOPS_UNROLL
            for (ptrdiff_t i = 0; i < 4; ++i) {
                path[i] = vx_setzero_s32();
                amplitudes[i] =
                    v_max(loadWords(static_cast<const T*>(samples) + i * kWords), path[i]);
            }
            descend(tree, amplitudes, path);
            v_store(levels, packBytes(path));
        },
        In<sizeof(T)>{reinterpret_cast<uint8_t*>(in)}, Out<1>{out});
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
