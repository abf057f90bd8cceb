// Loads from scattered places, and from small tables. Like cpu/primitives.hpp, what kernels use
// has a portable version and is tested on every tier.
#pragma once

#include "cpu/primitives.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

#if CV_SIMD512
//! A gather waits for its destination's last value. Seeing a full mask, GCC would not clear that.
PIXELOPS_INLINE __mmask16 opaqueFullMask() {
    __mmask16 mask = 0xffff;
    asm("" : "+k"(mask));
    return mask;
}
#elif CV_SIMD256
PIXELOPS_INLINE __m256i opaqueFullMask() {
    __m256i mask = _mm256_set1_epi32(-1);
    asm("" : "+x"(mask));
    return mask;
}
#endif

//! The words at any byte offsets from `base`.
PIXELOPS_INLINE v_uint32 gatherWords(const uint8_t* base, const v_int32& offsets) {
#if CV_SIMD512
    return v_uint32(_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), opaqueFullMask(),
                                                offsets.val, base, 1));
#elif CV_SIMD256
    return v_uint32(_mm256_mask_i32gather_epi32(_mm256_setzero_si256(),
                                                reinterpret_cast<const int*>(base), offsets.val,
                                                opaqueFullMask(), 1));
#elif CV_NEON
    const auto word = [&](int i) PIXELOPS_INLINED {
        uint32_t value;
        std::memcpy(&value, base + offsets.val[i], 4);
        return value;
    };
    return v_uint32(uint32x4_t{word(0), word(1), word(2), word(3)});
#else
    int at[kWords];
    uint32_t words[kWords];
    v_store(at, offsets);
    for (int i = 0; i < kWords; ++i) std::memcpy(words + i, base + at[i], 4);
    return vx_load(words);
#endif
}

#if CV_SIMD512 || CV_SIMD256 || CV_NEON
//! The eight bytes at each offset, in two registers and in the order that wordOfEach() undoes.
PIXELOPS_INLINE void gatherEights(const uint8_t* base, const v_int32& offsets,
                                  v_uint8 (&eights)[2]) {
#if CV_SIMD512
    const auto gather = [&](__m256i half) PIXELOPS_INLINED {
        return v_uint8(
            _mm512_mask_i32gather_epi64(_mm512_setzero_si512(), opaqueFullMask(), half, base, 1));
    };
    eights[0] = gather(_mm512_castsi512_si256(offsets.val));
    eights[1] = gather(_mm512_extracti64x4_epi64(offsets.val, 1));
#elif CV_SIMD256
    const auto gather = [&](__m128i half) PIXELOPS_INLINED {
        return v_uint8(_mm256_mask_i32gather_epi64(_mm256_setzero_si256(),
                                                   reinterpret_cast<const long long*>(base), half,
                                                   opaqueFullMask(), 1));
    };
    const __m256i order = _mm256_permute4x64_epi64(offsets.val, 0xd8);
    eights[0] = gather(_mm256_castsi256_si128(order));
    eights[1] = gather(_mm256_extracti128_si256(order, 1));
#else
    for (int i = 0; i < 2; ++i) {
        eights[i] = v_uint8(vcombine_u8(vld1_u8(base + offsets.val[2 * i]),
                                        vld1_u8(base + offsets.val[2 * i + 1])));
    }
#endif
}

//! Word 0 or 1 of each eight bytes.
PIXELOPS_INLINE v_uint8 wordOfEach(const v_uint8& first, const v_uint8& second, int word) {
#if CV_SIMD512
    static constexpr ByteTable kEven = ByteTable::of([](int i) { return i / 4 * 2; });
    return v_uint8(_mm512_permutex2var_epi32(
        first.val, _mm512_add_epi32(kEven.load(), _mm512_set1_epi32(word)), second.val));
#elif CV_SIMD256
    const __m256 a = as<v_float32>(first).val;
    const __m256 b = as<v_float32>(second).val;
    return as<v_uint8>(
        v_float32(word == 0 ? _mm256_shuffle_ps(a, b, 0x88) : _mm256_shuffle_ps(a, b, 0xdd)));
#else
    const uint32x4_t a = as<v_uint32>(first).val;
    const uint32x4_t b = as<v_uint32>(second).val;
    return as<v_uint8>(v_uint32(word == 0 ? vuzp1q_u32(a, b) : vuzp2q_u32(a, b)));
#endif
}

//! Even bytes from `even` and odd ones from `odd`, each the one of its sixteen that `order` names.
PIXELOPS_INLINE v_uint8 shuffleInTurn(const v_uint8& even, const v_uint8& odd,
                                      const v_uint8& order) {
#if CV_SIMD512
    return v_uint8(_mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(even.val, order.val),
                                            0xaaaaaaaaaaaaaaaa, odd.val, order.val));
#elif CV_SIMD256
    const auto keeping = [&](const v_uint8& bytes, uint16_t zeroed) PIXELOPS_INLINED {
        const v_uint8 some = order | as<v_uint8>(splat<v_uint16>(zeroed));
        return v_uint8(_mm256_shuffle_epi8(bytes.val, some.val));
    };
    return keeping(even, 0x8000) | keeping(odd, 0x80);
#else
    const v_uint8 ofBoth = order | as<v_uint8>(splat<v_uint16>(0x1000));
    return v_uint8(vqtbl2q_u8({{even.val, odd.val}}, ofBoth.val));
#endif
}
#endif

//! An 8-bit pixel and the next for each lane, as they were loaded.
template <int Channels>
struct Neighbours {
    v_uint8 parts[2];

    //! Reads up to three bytes past the two.
    PIXELOPS_INLINE void gather(const uint8_t* base, const v_int32& offsets) {
#if CV_SIMD512 || CV_SIMD256 || CV_NEON
        if constexpr (Channels > 2) {
            gatherEights(base, offsets, parts);
        } else {
            parts[0] = as<v_uint8>(gatherWords(base, offsets));
        }
#else
        parts[0] = as<v_uint8>(gatherWords(base, offsets));
        parts[1] = as<v_uint8>(gatherWords(base + Channels, offsets));
#endif
    }
};

//! A word of squares[c] gets channel c of the upper pixel, the lower one, and the next of each.
template <int Channels>
PIXELOPS_INLINE void squaresOf(const Neighbours<Channels>& upper, const Neighbours<Channels>& lower,
                               v_uint8 (&squares)[Channels]) {
#if CV_SIMD512 || CV_SIMD256 || CV_NEON
    constexpr int kLoadBytes = Channels > 2 ? 8 : 4;
    static constexpr ByteTable kOrder = ByteTable::of([](int i) {
        return i % 16 / kLoadBytes * kLoadBytes + i % kLoadBytes / 4 + i % 4 / 2 * Channels;
    });
    const auto mixed = [&](int part, int channel) PIXELOPS_INLINED {
        return shuffleInTurn(upper.parts[part], lower.parts[part],
                             v_uint8(kOrder.load()) + splat<v_uint8>(channel));
    };
    PIXELOPS_UNROLL
    for (int c = 0; c < Channels; ++c) {
        if constexpr (kLoadBytes == 4) {
            squares[c] = mixed(0, c);
        } else {
            squares[c] = wordOfEach(mixed(0, c / 2 * 2), mixed(1, c / 2 * 2), c % 2);
        }
    }
#else
    v_uint8 columns[2][2];
    for (int x = 0; x < 2; ++x) v_zip(upper.parts[x], lower.parts[x], columns[x][0], columns[x][1]);
    v_uint16 pixels[4];
    for (ptrdiff_t i = 0; i < 2; ++i) {
        v_zip(as<v_uint16>(columns[0][i]), as<v_uint16>(columns[1][i]), pixels[2 * i],
              pixels[2 * i + 1]);
    }
    v_uint32 channels[4];
    v_transpose4x4(as<v_uint32>(pixels[0]), as<v_uint32>(pixels[1]), as<v_uint32>(pixels[2]),
                   as<v_uint32>(pixels[3]), channels[0], channels[1], channels[2], channels[3]);
    for (int c = 0; c < Channels; ++c) squares[c] = as<v_uint8>(channels[c]);
#endif
}

//! table[index], from registers where it fits them. At least kWords elements must be readable.
template <int Size>
PIXELOPS_INLINE v_int32 lookUp(const int* table, const v_int32& index) {
    if constexpr (Size == 1) return splat<v_int32>(table[0]);
#if CV_SIMD512
    if constexpr (Size <= 16) {
        return v_int32(_mm512_permutexvar_epi32(index.val, vx_load(table).val));
    } else if constexpr (Size == 32) {
        return v_int32(
            _mm512_permutex2var_epi32(vx_load(table).val, index.val, vx_load(table + 16).val));
    } else {
        const __mmask16 upper = _mm512_test_epi32_mask(index.val, _mm512_set1_epi32(Size / 2));
        return v_int32(_mm512_mask_blend_epi32(upper, lookUp<Size / 2>(table, index).val,
                                               lookUp<Size / 2>(table + Size / 2, index).val));
    }
#elif CV_NEON
    if constexpr (Size <= 16) {
        const auto* const bytes = reinterpret_cast<const uint8_t*>(table);
        const uint8x16_t at =
            vreinterpretq_u8_s32(vmlaq_n_s32(vdupq_n_s32(0x03020100), index.val, 0x04040404));
        if constexpr (Size <= 4) return as<v_int32>(v_uint8(vqtbl1q_u8(vld1q_u8(bytes), at)));
        if constexpr (Size == 8) return as<v_int32>(v_uint8(vqtbl2q_u8(vld1q_u8_x2(bytes), at)));
        if constexpr (Size == 16) return as<v_int32>(v_uint8(vqtbl4q_u8(vld1q_u8_x4(bytes), at)));
    } else {
        const int32x4_t at = index.val;
        return v_int32(int32x4_t{table[at[0]], table[at[1]], table[at[2]], table[at[3]]});
    }
#else
#if CV_SIMD256
    if constexpr (Size <= 8) {
        return v_int32(_mm256_permutevar8x32_epi32(vx_load(table).val, index.val));
    } else if constexpr (Size <= 32) {
        const v_int32 upper = index << (32 - __builtin_ctz(Size));
        return as<v_int32>(
            v_float32(_mm256_blendv_ps(as<v_float32>(lookUp<Size / 2>(table, index)).val,
                                       as<v_float32>(lookUp<Size / 2>(table + Size / 2, index)).val,
                                       as<v_float32>(upper).val)));
    }
#endif
    return v_lut(table, index);
#endif
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
