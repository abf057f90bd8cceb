// OpenCV's universal intrinsics at the tier being compiled, spelled as formulas in math/ spell
// them. The build defines PIXELOPS_TIER as Baseline, Avx2 or Avx512, and passes that tier's flags.
#pragma once

#if defined(PIXELOPS_TIER_AVX2) || defined(PIXELOPS_TIER_AVX512)
#include <immintrin.h>
#endif

#include <opencv2/core/cvdef.h>

#include <opencv2/core/version.hpp>

#if defined(PIXELOPS_TIER_AVX2) || defined(PIXELOPS_TIER_AVX512)
#undef CV_SSE3
#define CV_SSE3 1
#undef CV_SSSE3
#define CV_SSSE3 1
#undef CV_SSE4_1
#define CV_SSE4_1 1
#undef CV_SSE4_2
#define CV_SSE4_2 1
#undef CV_AVX
#define CV_AVX 1
#undef CV_AVX2
#define CV_AVX2 1
#undef CV_FMA3
#define CV_FMA3 1
#undef CV_FP16
#define CV_FP16 1
#endif

#ifdef PIXELOPS_TIER_AVX512
#undef CV_AVX_512F
#define CV_AVX_512F 1
#undef CV_AVX_512CD
#define CV_AVX_512CD 1
#undef CV_AVX_512BW
#define CV_AVX_512BW 1
#undef CV_AVX_512DQ
#define CV_AVX_512DQ 1
#undef CV_AVX_512VL
#define CV_AVX_512VL 1
// With VBMI alone, OpenCV's three-channel v_load_deinterleave returns wrong bytes.
#undef CV_AVX_512VBMI
#define CV_AVX_512VBMI 1
#undef CV_AVX_512VBMI2
#define CV_AVX_512VBMI2 1
#undef CV_AVX512_SKX
#define CV_AVX512_SKX 1
#endif

// Gives each tier's intrinsics their own symbols.
#define CV_CPU_DISPATCH_MODE __CV_CAT(pixelops_, PIXELOPS_TIER)
#include <opencv2/core/hal/intrin.hpp>

#include "math/lanes.hpp"
#include "runtime/kernel.hpp"

#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= (CV_NEON ? 409 : 411)
// These versions have only the named functions.
namespace cv::CV_CPU_OPTIMIZATION_HAL_NAMESPACE {
#define PIXELOPS_OPERATOR(symbol, function)                                  \
    template <class V, class = decltype(V::val)>                             \
    PIXELOPS_INLINE V operator symbol(const V& a, const V& b) { /* NOLINT */ \
        return function(a, b);                                               \
    }
PIXELOPS_OPERATOR(+, v_add)
PIXELOPS_OPERATOR(-, v_sub)
PIXELOPS_OPERATOR(*, v_mul)
PIXELOPS_OPERATOR(/, v_div)
PIXELOPS_OPERATOR(&, v_and)
PIXELOPS_OPERATOR(|, v_or)
PIXELOPS_OPERATOR(^, v_xor)
PIXELOPS_OPERATOR(==, v_eq)
PIXELOPS_OPERATOR(!=, v_ne)
PIXELOPS_OPERATOR(<, v_lt)
PIXELOPS_OPERATOR(>, v_gt)
PIXELOPS_OPERATOR(<=, v_le)
PIXELOPS_OPERATOR(>=, v_ge)
#undef PIXELOPS_OPERATOR

template <class V, class = decltype(V::val)>
PIXELOPS_INLINE V operator<<(const V& a, int bits) {
    return v_shl(a, bits);
}

template <class V, class = decltype(V::val)>
PIXELOPS_INLINE V operator>>(const V& a, int bits) {
    return v_shr(a, bits);
}
}  // namespace cv::CV_CPU_OPTIMIZATION_HAL_NAMESPACE
#endif

namespace cv::pixelops::detail {

//! a b + c with one rounding. Without the instruction it takes only floats: the sum is rounded to
//! odd in doubles, after which rounding it again is harmless.
template <class V>
PIXELOPS_INLINE V fusedLanes(const V& a, const V& b, const V& c) {
#if CV_SSE2 && !CV_FMA3
    const auto toOdd = [](const v_float64& product, const v_float64& addend) PIXELOPS_INLINED {
        const v_float64 sum = product + addend;
        const v_float64 part = sum - product;
        const v_float64 excess = ((product - (sum - part)) + (addend - part)) * sum;
        const v_uint64 isShort = v_reinterpret_as_u64(excess > vx_setzero_f64());
        const v_uint64 isLong = v_reinterpret_as_u64(excess < vx_setzero_f64());
        return v_reinterpret_as_f64((v_reinterpret_as_u64(sum) + isLong) |
                                    (isShort | isLong) >> 63);
    };
    return v_cvt_f32(toOdd(v_cvt_f64(a) * v_cvt_f64(b), v_cvt_f64(c)),
                     toOdd(v_cvt_f64_high(a) * v_cvt_f64_high(b), v_cvt_f64_high(c)));
#else
    return v_fma(a, b, c);
#endif
}

#define PIXELOPS_LANES(Register, Scalar, broadcast)                                    \
    template <>                                                                        \
    struct Lanes<Register> {                                                           \
        using Element = Scalar;                                                        \
        static PIXELOPS_INLINE Register all(Scalar value) { return broadcast(value); } \
        template <class V>                                                             \
        static PIXELOPS_INLINE V fused(const V& a, const V& b, const V& c) {           \
            return fusedLanes(a, b, c);                                                \
        }                                                                              \
    };
PIXELOPS_LANES(v_uint8, uint8_t, vx_setall_u8)
PIXELOPS_LANES(v_uint16, uint16_t, vx_setall_u16)
PIXELOPS_LANES(v_int16, int16_t, vx_setall_s16)
PIXELOPS_LANES(v_uint32, uint32_t, vx_setall_u32)
PIXELOPS_LANES(v_int32, int, vx_setall_s32)
PIXELOPS_LANES(v_int64, int64_t, vx_setall_s64)
PIXELOPS_LANES(v_float32, float, vx_setall_f32)
PIXELOPS_LANES(v_float64, double, vx_setall_f64)
#if CV_SIMD_WIDTH > 16
PIXELOPS_LANES(v_float32x4, float, v_setall_f32)
PIXELOPS_LANES(v_float64x2, double, v_setall_f64)
#endif
#undef PIXELOPS_LANES

constexpr Tier kTier = Tier::PIXELOPS_TIER;

//! How many elements of type T a register holds.
template <class T>
constexpr int kLanes = CV_SIMD_WIDTH / static_cast<int>(sizeof(T));

// Everything that a kernel defines stands in this namespace, so that tiers share no symbol.
inline namespace PIXELOPS_TIER {

template <class T>
using Register = decltype(vx_load(static_cast<const T*>(nullptr)));

//! The same bits, as lanes of another type.
template <class To, class From>
PIXELOPS_INLINE To as(const From& value) {
    using Element = typename Lanes<To>::Element;
    if constexpr (std::is_same_v<Element, uint8_t>) return v_reinterpret_as_u8(value);
    if constexpr (std::is_same_v<Element, uint16_t>) return v_reinterpret_as_u16(value);
    if constexpr (std::is_same_v<Element, int16_t>) return v_reinterpret_as_s16(value);
    if constexpr (std::is_same_v<Element, uint32_t>) return v_reinterpret_as_u32(value);
    if constexpr (std::is_same_v<Element, int>) return v_reinterpret_as_s32(value);
    if constexpr (std::is_same_v<Element, int64_t>) return v_reinterpret_as_s64(value);
    if constexpr (std::is_same_v<Element, float>) return v_reinterpret_as_f32(value);
    if constexpr (std::is_same_v<Element, double>) return v_reinterpret_as_f64(value);
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
