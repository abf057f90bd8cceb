// Three-step phase by intensity ratio.
#pragma once

#include "math/depth.hpp"

namespace cv::pixelops::detail {

struct RatioPlan {
    enum { kFirst, kSecond, kThird, kPhase, kSector, kSorted };

    Depth depth;
};

template <class T>
struct Ranking {
    T low, middle, high;
    T sector;
    T progress;  //!< How far the phase is into its sector, as a part of high - low.
};

template <class T>
PIXELOPS_INLINE void putInOrder(T& low, T& high) {
    const T a = low;
    const T b = high;
    if constexpr (std::is_floating_point_v<typename Lanes<T>::Element>) {
        // Instruction sets disagree on the minimum of a NaN; a swap keeps it, the same way on all.
        low = v_select(a > b, b, a);
        high = v_select(a > b, a, b);
    } else {
        low = v_min(a, b);
        high = v_max(a, b);
    }
}

template <class T>
PIXELOPS_INLINE Ranking<T> rank(const T& i1, const T& i2, const T& i3) {
    T low = i1;
    T middle = i2;
    T high = i3;
    putInOrder(low, middle);
    putInOrder(middle, high);
    putInOrder(low, middle);

    const T sector = v_select(
        i1 >= i2, v_select(i2 >= i3, splat<T>(1), v_select(i1 >= i3, splat<T>(6), splat<T>(5))),
        v_select(i2 <= i3, splat<T>(4), v_select(i1 >= i3, splat<T>(2), splat<T>(3))));

    // The middle value rises through odd sectors and falls through even ones.
    const T risen = middle - low;
    const T fallen = high - middle;
    const T otherwise = v_select(i1 >= i3, fallen, risen);
    const T progress = v_select(i1 >= i2, v_select(i2 >= i3, risen, otherwise),
                                v_select(i2 <= i3, fallen, otherwise));
    return {low, middle, high, sector, progress};
}

//! The phase times high - low, without the ranking. It needs room for six times that range.
template <class T>
PIXELOPS_INLINE T scaledPhase(const T& i1, const T& i2, const T& i3, const T& low, const T& high) {
    const T fromZero = (i2 - low) + (i3 - low) + (high - i1);
    return v_select(i2 >= i3, fromZero, splat<T>(6) * (high - low) - fromZero);
}

//! `fraction` is progress / (high - low), which is NaN where the three values are equal.
template <class Float>
PIXELOPS_INLINE Float ratioPhase(const Float& sector, const Float& fraction) {
    return sector - splat<Float>(1) + fraction;
}

}  // namespace cv::pixelops::detail
