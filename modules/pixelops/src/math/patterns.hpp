// The frames that a projector shows.
#pragma once

#include "math/phase.hpp"
#include "math/trig.hpp"

namespace cv::pixelops::detail {

//! A frame varies in one direction only. This stage writes each frame's levels as a row of its one
//! view, and a row of its work is kRun positions of every frame.
struct PatternPlan {
    static constexpr int kRun = 32;

    uint64_t turnsPerPixel[kMaxPeriods];  //!< In 2^-64 turns, as are the shifts.
    uint64_t firstShift;
    uint64_t shiftStep;
    double halvesPerPixel;  //!< Of the Gray code's period.
    int steps;
    int fringeFrames;
    int frames;
    float exponent;
    Depth depth;

    PIXELOPS_INLINE int top() const {
        return (depth == Depth::U8 ? kHighest<uint8_t> : kHighest<uint16_t>)-1;
    }

    PIXELOPS_INLINE int codeLevel(int frame, int position) const {
        const int halves = v_floor(position * halvesPerPixel);
        return ((halves ^ halves >> 1) >> (frames - 1 - frame) & 1) * top();
    }

    //! (1 + cos) / 2 is the square of the half angle's cosine, which stays precise near black.
    PIXELOPS_INLINE int halfCosine(int frame, int position) const {
        const uint64_t turn = turnsPerPixel[frame / steps] * static_cast<uint32_t>(position) +
                              firstShift + shiftStep * (frame % steps);
        return directionAt(turn / 2).x;
    }

    //! Before its rounding.
    template <class Real>
    PIXELOPS_INLINE Real fringeLevel(const Real& cosine) const {
        const Real logarithm =
            binaryLog(v_max(v_abs(cosine), splat<Real>(1))) - splat<Real>(kUnitBits);
        return splat<Real>(top()) *
               binaryPower(v_max(splat<Real>(2 * exponent) * logarithm, splat<Real>(-100)));
    }

    PIXELOPS_INLINE int level(int frame, int position) const {
        if (frame >= fringeFrames) return codeLevel(frame, position);
        return v_round(fringeLevel(static_cast<float>(halfCosine(frame, position))));
    }
};

//! Spreads those levels, in the view after the frames, over each frame.
struct SpreadPlan {
    int frames;
    Depth depth;
    bool horizontal;
};

}  // namespace cv::pixelops::detail
