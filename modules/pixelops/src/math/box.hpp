// Sums and means over a rectangular window.
#pragma once

#include "math/dispatch.hpp"
#include "math/real.hpp"
#include "opencv2/pixelops/detail/border.inl.hpp"

namespace cv::pixelops::detail {

//! One direction of a box window. The source view takes in the part of its parent that windows
//! reach, so kernels meet a border only at the view's own edges.
struct BoxAxis {
    int window;  //!< Pixels in the window.
    int first;   //!< The source index at which the window of output 0 starts; may be negative.
    int size;    //!< Pixels in the source.
    Border border;

    //! The source index of pixel `tap` in the window of `output`, or kNoPixel.
    PIXELOPS_INLINE int source(int output, int tap) const {
        return borderIndex(first + output + tap, size, border);
    }

    //! How many of the pixels in the window of `output` count towards the mean.
    PIXELOPS_INLINE int counted(int output) const {
        if (border != Border::Exclude) return window;
        return v_min(first + output + window, size) - v_max(first + output, 0);
    }
};

struct BoxPlan {
    enum { kSrc, kDst };

    BoxAxis x;
    BoxAxis y;
    int channels;
    Depth src;
    Depth dst;
    Depth sum;  //!< S32, F32 or F64. Sums of integers are exact in it.
    bool normalize;
    bool dividesInDoubles;
    //! A power of two by which floats are multiplied first, so that a mean overflows only if it
    //! must.
    float prescale;

    //! Whether sums fit 16 bits, and all have one divisor.
    PIXELOPS_INLINE bool isMeanOfFewBytes() const {
        const int area = x.window * y.window;
        return src == Depth::U8 && dst == Depth::U8 && normalize && area > 1 && area < 256 &&
               x.border != Border::Exclude;
    }

    PIXELOPS_INLINE bool isExact() const { return src < Depth::F32; }
};

//! Calls `body` with a value of the source's type and one of the sum's.
template <class Body>
inline void withBoxTypes(const BoxPlan& plan, const Body& body) {
    if (plan.sum == Depth::F32) body.template operator()<float, float>();
    if (plan.sum == Depth::F64)
        withAnyType(plan.src, [&]<class T>() { body.template operator()<T, double>(); });
    if (plan.sum == Depth::S32) {
        withType<uint8_t, uint16_t, int16_t>(
            plan.src, [&]<class T>() { body.template operator()<T, int>(); });
    }
}

//! Turns a window's sum into its output.
template <class Real>
class Divisor {
public:
    //! `count` is the number of pixels that count, or 1 for a plain sum.
    PIXELOPS_INLINE Divisor(const BoxPlan& plan, const Real& count)
        : count_(count * splat<Real>(plan.prescale)),
          reciprocal_(splat<Real>(1) / count_),
          nudge_(count_ * splat<Real>(0x1p-32)) {
        // Half for an even count, and 0 for an odd one. That puts an exact sum at least 1/2 from a
        // tie, and the plan picks a Real whose two roundings cannot cross that.
        const Real half = count * splat<Real>(0.5);
        if (plan.isExact()) nudge_ = splat<Real>(0.5) - v_abs(half - nearestWhole(half));
    }

    //! A division is slow, and on a GPU slower still for a sum of 0. So this corrects an estimate,
    //! which is a little short so that it overflows only if the quotient does.
    PIXELOPS_INLINE Real quotient(const Real& sum) const {
        if constexpr (Lanes<Real>::kFusesQuickly) {
            const Real inverse =
                reciprocal_ * splat<Real>(1 - (kIsDouble<Real> ? 0x1p-52 : 0x1p-23));
            const Real estimate = sum * inverse;
            const Real rest = fused(estimate, splat<Real>(0) - count_, sum);
            return v_select(v_abs(estimate) < splat<Real>(INFINITY), fused(rest, inverse, estimate),
                            estimate);
        } else {
            return sum / count_;
        }
    }

    //! The nearest integer to the result is the quotient, rounded half up. It fits an int.
    template <class Integer, class Sum>
    PIXELOPS_INLINE Real beforeRounding(const Real& sum) const {
        const Real result = (sum + nudge_) * reciprocal_;
        if constexpr (std::is_same_v<Sum, int>) return result;
        return limited(result, kLowest<Integer>, kHighest<Integer>);
    }

private:
    Real count_;
    Real reciprocal_;
    Real nudge_;
};

//! The commonest case has a CPU kernel of its own.
struct Mean3x3Plan : BoxPlan {};

}  // namespace cv::pixelops::detail
