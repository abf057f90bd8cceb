// The histogram of a wrapped phase.
#pragma once

#include "math/phase.hpp"

namespace cv::pixelops::detail {

//! Counts phases into bins: one row of the output for each part of the input's rows.
struct HistogramPlan {
    enum { kSrc, kDst };

    int bins;
    int parts;

    //! As a float. Whatever is no wrapped phase gives `bins`, which is not counted.
    template <class Real>
    PIXELOPS_INLINE Real binOf(const Real& phase) const {
        const Real place = v_min(phase * splat<Real>(bins / kTwoPi), splat<Real>(bins - 1));
        const Real none = splat<Real>(bins);
        return v_select(phase >= splat<Real>(0),
                        v_select(phase <= splat<Real>(kTwoPi), place, none), none);
    }
};

}  // namespace cv::pixelops::detail
