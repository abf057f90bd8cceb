// Envelope detection in floats, and gain by depth.
#pragma once

#include "math/real.hpp"

namespace cv::pixelops::detail {

//! Straight lines between points, in octaves against the output's index.
struct GainCurve {
    static constexpr int kMaxPoints = 32;

    int count;
    float places[kMaxPoints];
    float octaves[kMaxPoints];
    float slopes[kMaxPoints];  //!< Up to the next point.

    PIXELOPS_INLINE float at(int index) const {
        if (count == 0) return 1;
        const auto place = static_cast<float>(index);
        int point = 0;
        while (point + 1 < count && place >= places[point + 1]) ++point;
        return after(point, v_max(place - places[point], 0.0F));
    }

    //! The same for all indices below `length`, in loops that a compiler vectorizes.
    PIXELOPS_INLINE void tabulate(int length, float* __restrict factors) const {
        const auto firstAt = [&](int point) {
            return point < count ? v_min(static_cast<int>(ceilf(places[point])), length) : length;
        };
        const float before = at(0);
        for (int i = 0, end = firstAt(0); i < end; ++i) factors[i] = before;
        for (int point = 0; point < count; ++point) {
            for (int i = firstAt(point), end = firstAt(point + 1); i < end; ++i)
                factors[i] = after(point, static_cast<float>(i) - places[point]);
        }
    }

    PIXELOPS_INLINE float after(int point, float distance) const {
        return binaryPower(mulAdd(distance, slopes[point], octaves[point]));
    }
};

struct GainPlan {
    enum { kSrc, kDst };

    GainCurve curve;
};

//! A plan must fit a kernel's arguments.
constexpr int kMaxComplexTaps = 383;

enum class Detector {
    Rectified,  //!< Real taps on the samples' magnitudes.
    Analytic,   //!< The magnitude of complex taps on the samples.
    Quadrature  //!< The magnitudes of I/Q pairs, with one tap of 1.
};

template <class Real>
PIXELOPS_INLINE Real magnitude(const Real& real, const Real& imaginary) {
    return v_sqrt(mulAdd(real, real, imaginary * imaginary));
}

struct DetectPlan {
    enum { kSrc, kDst };
    static constexpr int kStepBits = 32;

    alignas(8) float taps[2 * kMaxComplexTaps];  //!< Complex ones in pairs.
    GainCurve gain;
    int64_t step;  //!< Samples from one detection to the next.
    int tapCount;
    int averaging;  //!< Detections for each output.
    Detector detector;
    Depth depth;
    bool keepsEnds;  //!< Whether a window that leaves the line gives its middle sample instead.

    //! The first sample in the window of one of an output's detections.
    PIXELOPS_INLINE int windowStart(int output, int detection, int cols) const {
        const int64_t halfSteps = 2 * (int64_t{output} * averaging + detection) + 1 - averaging;
        const auto nearest =
            static_cast<int>((halfSteps * step + (int64_t{1} << kStepBits)) >> (kStepBits + 1));
        return clamped(nearest, 0, cols - 1) - tapCount / 2;
    }

    PIXELOPS_INLINE bool passesThrough(int start, int cols) const {
        return keepsEnds && (start < 0 || start + tapCount > cols);
    }

    //! What the filter is given of a real sample.
    template <class Real>
    PIXELOPS_INLINE Real prepared(const Real& sample) const {
        return detector == Detector::Rectified ? v_abs(sample) : sample;
    }

    //! Adds `Count` detections to `totals`. `sample(i, k)` is sample k of the window of detection
    //! i. Several go together so that their chains of additions overlap.
    template <class Real, int Count, class Sample>
    PIXELOPS_INLINE void detect(Real (&totals)[Count], const Sample& sample) const {
        Real real[Count];
        Real imaginary[Count];
        PIXELOPS_UNROLL
        for (int i = 0; i < Count; ++i) real[i] = imaginary[i] = splat<Real>(0);
        if (detector == Detector::Analytic) {
            for (int k = 0; k < tapCount; ++k) {
                PIXELOPS_UNROLL
                for (int i = 0; i < Count; ++i) {
                    const Real value = sample(i, k);
                    real[i] = mulAdd(value, splat<Real>(taps[2 * k]), real[i]);
                    imaginary[i] = mulAdd(value, splat<Real>(taps[2 * k + 1]), imaginary[i]);
                }
            }
            PIXELOPS_UNROLL
            for (int i = 0; i < Count; ++i) real[i] = magnitude(real[i], imaginary[i]);
        } else {
            for (int k = 0; k < tapCount; ++k) {
                PIXELOPS_UNROLL
                for (int i = 0; i < Count; ++i)
                    real[i] = mulAdd<Real>(sample(i, k), splat<Real>(taps[k]), real[i]);
            }
        }
        PIXELOPS_UNROLL
        for (int i = 0; i < Count; ++i) totals[i] = totals[i] + real[i];
    }

    //! Takes the total of an output's detections to the output.
    PIXELOPS_INLINE float factorAt(int output) const {
        return gain.at(output) / static_cast<float>(averaging);
    }
};

}  // namespace cv::pixelops::detail
