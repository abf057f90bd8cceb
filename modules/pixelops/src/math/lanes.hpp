// One spelling for formulas that run in a CUDA thread, a scalar and a SIMD register alike.
// Scalars take the names of OpenCV's universal intrinsics; cpu/simd.hpp adds the vector side.
#pragma once

#include <type_traits>

#include "opencv2/pixelops/detail/view.inl.hpp"

// For lambdas, which must dissolve into their loops.
#define PIXELOPS_INLINED __attribute__((always_inline))

#if defined(__CUDA_ARCH__)
#define PIXELOPS_UNROLL _Pragma("unroll")
#define PIXELOPS_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define PIXELOPS_UNROLL
#define PIXELOPS_ROLLED
#else
#define PIXELOPS_UNROLL _Pragma("GCC unroll 16")
#define PIXELOPS_ROLLED _Pragma("GCC unroll 1")
#endif

namespace cv::pixelops::detail {

template <class T>
struct Lanes {
    using Element = T;
    static constexpr bool kFusesQuickly = true;
    static PIXELOPS_INLINE T all(Element value) { return value; }
};

//! `value` in every lane of a T.
template <class T, class Value>
PIXELOPS_INLINE T splat(Value value) {
    return Lanes<T>::all(static_cast<typename Lanes<T>::Element>(value));
}

template <class T>
PIXELOPS_INLINE T v_select(bool condition, T yes, T no) {
    return condition ? yes : no;
}

//! Back ends disagree on what these make of a NaN.
template <class T>
    requires std::is_arithmetic_v<T>
PIXELOPS_INLINE T v_min(T a, T b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) return fminf(a, b);
#endif
    return b < a ? b : a;
}

template <class T>
    requires std::is_arithmetic_v<T>
PIXELOPS_INLINE T v_max(T a, T b) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) return fmaxf(a, b);
#endif
    return b > a ? b : a;
}

}  // namespace cv::pixelops::detail
