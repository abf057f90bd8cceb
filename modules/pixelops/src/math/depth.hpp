// The types that a channel can have.
#pragma once

#include <climits>
#include <type_traits>

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

//! The values are those of CV_8U and its like.
enum class Depth { U8 = 0, U16 = 2, S16 = 3, S32 = 4, F32 = 5, F64 = 6 };

template <class T>
constexpr Depth kDepthOf = std::is_same_v<T, uint8_t>    ? Depth::U8
                           : std::is_same_v<T, uint16_t> ? Depth::U16
                           : std::is_same_v<T, int16_t>  ? Depth::S16
                           : std::is_same_v<T, int>      ? Depth::S32
                           : std::is_same_v<T, float>    ? Depth::F32
                                                         : Depth::F64;

PIXELOPS_INLINE constexpr int bytesOf(Depth depth) {
    return depth == Depth::U8 ? 1 : depth < Depth::S32 ? 2 : depth < Depth::F64 ? 4 : 8;
}

//! The range of an integer type.
template <class T>
constexpr int kLowest = std::is_unsigned_v<T> ? 0
                        : sizeof(T) == 2      ? SHRT_MIN
                                              : INT_MIN;

template <class T>
constexpr int kHighest = sizeof(T) == 1          ? UCHAR_MAX
                         : std::is_unsigned_v<T> ? USHRT_MAX
                                                 : -(kLowest<T> + 1);

//! The floating-point type in which values of type T are weighed.
template <class T>
using RealFor = std::conditional_t<std::is_same_v<T, double>, double, float>;

}  // namespace cv::pixelops::detail
