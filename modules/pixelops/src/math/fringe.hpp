// The fringe pipeline, from whichever step a call starts at to whichever it ends at, in one pass.
//
// It is written once, against a back end's `Pixels`: a few pixels of one row, as a Pack `Real`,
// with
//     load<T>(view), frames<T, Most>(view, count)(i), loadChannels(view, out), errorAt(entry,
//     next), store(view, values), storeChannels(view, values), storeMask(view, phases), has(view),
//     columns() and row().
#pragma once

#include "math/phase.hpp"
#include "math/surface.hpp"

namespace cv::pixelops::detail {

//! The views are the frames or phases, any code frames, any brightness for them, any reference, and
//! from `output` on the outputs.
struct FringePlan {
    enum Input { Frames, WrappedPhases, AbsolutePhase };
    enum Output { Wrapped, Absolute, HeightOverPlane, FittedHeight, Points };
    enum { kBrightness = 1, kModulation, kMask };

    Input from;
    Output to;
    Depth depth;  //!< Of the frames.
    int output;
    Decoding decoding;
    Unwrapping unwrapping;
    float plane[2];  //!< c1 and c2, for HeightOverPlane.
    Triangulation triangulation;

    PIXELOPS_INLINE int viewCount() const { return output + (to == Wrapped ? 4 : 1); }

    PIXELOPS_INLINE int pixelBytes(int view) const {
        if (view >= output) return view == output + kMask ? 1 : to == Points ? 12 : 4;
        if (view == output - 1 && (to == HeightOverPlane || to == FittedHeight))
            return to == FittedHeight ? 16 : 4;
        const bool isCode =
            view >= unwrapping.periods && view < unwrapping.periods + unwrapping.codeBits;
        return from == Frames || isCode ? bytesOf(depth) : 4;
    }

    template <class T, class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE void findWrapped(const Pixels& pixels) const {
        const Fringe<Real> fringe = decoding.decode<T>(pixels, 0);
        pixels.store(output, wrapped(fringe.turns) * splat<Real>(kTwoPi));
        if (pixels.has(output + kBrightness))
            pixels.store(output + kBrightness, decoding.brightness<T>(pixels, 0));
        if (pixels.has(output + kModulation))
            pixels.store(output + kModulation, v_sqrt(fringe.squaredModulation));
        if (pixels.has(output + kMask)) pixels.storeMask(output + kMask, fringe.turns);
    }

    template <class T, class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE Real absolutePhase(const Pixels& pixels) const {
        if (from == AbsolutePhase) return pixels.template load<float>(0);
        const int code = from == Frames ? unwrapping.periods * decoding.steps : unwrapping.periods;
        const auto turnsAt = [&](int period) PIXELOPS_INLINED {
            if (from == WrappedPhases)
                return pixels.template load<float>(period) * splat<Real>(1 / kTwoPi);
            return decoding.decode<T>(pixels, period * decoding.steps).turns;
        };
        const auto brightness = [&]() PIXELOPS_INLINED {
            return from == Frames ? decoding.brightness<T>(pixels, 0)
                                  : pixels.template load<float>(code + unwrapping.codeBits);
        };
        const auto codeAt = [&](int bit)
                                PIXELOPS_INLINED { return pixels.template load<T>(code + bit); };
        return unwrapping.unwrap<Real>(turnsAt, brightness, codeAt) * splat<Real>(kTwoPi);
    }

    template <class T, class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE void findSurface(const Pixels& pixels) const {
        const Real phase = absolutePhase<T>(pixels);
        if (to == Absolute) {
            pixels.store(output, phase);
        } else if (to == Points) {
            Real point[3];
            triangulation.locate(pixels.columns(), pixels.row(), phase, point);
            pixels.storeChannels(output, point);
        } else {
            Real coefficients[] = {phase, splat<Real>(plane[0]), splat<Real>(plane[1]),
                                   splat<Real>(0)};
            if (to == FittedHeight) {
                pixels.loadChannels(output - 1, coefficients);
            } else {
                coefficients[0] = pixels.template load<float>(output - 1);
            }
            pixels.store(output, heightOf(phase, coefficients));
        }
    }
};

}  // namespace cv::pixelops::detail
