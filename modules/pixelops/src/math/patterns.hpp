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

    PIXELOPS_INLINE int level(int frame, int position) const {
        const int top = (depth == Depth::U8 ? kHighest<uint8_t> : kHighest<uint16_t>)-1;
        if (frame >= fringeFrames) {
            const int halves = v_floor(position * halvesPerPixel);
            return ((halves ^ halves >> 1) >> (frames - 1 - frame) & 1) * top;
        }
        const uint64_t turn = turnsPerPixel[frame / steps] * static_cast<uint32_t>(position) +
                              firstShift + shiftStep * (frame % steps);
        // (1 + cos) / 2 is the square of the half angle's cosine, which stays precise near black.
        const Direction half = directionAt(turn / 2);
        const float root = v_abs(static_cast<float>(half.x));
        const float octaves = 2 * exponent * (binaryLog(v_max(root, 1.0F)) - kUnitBits);
        return v_round(static_cast<float>(top) * binaryPower(v_max(octaves, -100.0F)));
    }
};

//! Spreads those levels, in the view after the frames, over each frame.
struct SpreadPlan {
    int frames;
    Depth depth;
    bool horizontal;
};

}  // namespace cv::pixelops::detail
