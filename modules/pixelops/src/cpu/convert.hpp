// Between the types in memory and the types that kernels compute in.
#pragma once

#include "cpu/primitives.hpp"
#include "math/real.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! OpenCV's v_load_expand_q reads an int, which must be aligned. Compilers drop the copy.
template <int Count>
struct alignas(Count) AlignedBytes {
    uint8_t at[Count];

    PIXELOPS_INLINE explicit AlignedBytes(const uint8_t* bytes) { std::memcpy(at, bytes, Count); }
};

// On NEON, OpenCV takes words to doubles by way of floats, its v_trunc rounds doubles to the
// nearest, and in 4.6 its v_round takes their ties away from zero. Kernels use these two instead.

//! Half 0 or 1 of a register of words or floats, exactly.
template <class V>
PIXELOPS_INLINE v_float64 doublesOf(const V& value, int half) {
#if CV_NEON
    if constexpr (std::is_same_v<V, v_int32>) {
        return v_float64(vcvtq_f64_s64(half == 0 ? vmovl_s32(vget_low_s32(value.val))
                                                 : vmovl_high_s32(value.val)));
    }
#endif
    return half == 0 ? v_cvt_f64(value) : v_cvt_f64_high(value);
}

enum class Rounding { ToEven, ToZero };

//! Floats or doubles within the range of an int, as words. Doubles fill the low half.
template <Rounding How, class V>
PIXELOPS_INLINE v_int32 wordsOf(const V& value) {
#if CV_NEON
    if constexpr (kIsDouble<V>) {
        const int64x2_t whole =
            How == Rounding::ToEven ? vcvtnq_s64_f64(value.val) : vcvtq_s64_f64(value.val);
        return v_int32(vcombine_s32(vqmovn_s64(whole), vdup_n_s32(0)));
    }
#endif
    if constexpr (How == Rounding::ToEven) return v_round(value);
    if constexpr (How == Rounding::ToZero) return v_trunc(value);
}

//! kWords samples, as words.
template <class T>
PIXELOPS_INLINE v_int32 loadWords(const T* samples) {
    if constexpr (sizeof(T) == 4) {
        return vx_load(samples);
    } else if constexpr (sizeof(T) == 2) {
        return as<v_int32>(vx_load_expand(samples));
    } else {
        return as<v_int32>(vx_load_expand_q(AlignedBytes<kWords>(samples).at));
    }
}

//! Register `index` of the samples, as lanes of another type. It reads whole runs of kWords.
template <class Lane, class T>
PIXELOPS_INLINE Register<Lane> loadAs(const T* samples, int index = 0) {
    const T* const own = samples + index * kLanes<Lane>;
    if constexpr (std::is_same_v<Lane, T>) {
        return vx_load(own);
    } else if constexpr (std::is_same_v<Lane, uint16_t>) {
        return vx_load_expand(own);
    } else if constexpr (std::is_same_v<Lane, int>) {
        return loadWords(own);
    } else if constexpr (std::is_same_v<Lane, float>) {
        return v_cvt_f32(loadWords(own));
    } else {
        const auto run =
            loadAs<std::conditional_t<std::is_same_v<T, float>, float, int>>(samples, index / 2);
        return doublesOf(run, index % 2);
    }
}

//! Part `index` of a register's lanes, as floats.
template <class V>
PIXELOPS_INLINE v_float32 floatsOf(const V& value, int index) {
    if constexpr (std::is_same_v<V, v_float32>) {
        return value;
    } else if constexpr (std::is_same_v<V, v_uint16>) {
        return v_cvt_f32(as<v_int32>(index == 0 ? v_expand_low(value) : v_expand_high(value)));
    } else {
        return floatsOf(index < 2 ? v_expand_low(value) : v_expand_high(value), index % 2);
    }
}

//! How many registers of words fill one of T.
template <class T>
constexpr int kParts = 4 / sizeof(T);

template <class T>
PIXELOPS_INLINE Register<T> saturatedTo(const v_int32 (&words)[kParts<T>]) {
    if constexpr (std::is_same_v<T, uint8_t>) return packBytes(words);
    if constexpr (std::is_same_v<T, uint16_t>) return v_pack_u(words[0], words[1]);
    if constexpr (std::is_same_v<T, int16_t>) return v_pack(words[0], words[1]);
    if constexpr (std::is_same_v<T, int>) return words[0];
}

//! One register of T from the floats `part(0)`, `part(1)`..., as roundedTo() converts them.
template <class T, class Part>
PIXELOPS_INLINE Register<T> roundedParts(const Part& part) {
    if constexpr (std::is_same_v<T, float>) {
        return part(0);
    } else {
        v_int32 words[kParts<T>];
        PIXELOPS_UNROLL
        for (int i = 0; i < kParts<T>; ++i) words[i] = v_round(part(i));
        return saturatedTo<T>(words);
    }
}

//! One register of each channel.
template <class T, int Channels>
PIXELOPS_INLINE void loadChannels(const T* pixels, Register<T> (&channels)[Channels]) {
    if constexpr (Channels == 2) v_load_deinterleave(pixels, channels[0], channels[1]);
    if constexpr (Channels == 3) v_load_deinterleave(pixels, channels[0], channels[1], channels[2]);
    if constexpr (Channels == 4)
        v_load_deinterleave(pixels, channels[0], channels[1], channels[2], channels[3]);
}

//! Three channels, and for a fourth `alpha`.
template <int Channels, class T>
PIXELOPS_INLINE void storeColor(T* pixels, const Register<T> (&channels)[3], T alpha) {
    if constexpr (Channels == 3) v_store_interleave(pixels, channels[0], channels[1], channels[2]);
    if constexpr (Channels == 4)
        v_store_interleave(pixels, channels[0], channels[1], channels[2],
                           splat<Register<T>>(alpha));
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
