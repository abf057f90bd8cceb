// From an absolute phase to a height or a point.
#pragma once

#include <cfloat>

#include "math/real.hpp"

namespace cv::pixelops::detail {

template <class Real>
PIXELOPS_INLINE Real heightOf(const Real& phase, const Real (&c)[4]) {
    return c[3] + (phase - c[0]) / mulAdd(c[2], phase - c[0], c[1]);
}

//! OpenCV's lens model, on the plane at unit distance.
struct Lens {
    float k[6];  //!< Radial: the numerator's, then the denominator's.
    float p[2];  //!< Tangential.
    float s[4];  //!< Thin prism.
    bool isRational;
    bool hasPrism;
    float guess[2];  //!< An approximate radial inverse, to start from.
    int iterations;

    //! One of Newton's steps towards the point that the lens moves to the target. It differentiates
    //! the radial part only, which is nearly all.
    template <class Real>
    PIXELOPS_INLINE void improve(Real& x, Real& y, const Real& targetX, const Real& targetY) const {
        const Real r2 = mulAdd(x, x, y * y);
        const auto twiceSlope = [&](const float* c) PIXELOPS_INLINED {
            return polynomial(r2, 2 * c[0], 4 * c[1], 6 * c[2]);
        };
        Real scale = polynomial(r2, 1, k[0], k[1], k[2]);
        Real slope = twiceSlope(k);
        if (isRational) {
            const Real inverse = splat<Real>(1) / polynomial(r2, 1, k[3], k[4], k[5]);
            scale = scale * inverse;
            slope = (slope - scale * twiceSlope(k + 3)) * inverse;
        }
        const Real stretch =
            mulAdd(x, splat<Real>(2 * p[1]), mulAdd(y, splat<Real>(2 * p[0]), scale));
        const auto miss = [&](const Real& own, const Real& target, float tangential,
                              const float* prism) PIXELOPS_INLINED {
            const Real shift =
                hasPrism ? scaled(r2, prism[1], prism[0] + tangential) : splat<Real>(tangential);
            return target - mulAdd(own, stretch, r2 * shift);
        };
        const Real missX = miss(x, targetX, p[1], s);
        const Real missY = miss(y, targetY, p[0], s + 2);
        const Real outwards = mulAdd(slope, r2, scale);
        const Real inverse = ordinaryQuotient(splat<Real>(1), scale * outwards);
        const Real along = slope * mulAdd(x, missX, y * missY);
        x = mulAdd(missX * outwards - x * along, inverse, x);
        y = mulAdd(missY * outwards - y * along, inverse, y);
    }

    template <class Real>
    PIXELOPS_INLINE void undistort(Real& x, Real& y) const {
        if (iterations == 0) return;
        const Real targetX = x;
        const Real targetY = y;
        const Real scale = polynomial(mulAdd(x, x, y * y), 1, guess[0], guess[1]);
        x = x * scale;
        y = y * scale;
        PIXELOPS_ROLLED
        for (int i = 0; i < iterations; ++i) improve(x, y, targetX, targetY);
    }
};

struct Triangulation {
    Lens lens;
    float gain[2], offset[2];  //!< From a pixel to the plane at unit distance.
    //! A point X with a phase lies on the plane (fixed + phase turning) . (X, 1) = 0.
    float fixed[4], turning[4];

    template <class Real>
    PIXELOPS_INLINE void locate(const Real& column, const Real& row, const Real& phase,
                                Real (&point)[3]) const {
        Real x = scaled(column, gain[0], offset[0]);
        Real y = scaled(row, gain[1], offset[1]);
        lens.undistort(x, y);
        const auto plane = [&](int i)
                               PIXELOPS_INLINED { return scaled(phase, turning[i], fixed[i]); };
        const Real depth = ordinaryQuotient(scaled(phase, -turning[3], -fixed[3]),
                                            mulAdd(x, plane(0), mulAdd(y, plane(1), plane(2))));
        point[2] = v_select((depth > splat<Real>(0)) & (depth <= splat<Real>(FLT_MAX)), depth,
                            splat<Real>(NAN));
        point[0] = x * point[2];
        point[1] = y * point[2];
    }
};

//! The views are the planes' phases, then the coefficients.
struct HeightFitPlan {
    static constexpr int kMaxPlanes = 32;

    float levels[kMaxPlanes];  //!< The heights, less their mean, over their deviation.
    float mean, deviation;
    int planes;

    //! With f a phase less the first plane's, and g a level, this fits f = a + b g + c g f.
    template <class Pixels, class Real = typename Pixels::Real>
    PIXELOPS_INLINE void apply(const Pixels& pixels) const {
        const Real first = pixels.template load<float>(0);
        const Real zero = splat<Real>(0);
        Real moments[3] = {zero, zero, zero};  // The means of f, g f and g g f.
        for (int i = 0; i < planes; ++i) {
            Real term = (pixels.template load<float>(i) - first) / splat<Real>(planes);
            for (Real& moment : moments) {
                moment = moment + term;
                term = term * splat<Real>(levels[i]);
            }
        }
        Real shared = zero;
        Real squares = zero;
        for (int i = 0; i < planes; ++i) {
            const Real f = pixels.template load<float>(i) - first;
            const Real g = splat<Real>(levels[i]);
            const Real restOfProduct = g * f - mulAdd(g, moments[2], moments[1]);
            shared = mulAdd(f - mulAdd(g, moments[1], moments[0]), restOfProduct, shared);
            squares = mulAdd(restOfProduct, restOfProduct, squares);
        }
        const Real c = planes > 2 ? shared / squares : shared * zero;
        const Real a = moments[0] - c * moments[1];
        const Real b = moments[1] - c * moments[2];
        const Real unit = splat<Real>(deviation);
        const Real coefficients[] = {first + a, mulAdd(c, a, b) / unit, c / unit,
                                     splat<Real>(mean)};
        pixels.storeChannels(planes, coefficients);
    }
};

}  // namespace cv::pixelops::detail
