// Loads from scattered places, and from small tables. Like cpu/primitives.hpp, each has a portable
// version and is tested on every tier.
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

//! The pixel at each offset and the next one, from at most eight bytes. Half c % 2 of a word of
//! pairs[c / 2] holds channel c of both.
template <int Channels>
PIXELOPS_INLINE void gatherNeighbours(const uint8_t* base, const v_int32& offsets,
                                      v_uint32 (&pairs)[2]) {
    if constexpr (Channels == 1) {
        pairs[0] = gatherWords(base, offsets);
    } else {
#if CV_SIMD512 || CV_SIMD256 || CV_NEON
        static constexpr ByteTable kPaired =
            ByteTable::of([](int i) { return i % 16 / 8 * 8 + i % 8 / 2 + i % 2 * Channels; });
#endif
#if CV_SIMD512
        const auto gather = [&](__m256i half) PIXELOPS_INLINED {
            return _mm512_shuffle_epi8(_mm512_mask_i32gather_epi64(_mm512_setzero_si512(),
                                                                   opaqueFullMask(), half, base, 1),
                                       kPaired.load());
        };
        const __m512i low = gather(_mm512_castsi512_si256(offsets.val));
        const __m512i high = gather(_mm512_extracti64x4_epi64(offsets.val, 1));
        for (int i = 0; i < 2; ++i) {
            static constexpr ByteTable kEven = ByteTable::of([](int byte) { return byte / 4 * 2; });
            pairs[i] = v_uint32(_mm512_permutex2var_epi32(
                low, _mm512_add_epi32(kEven.load(), _mm512_set1_epi32(i)), high));
        }
#elif CV_SIMD256
        const auto gather = [&](__m128i half) PIXELOPS_INLINED {
            const __m256i bytes = _mm256_mask_i32gather_epi64(
                _mm256_setzero_si256(), reinterpret_cast<const long long*>(base), half,
                opaqueFullMask(), 1);
            return _mm256_castsi256_ps(_mm256_shuffle_epi8(bytes, kPaired.load()));
        };
        const __m256i order = _mm256_permute4x64_epi64(offsets.val, 0xd8);
        const __m256 low = gather(_mm256_castsi256_si128(order));
        const __m256 high = gather(_mm256_extracti128_si256(order, 1));
        pairs[0] = as<v_uint32>(v_float32(_mm256_shuffle_ps(low, high, 0x88)));
        pairs[1] = as<v_uint32>(v_float32(_mm256_shuffle_ps(low, high, 0xdd)));
#elif CV_NEON
        const auto gather = [&](int first) PIXELOPS_INLINED {
            const uint8x16_t bytes = vcombine_u8(vld1_u8(base + offsets.val[first]),
                                                 vld1_u8(base + offsets.val[first + 1]));
            return vreinterpretq_u32_u8(vqtbl1q_u8(bytes, kPaired.load()));
        };
        const uint32x4_t low = gather(0);
        const uint32x4_t high = gather(2);
        pairs[0] = v_uint32(vuzp1q_u32(low, high));
        pairs[1] = v_uint32(vuzp2q_u32(low, high));
#else
        v_uint8 low;
        v_uint8 high;
        v_zip(as<v_uint8>(gatherWords(base, offsets)),
              as<v_uint8>(gatherWords(base + Channels, offsets)), low, high);
        v_uint32 mixed[2];
        v_zip(as<v_uint32>(low), as<v_uint32>(high), mixed[0], mixed[1]);
        v_zip(mixed[0], mixed[1], pairs[0], pairs[1]);
#endif
    }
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
