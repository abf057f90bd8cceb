// The few vector operations that universal intrinsics lack, or have only in a slow form. Each has a
// portable version, and the tests check each against scalars on every tier.
#pragma once

#include <cstring>

#include "cpu/simd.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kWords = kLanes<int>;

//! A constant byte shuffle.
struct ByteTable {
    alignas(64) uint8_t bytes[64];

    template <class Source>
    static constexpr ByteTable of(Source sourceOf) {
        ByteTable table{};
        for (int i = 0; i < 64; ++i) table.bytes[i] = static_cast<uint8_t>(sourceOf(i));
        return table;
    }

    PIXELOPS_INLINE auto load() const { return vx_load(bytes).val; }
};

//! sum + a[2i] b[2i] + a[2i + 1] b[2i + 1] in each word i.
PIXELOPS_INLINE v_int32 addProducts(const v_int32& sum, const v_int16& a, const v_int16& b) {
#if CV_SIMD512
    return v_int32(_mm512_dpwssd_epi32(sum.val, a.val, b.val));
#elif CV_NEON
    const int32x4_t low = vmull_s16(vget_low_s16(a.val), vget_low_s16(b.val));
    return sum + v_int32(vpaddq_s32(low, vmull_high_s16(a.val, b.val)));
#else
    return v_dotprod(a, b, sum);
#endif
}

//! The same, except that any two products may go to a lane.
PIXELOPS_INLINE v_int32 addProductsAnywhere(const v_int32& sum, const v_int16& a,
                                            const v_int16& b) {
#if CV_NEON
    const int32x4_t low = vmlal_s16(sum.val, vget_low_s16(a.val), vget_low_s16(b.val));
    return v_int32(vmlal_high_s16(low, a.val, b.val));
#else
    return addProducts(sum, a, b);
#endif
}

PIXELOPS_INLINE v_int64 addProductsAnywhere(const v_int64& sum, const v_int32& a,
                                            const v_int32& b) {
#if CV_NEON
    const int64x2_t low = vmlal_s32(sum.val, vget_low_s32(a.val), vget_low_s32(b.val));
    return v_int64(vmlal_high_s32(low, a.val, b.val));
#else
    return v_dotprod(a, b, sum);
#endif
}

//! For each pair of bytes, their weighted sum less 32768. A pair of weights adds up to 256.
PIXELOPS_INLINE v_int16 weighPairs(const v_uint8& bytes, const v_uint8& weights) {
#if CV_SIMD512
    return v_int16(_mm512_maddubs_epi16(weights.val, (bytes ^ splat<v_uint8>(128)).val));
#elif CV_SIMD256
    return v_int16(_mm256_maddubs_epi16(weights.val, (bytes ^ splat<v_uint8>(128)).val));
#else
    const auto a = as<v_uint16>(bytes);
    const auto b = as<v_uint16>(weights);
    const auto low = splat<v_uint16>(0xff);
    return as<v_int16>(v_add_wrap(v_mul_wrap(a & low, b & low), v_mul_wrap(a >> 8, b >> 8)) ^
                       splat<v_uint16>(0x8000));
#endif
}

//! Four registers of words as one of bytes, in order, saturated to [0, 255].
PIXELOPS_INLINE v_uint8 packBytes(const v_int32 (&words)[4]) {
#if CV_SIMD512
    static constexpr ByteTable kOrder =
        ByteTable::of([](int i) { return i / 16 * 4 + i / 4 % 4 * 16 + i % 4; });
    const __m512i mixed = _mm512_packus_epi16(_mm512_packs_epi32(words[0].val, words[1].val),
                                              _mm512_packs_epi32(words[2].val, words[3].val));
    return v_uint8(_mm512_permutexvar_epi8(kOrder.load(), mixed));
#elif CV_SIMD256
    const __m256i mixed = _mm256_packus_epi16(_mm256_packs_epi32(words[0].val, words[1].val),
                                              _mm256_packs_epi32(words[2].val, words[3].val));
    return v_uint8(_mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    return v_pack_u(v_pack(words[0], words[1]), v_pack(words[2], words[3]));
#endif
}

//! The even bytes, then the odd ones.
PIXELOPS_INLINE v_uint8 separateBytes(const v_uint8& bytes) {
#if CV_SIMD512
    static constexpr ByteTable kOrder = ByteTable::of([](int i) { return i % 32 * 2 + i / 32; });
    return v_uint8(_mm512_permutexvar_epi8(kOrder.load(), bytes.val));
#elif CV_NEON
    static constexpr ByteTable kOrder = ByteTable::of([](int i) { return i % 8 * 2 + i / 8; });
    return v_uint8(vqtbl1q_u8(bytes.val, kOrder.load()));
#else
    const auto pairs = as<v_uint16>(bytes);
    return v_pack(pairs & splat<v_uint16>(0xff), pairs >> 8);
#endif
}

//! Byte 2i is even[i] and byte 2i + 1 is odd[i], saturated to [0, 255].
PIXELOPS_INLINE v_uint8 interleaveBytes(const v_int16& even, const v_int16& odd) {
    [[maybe_unused]] static constexpr ByteTable kOrder =
        ByteTable::of([](int i) { return i % 16 / 2 + i % 2 * 8; });
#if CV_SIMD512
    return v_uint8(_mm512_shuffle_epi8(_mm512_packus_epi16(even.val, odd.val), kOrder.load()));
#elif CV_SIMD256
    return v_uint8(_mm256_shuffle_epi8(_mm256_packus_epi16(even.val, odd.val), kOrder.load()));
#elif CV_NEON
    return v_uint8(vqtbl1q_u8(vqmovun_high_s16(vqmovun_s16(even.val), odd.val), kOrder.load()));
#else
    v_int16 low;
    v_int16 high;
    v_zip(even, odd, low, high);
    return v_pack_u(low, high);
#endif
}

//! The words of `low` from `First` on, then those of `high`.
template <int First>
PIXELOPS_INLINE v_int32 joinedWords(const v_int32& low, const v_int32& high) {
#if CV_SIMD512
    return First == 0 ? low : v_int32(_mm512_alignr_epi32(high.val, low.val, First));
#else
    return v_extract<First>(low, high);
#endif
}

//! The high word of each product.
PIXELOPS_INLINE v_int32 productHigh(const v_int32& words, int factor) {
    const auto factors = splat<v_int32>(factor);
#if CV_SIMD512
    const __m512i even = _mm512_mul_epi32(words.val, factors.val);
    const __m512i odd =
        _mm512_mul_epi32(_mm512_shuffle_epi32(words.val, _MM_PERM_CDAB), factors.val);
    return v_int32(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB));
#elif CV_SIMD256
    const __m256i even = _mm256_mul_epi32(words.val, factors.val);
    const __m256i odd = _mm256_mul_epi32(_mm256_shuffle_epi32(words.val, 0xb1), factors.val);
    return v_int32(_mm256_blend_epi32(_mm256_shuffle_epi32(even, 0xb1), odd, 0xaa));
#elif CV_NEON
    const int64x2_t low = vmull_s32(vget_low_s32(words.val), vget_low_s32(factors.val));
    const int64x2_t high = vmull_high_s32(words.val, factors.val);
    return v_int32(vuzp2q_s32(vreinterpretq_s32_s64(low), vreinterpretq_s32_s64(high)));
#else
    // Read as unsigned, a negative word is 2^32 too large.
    v_uint64 low;
    v_uint64 high;
    v_mul_expand(as<v_uint32>(words), as<v_uint32>(factors), low, high);
    return as<v_int32>(v_pack(low >> 32, high >> 32)) - (words >> 31 & factors) -
           (factors >> 31 & words);
#endif
}

//! A register with `even` and `odd` in turn.
PIXELOPS_INLINE v_int32 alternating(int even, int odd) {
    const uint64_t pair = static_cast<uint32_t>(even) | uint64_t{static_cast<uint32_t>(odd)} << 32;
    return as<v_int32>(splat<v_int64>(pair));
}

//! first, first + 1, and so on.
template <class Number>
PIXELOPS_INLINE Register<Number> counting(int first) {
    static constexpr Number kSteps[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vx_load(kSteps) + splat<Register<Number>>(first);
}

//! Words 2i and 2i + 1 change places.
PIXELOPS_INLINE v_int16 swapWords(const v_int16& value) {
#if CV_SIMD512
    return v_int16(_mm512_rol_epi64(value.val, 32));
#elif CV_SIMD256
    return v_int16(_mm256_shuffle_epi32(value.val, 0xb1));
#elif CV_NEON
    return as<v_int16>(v_int32(vrev64q_s32(as<v_int32>(value).val)));
#else
    const v_uint64 pairs = v_reinterpret_as_u64(value);
    return as<v_int16>((pairs << 32) | (pairs >> 32));
#endif
}

//! Pixels of 8-bit channels, one to a word: channels 0 and 2 in its halves in `outer`, and channel
//! 1 in its low half in `middle`, whose high half is unspecified.
struct ChannelPairs {
    v_int16 outer;
    v_int16 middle;
};

//! Loads kLanes<uint8_t> pixels of three or four channels, and no byte beyond them.
template <int Channels>
PIXELOPS_INLINE void loadChannelPairs(const uint8_t* pixels, ChannelPairs (&pairs)[4]) {
    if constexpr (Channels == 4) {
        PIXELOPS_UNROLL
        for (ptrdiff_t i = 0; i < 4; ++i) {
            const auto halves = as<v_uint16>(vx_load(pixels + i * CV_SIMD_WIDTH));
            pairs[i] = {as<v_int16>(halves & splat<v_uint16>(0xff)), as<v_int16>(halves >> 8)};
        }
    } else {
#if CV_SIMD512
        static constexpr ByteTable kOuter = ByteTable::of([](int i) { return i / 4 * 3 + i % 4; });
        static constexpr ByteTable kMiddle = ByteTable::of([](int i) { return i / 4 * 3 + 1; });
        PIXELOPS_UNROLL
        for (ptrdiff_t i = 0; i < 4; ++i) {
            const char lead = i == 3 ? 16 : 0;  // The last load starts early, so as to end in time.
            const __m512i bytes = _mm512_loadu_si512(pixels + i * 48 - lead);
            const auto pick = [&](const ByteTable& table) PIXELOPS_INLINED {
                const __m512i index = _mm512_add_epi8(table.load(), _mm512_set1_epi8(lead));
                return v_int16(_mm512_maskz_permutexvar_epi8(0x5555555555555555, index, bytes));
            };
            pairs[i] = {pick(kOuter), pick(kMiddle)};
        }
#elif CV_SIMD256
        // The upper half is loaded from byte 8, so its four pixels start at its byte 4.
        static constexpr ByteTable kOuter = ByteTable::of(
            [](int i) { return i % 2 != 0 ? 0x80 : i % 16 / 4 * 3 + i % 4 + i / 16 * 4; });
        static constexpr ByteTable kMiddle = ByteTable::of(
            [](int i) { return i % 4 != 0 ? 0x80 : i % 16 / 4 * 3 + 1 + i / 16 * 4; });
        PIXELOPS_UNROLL
        for (ptrdiff_t i = 0; i < 4; ++i) {
            const __m256i bytes = vx_load_halves(pixels + i * 24, pixels + i * 24 + 8).val;
            pairs[i] = {v_int16(_mm256_shuffle_epi8(bytes, kOuter.load())),
                        v_int16(_mm256_shuffle_epi8(bytes, kMiddle.load()))};
        }
#elif CV_NEON
        // The last load starts four bytes early, so as to end in time, and has tables of its own.
        static constexpr ByteTable kOrders = ByteTable::of([](int i) {
            const int first = i % 16 / 4 * 3 + i / 32 * 4;
            return i % 2 != 0 ? 0x80 : i % 32 < 16 ? first + i % 4 : first + 1;
        });
        PIXELOPS_UNROLL
        for (ptrdiff_t i = 0; i < 4; ++i) {
            const uint8x16_t bytes = vld1q_u8(pixels + i * 12 - i / 3 * 4);
            const uint8_t* const orders = kOrders.bytes + i / 3 * 32;
            pairs[i] = {as<v_int16>(v_uint8(vqtbl1q_u8(bytes, vld1q_u8(orders)))),
                        as<v_int16>(v_uint8(vqtbl1q_u8(bytes, vld1q_u8(orders + 16))))};
        }
#else
        v_uint8 channels[3];
        v_load_deinterleave(pixels, channels[0], channels[1], channels[2]);
        v_uint8 outer[2];
        v_uint8 middle[2];
        v_zip(channels[0], channels[2], outer[0], outer[1]);
        v_zip(channels[1], channels[1], middle[0], middle[1]);
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) {
            const auto widen = [&](const v_uint8& bytes) {
                return as<v_int16>(i % 2 == 0 ? v_expand_low(bytes) : v_expand_high(bytes));
            };
            pairs[i] = {widen(outer[i / 2]), widen(middle[i / 2])};
        }
#endif
    }
}

//! Stores the first `Bytes` bytes of each word, back to back, and no byte beyond them.
template <int Bytes>
PIXELOPS_INLINE void storeLowBytes(uint8_t* out, const v_uint32& words) {
    if constexpr (Bytes == 4) {
        v_store(out, as<v_uint8>(words));
    } else {
#if CV_SIMD512
        static constexpr ByteTable kOrder =
            ByteTable::of([](int i) { return (i / Bytes * 4 + i % Bytes) % 64; });
        const __m512i packed = _mm512_permutexvar_epi8(kOrder.load(), words.val);
        _mm512_mask_storeu_epi8(out, (uint64_t{1} << (16 * Bytes)) - 1, packed);
#elif CV_SIMD256
        static constexpr ByteTable kOrder =
            ByteTable::of([](int i) { return (i % 16 / Bytes * 4 + i % 16 % Bytes) % 16; });
        static constexpr ByteTable kJoin = ByteTable::of([](int i) {
            return i % 4 != 0 ? 0 : i / 4 < Bytes ? i / 4 : i / 4 - Bytes + 4;
        });
        const __m256i packed = _mm256_permutevar8x32_epi32(
            _mm256_shuffle_epi8(words.val, kOrder.load()), kJoin.load());
        auto* const blocks = reinterpret_cast<__m128i*>(out);
        if (Bytes == 1) _mm_storel_epi64(blocks, _mm256_castsi256_si128(packed));
        if (Bytes > 1) _mm_storeu_si128(blocks, _mm256_castsi256_si128(packed));
        if (Bytes > 2) _mm_storel_epi64(blocks + 1, _mm256_extracti128_si256(packed, 1));
#elif CV_NEON
        static constexpr ByteTable kOrder =
            ByteTable::of([](int i) { return i / Bytes * 4 + i % Bytes; });
        const uint8x16_t packed = vqtbl1q_u8(as<v_uint8>(words).val, kOrder.load());
        if (Bytes > 1) vst1_u8(out, vget_low_u8(packed));
        if (Bytes != 2) {
            const uint32_t last = vgetq_lane_u32(vreinterpretq_u32_u8(packed), Bytes - 1);
            std::memcpy(out + 4 * (Bytes - 1), &last, 4);
        }
#else
        uint32_t scalars[kWords];
        v_store(scalars, words);
        for (ptrdiff_t i = 0; i < kWords; ++i) std::memcpy(out + i * Bytes, scalars + i, Bytes);
#endif
    }
}

//! Twice `bits`, plus 1 where `signs` is negative.
PIXELOPS_INLINE v_int32 shiftInSign(const v_int32& bits, const v_int32& signs) {
#if CV_SIMD512
    return v_int32(_mm512_shldi_epi32(bits.val, signs.val, 1));
#elif CV_NEON
    return as<v_int32>(
        v_uint32(vsraq_n_u32(as<v_uint32>(bits + bits).val, as<v_uint32>(signs).val, 31)));
#else
    return bits + bits - (signs >> 31);
#endif
}

//! Lane i of the result is the sum of all lanes of parts[i]. Overwrites `parts`.
template <class V, int Count>
PIXELOPS_INLINE V sumEach(V (&parts)[Count]) {
#if CV_NEON
    if constexpr (Count == 2) {
        return V(vpaddq_s64(parts[0].val, parts[1].val));
    } else {
        return V(vpaddq_s32(vpaddq_s32(parts[0].val, parts[1].val),
                            vpaddq_s32(parts[2].val, parts[3].val)));
    }
#else
    PIXELOPS_UNROLL
    for (int half = Count / 2; half > 0; half /= 2) {
        PIXELOPS_UNROLL
        for (int i = 0; i < half; ++i) {
            V low;
            V high;
            if constexpr (Count == 2) {
                const auto a = as<v_int32>(parts[0]);
                const auto b = as<v_int32>(parts[1]);
                low = as<V>(v_combine_low(a, b));
                high = as<V>(v_combine_high(a, b));
            } else {
                v_zip(parts[i], parts[i + half], low, high);
            }
            parts[i] = low + high;
        }
    }
    return parts[0];
#endif
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
