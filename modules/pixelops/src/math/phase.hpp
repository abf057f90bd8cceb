// From a fringe's frames to its phase, and from several phases to an absolute one. Phases count in
// turns. `Pixels` is a back end's way to a few pixels of every view; see math/fringe.hpp.
#pragma once

#include <cfloat>

#include "math/pack.hpp"
#include "math/ratio.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxSteps = 64;
//! Two opposite pairs, whose differences need no weights.
constexpr int kPairedSteps = 4;
constexpr int kMaxPeriods = 8;
constexpr int kMaxFrames = 104;
constexpr int kMaxErrors = 256;

//! Into [0, 1). A phase within rounding of a whole turn gives 0.
template <class Real>
PIXELOPS_INLINE Real wrapped(const Real& turns) {
    return v_abs(turns - nearestWhole(turns - splat<Real>(0.5 - 3e-7)));
}

template <class Real>
struct Fringe {
    Real turns;  //!< NaN where there is no phase.
    Real squaredModulation;
};

struct Decoding {
    float errors[kMaxErrors + 1];  //!< With the first again at the end.
    int errorCount;
    //! The weights of each frame in B cos(phase) and in B sin(phase).
    float cosines[kMaxSteps];
    float sines[kMaxSteps];
    int steps;
    bool usesRatio;
    //! The ratio and the four-step differences assume the default shifts; these allow for others.
    float shiftSign, shiftOffset;
    float leastSquaredModulation;
    float white;

    //! The ratio's raw phase is straight within each sector; this polynomial is atan(x / sqrt 3).
    template <class Real>
    PIXELOPS_INLINE Real turnsByRatio(const Real& i1, const Real& i2, const Real& i3) const {
        const Real low = v_min(v_min(i1, i2), i3);
        const Real high = v_max(v_max(i1, i2), i3);
        const Real fromMiddle =
            ordinaryQuotient(scaledPhase(i1, i2, i3, low, high), high - low) - splat<Real>(0.5);
        const Real sector = nearestWhole(fromMiddle);
        const Real x = (fromMiddle - sector) * splat<Real>(2);
        const Real bend = polynomial(x * x, 0.09188798206, -0.01020628679, 0.00202112401,
                                     -0.0004341663741, 0.00006469526762);
        return scaled(mulAdd(x, bend, scaled(sector, 1. / 6, 1. / 12)), shiftSign, shiftOffset);
    }

    //! Calls `use` with the index and the values of each frame from the fifth on.
    template <class T, class Pixels, class Use>
    PIXELOPS_INLINE void forLaterFrames(const Pixels& pixels, int first, const Use& use) const {
        for (int k = 4; k < steps; k += Pixels::kFramesTogether) {
            const auto more =
                pixels.template frames<T, Pixels::kFramesTogether>(first + k, steps - k);
            PIXELOPS_UNROLL
            for (int i = 0; i < Pixels::kFramesTogether; ++i) {
                if (k + i < steps) use(k + i, more(i));
            }
        }
    }

    //! The mean of the frames, of type T, that start at view `first`.
    template <class T, class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE Real brightness(const Pixels& pixels, int first) const {
        const auto head = pixels.template frames<T, 4>(first, steps);
        const Real base = head(0);
        Real total = (head(1) - base) + (head(2) - base);
        const auto add = [&](int /*k*/, const Real& value)
                             PIXELOPS_INLINED { total = total + (value - base); };
        if (steps > 3) add(3, head(3));
        forLaterFrames<T>(pixels, first, add);
        return mulAdd(total, splat<Real>(1.0F / static_cast<float>(steps)), base);
    }

    template <class Real, class Head>
    PIXELOPS_INLINE Fringe<Real> fromPairs(const Head& head, Real& highest) const {
        const auto difference = [&](int k) PIXELOPS_INLINED {
            const Real value = head(k);
            const Real opposite = head(k + 2);
            highest = k == 0 ? v_max(value, opposite) : v_max(highest, v_max(value, opposite));
            return value - opposite;
        };
        const Real x = difference(0);
        const Real y = difference(1);
        return {scaled(turnsOf(x, y), shiftSign, shiftOffset),
                mulAdd(x, x, y * y) * splat<Real>(0.25)};
    }

    //! Sums are of differences from the first frame, so that a bright pixel loses no precision.
    template <class T, class Pixels, class Real, class Head>
    PIXELOPS_INLINE Fringe<Real> fromSums(const Pixels& pixels, int first, const Head& head,
                                          Real& highest) const {
        const Real leading[] = {head(0), head(1), head(2)};
        highest = leading[0];
        Real x = splat<Real>(0);
        Real y = x;
        const auto add = [&](int k, const Real& value) PIXELOPS_INLINED {
            highest = v_max(highest, value);
            x = mulAdd(value - leading[0], splat<Real>(cosines[k]), x);
            y = mulAdd(value - leading[0], splat<Real>(sines[k]), y);
        };
        add(1, leading[1]);
        add(2, leading[2]);
        if (usesRatio) {
            const Real squared = mulAdd(x, x, y * y);
            return {turnsByRatio(leading[0], leading[1], leading[2]), squared};
        }
        if (steps > 3) add(3, head(3));
        forLaterFrames<T>(pixels, first, add);
        return {turnsOf(x, y), mulAdd(x, x, y * y)};
    }

    //! The phase of the frames, of type T, that start at view `first`.
    template <class T, class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE Fringe<Real> decode(const Pixels& pixels, int first) const {
        const auto head = pixels.template frames<T, 4>(first, steps);
        Real highest{};
        auto [turns, squared] = steps == kPairedSteps ? fromPairs(head, highest)
                                                      : fromSums<T>(pixels, first, head, highest);
        if (errorCount > 0) {
            const Real place =
                limited(wrapped(turns) * splat<Real>(errorCount), 0.0, errorCount - 0.001);
            const Real entry = nearestWhole(place - splat<Real>(0.4999));
            const Real before = pixels.errorAt(entry, 0);
            turns = turns - mulAdd(place - entry, pixels.errorAt(entry, 1) - before, before);
        }
        auto isValid =
            (highest < splat<Real>(white)) & (squared >= splat<Real>(leastSquaredModulation));
        if constexpr (std::is_same_v<T, float>)
            isValid = isValid & (squared <= splat<Real>(FLT_MAX));
        return {v_select(isValid, turns, splat<Real>(NAN)), squared};
    }
};

//! Adds to `turns` the whole turns that bring it nearest to `estimate`.
template <class Real>
PIXELOPS_INLINE Real unwrappedNear(const Real& turns, const Real& estimate) {
    return turns + nearestWhole(estimate - turns);
}

//! Periods come from the longest to the shortest.
struct Unwrapping {
    enum Method { Hierarchical, Heterodyne, GrayCode };

    Method method;
    int periods;
    int codeBits;
    float middle;  //!< The coarsest phase in the middle of the range.
    //! From one level's turns to the next one's. Heterodyne levels are two beats and the last
    //! period.
    float ratios[kMaxPeriods];
    float beats[2][3];  //!< Weights of the last three phases.

    //! `turnsAt(i)` gives the phase of period i. Code frame `codeAt(i)` is lit above
    //! `brightness()`.
    template <class Real, class TurnsAt, class Brightness, class CodeAt>
    PIXELOPS_INLINE Real unwrap(const TurnsAt& turnsAt, const Brightness& brightness,
                                const CodeAt& codeAt) const {
        const Real zero = splat<Real>(0);
        Real last = zero;
        Real coarse = splat<Real>(middle);
        Real beat = zero;
        if (method == Heterodyne) coarse = zero;
        PIXELOPS_ROLLED
        for (int i = 0; i < periods; ++i) {
            last = turnsAt(i);
            if (method == Heterodyne) {
                coarse = mulAdd(last, splat<Real>(beats[0][i]), coarse);
                beat = mulAdd(last, splat<Real>(beats[1][i]), beat);
            } else {
                coarse = unwrappedNear(last, coarse * splat<Real>(ratios[i]));
            }
        }
        if (method == Hierarchical) return coarse;
        if (method == Heterodyne) {
            beat = unwrappedNear(
                beat, unwrappedNear(coarse, splat<Real>(middle)) * splat<Real>(ratios[0]));
            return unwrappedNear(last, beat * splat<Real>(ratios[1]));
        }
        // The code counts half periods, so it may be out by one at an edge and still name the
        // period.
        const Real threshold = brightness();
        Real bit = zero;
        Real halves = zero;
        for (int i = 0; i < codeBits; ++i) {
            const Real excess = codeAt(i) - threshold;
            bit = v_select(excess > zero, splat<Real>(1) - bit, bit);
            halves = mulAdd(excess, zero, halves + halves + bit);  // The product passes a NaN on.
        }
        return unwrappedNear(last, scaled(halves, 0.5, 0.25));
    }
};

}  // namespace cv::pixelops::detail
