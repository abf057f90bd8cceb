// Each vector primitive against scalars. Compiled for every tier, so it leaves GoogleTest, whose
// inline functions it would compile with that tier's instructions, to primitives_test.cpp.
#include "cpu/convert.hpp"
#include "cpu/gather.hpp"

#include "primitives_check.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

template <class V>
PIXELOPS_INLINE auto lane(const V& value, int index) {
    typename Lanes<V>::Element lanes[CV_SIMD_WIDTH];
    v_store(lanes, value);
    return lanes[index];
}

template <class T>
PIXELOPS_INLINE T scalarAt(const uint8_t* bytes, ptrdiff_t offset) {
    T value;
    std::memcpy(&value, bytes + offset, sizeof value);
    return value;
}

PIXELOPS_INLINE v_int32 wordsAt(const uint8_t* bytes, ptrdiff_t index) {
    return as<v_int32>(vx_load(bytes + index * CV_SIMD_WIDTH));
}

template <int Channels>
void checkChannels(const uint8_t* bytes, Report report) {
    const v_int32 offsets = wordsAt(bytes, 1) & splat<v_int32>(1023);
    const v_int32 others = wordsAt(bytes, 2) & splat<v_int32>(1023);
    v_uint8 squares[Channels];
    Neighbours<Channels> rows[2];
    rows[0].gather(bytes, offsets);
    rows[1].gather(bytes, others);
    squaresOf(rows[0], rows[1], squares);
    uint8_t stored[CV_SIMD_WIDTH + 1] = {};
    storeLowBytes<Channels>(stored, as<v_uint32>(wordsAt(bytes, 0)));
    for (int i = 0; i < kWords; ++i) {
        report("gatherWords", lane(gatherWords(bytes, offsets), i),
               scalarAt<uint32_t>(bytes, lane(offsets, i)));
        for (int k = 0; k < 4 * Channels; ++k) {
            report("squaresOf", lane(squares[k / 4], 4 * i + k % 4),
                   bytes[lane(k % 2 == 0 ? offsets : others, i) + k / 4 + k % 4 / 2 * Channels]);
        }
    }
    for (int i = 0; i <= CV_SIMD_WIDTH; ++i) {
        report("storeLowBytes", stored[i],
               i < kWords * Channels ? bytes[i / Channels * 4 + i % Channels] : 0);
    }
    if constexpr (Channels >= 3) {
        ChannelPairs pairs[4];
        loadChannelPairs<Channels>(bytes, pairs);
        for (ptrdiff_t i = 0; i < CV_SIMD_WIDTH; ++i) {
            const int at = static_cast<int>(i) % kWords * 2;
            report("loadChannelPairs", lane(pairs[i / kWords].outer, at), bytes[i * Channels]);
            report("loadChannelPairs", lane(pairs[i / kWords].middle, at), bytes[i * Channels + 1]);
            report("loadChannelPairs", lane(pairs[i / kWords].outer, at + 1),
                   bytes[i * Channels + 2]);
        }
    }
}

inline void checkWeighing(const uint8_t* bytes, Report report) {
    uint8_t weights[CV_SIMD_WIDTH];
    for (int i = 0; i < CV_SIMD_WIDTH; i += 2) {
        weights[i] = v_max<uint8_t>(bytes[CV_SIMD_WIDTH + i], 1);
        weights[i + 1] = static_cast<uint8_t>(256 - weights[i]);
    }
    const v_int16 sums = weighPairs(vx_load(bytes), vx_load(weights));
    for (int i = 0; i < CV_SIMD_WIDTH; i += 2) {
        report("weighPairs", lane(sums, i / 2),
               bytes[i] * weights[i] + bytes[i + 1] * weights[i + 1] - 32768);
    }
}

template <int Size>
void checkLookUp(const uint8_t* bytes, Report report) {
    int table[256];
    std::memcpy(table, bytes + 64, sizeof table);
    const v_int32 index = wordsAt(bytes, 0) & splat<v_int32>(Size - 1);
    for (int i = 0; i < kWords; ++i) {
        report("lookUp", lane(lookUp<Size>(table, index), i), table[lane(index, i)]);
    }
    if constexpr (Size > 1) checkLookUp<Size / 2>(bytes, report);
}

// The product is a tie between two floats, and the addend too small for a double to keep.
inline void checkFusing(const uint8_t* bytes, Report report) {
    const auto odd = [&](int index) {
        return v_cvt_f32((wordsAt(bytes, index) & splat<v_int32>(511)) | splat<v_int32>(4097));
    };
    const v_float32 tiny = v_cvt_f32(wordsAt(bytes, 2) >> 30) * splat<v_float32>(1e-20);
    for (int i = 0; i < kWords; ++i) {
        report("mulAdd", static_cast<int64_t>(lane(mulAdd(odd(0), odd(1), tiny), i)),
               static_cast<int64_t>(fmaf(lane(odd(0), i), lane(odd(1), i), lane(tiny, i))));
    }
}

// The words have more bits than a float holds, and a quarter of the quotients are ties.
inline void checkConversions(const v_int32& words, Report report) {
    for (int i = 0; i < kWords; ++i) {
        const int at = i % kLanes<double>;
        const v_float64 doubles = doublesOf(words, i / kLanes<double>);
        report("doublesOf", static_cast<int64_t>(lane(doubles, at)), lane(words, i));
        const auto check = [&](const auto& reals, int index) {
            const double real = lane(reals, index);
            report("wordsOf, to even", lane(wordsOf<Rounding::ToEven>(reals), index),
                   v_round(real));
            report("wordsOf, to zero", lane(wordsOf<Rounding::ToZero>(reals), index),
                   static_cast<int>(real));
        };
        check(doubles * splat<v_float64>(0.25), at);
        check(v_cvt_f32(words >> 12) * splat<v_float32>(0.25), i);
    }
}

template <class Sum, class V>
void checkProductsAnywhere(const V& a, const V& b, Report report) {
    const Register<Sum> sums = addProductsAnywhere(splat<Register<Sum>>(7), a, b);
    int64_t actual = 0;
    int64_t expected = 0;
    for (int i = 0; i < kLanes<Sum>; ++i) actual += lane(sums, i) - 7;
    for (int i = 0; i < 2 * kLanes<Sum>; ++i) expected += int64_t{lane(a, i)} * lane(b, i);
    report("addProductsAnywhere", actual, expected);
}

template <class T>
void checkSums(const uint8_t* bytes, Report report) {
    Register<T> parts[kLanes<T>];
    int64_t sums[kLanes<T>] = {};
    for (int i = 0; i < kLanes<T>; ++i) {
        parts[i] = as<Register<T>>(wordsAt(bytes, i) >> 6);
        for (int k = 0; k < kLanes<T>; ++k) sums[i] += lane(parts[i], k);
    }
    const Register<T> each = sumEach(parts);
    for (int i = 0; i < kLanes<T>; ++i) report("sumEach", lane(each, i), sums[i]);
}

}  // namespace PIXELOPS_TIER

template <>
void checkPrimitives<kTier>(const uint8_t* bytes, Report report) {
    const v_int32 words[] = {wordsAt(bytes, 0) >> 22, wordsAt(bytes, 1) >> 23, wordsAt(bytes, 2),
                             wordsAt(bytes, 3) >> 22};
    const auto a = as<v_int16>(words[2]) >> 1;
    const auto b = as<v_int16>(wordsAt(bytes, 4));
    for (int i = 0; i < CV_SIMD_WIDTH; ++i) {
        report("packBytes", lane(packBytes(words), i),
               clamped(lane(words[i / kWords], i % kWords), 0, 255));
        report("interleaveBytes", lane(interleaveBytes(a >> 5, b), i),
               clamped<int>(lane(i % 2 == 0 ? a >> 5 : b, i / 2), 0, 255));
        report("separateBytes", lane(separateBytes(vx_load(bytes)), i),
               bytes[2 * i % CV_SIMD_WIDTH + 2 * i / CV_SIMD_WIDTH]);
    }
    for (int i = 0; i < kWords; ++i) {
        report("shiftInSign", lane(shiftInSign(words[0], words[2]), i),
               2 * lane(words[0], i) + (lane(words[2], i) < 0 ? 1 : 0));
        report("joinedWords", lane(joinedWords<3>(words[0], words[1]), i),
               lane(words[(i + 3) / kWords], (i + 3) % kWords));
        report("productHigh", lane(productHigh(words[2], scalarAt<int>(bytes, 0)), i),
               int64_t{lane(words[2], i)} * scalarAt<int>(bytes, 0) >> 32);
        report("swapWords", lane(as<v_int32>(swapWords(b)), i), lane(as<v_int32>(b), i ^ 1));
        report("addProducts", lane(addProducts(words[0], a, b), i),
               lane(words[0], i) + lane(a, 2 * i) * lane(b, 2 * i) +
                   lane(a, 2 * i + 1) * lane(b, 2 * i + 1));
    }
    checkChannels<1>(bytes, report);
    checkChannels<2>(bytes, report);
    checkChannels<3>(bytes, report);
    checkChannels<4>(bytes, report);
    checkConversions(words[2], report);
    checkFusing(bytes, report);
    checkWeighing(bytes, report);
    checkProductsAnywhere<int>(a, b, report);
    checkProductsAnywhere<int64_t>(words[0], words[2], report);
    checkLookUp<128>(bytes, report);
    checkSums<int>(bytes, report);
    checkSums<int64_t>(bytes, report);
}

}  // namespace cv::pixelops::detail
