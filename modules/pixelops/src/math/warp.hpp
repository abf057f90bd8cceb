// Where each pixel of a warp lies in its source.
#pragma once

#include "math/real.hpp"
#include "math/sampler.hpp"
#include "math/trig.hpp"
#include "runtime/kernel.hpp"

namespace cv::pixelops::detail {

//! From a picture to its polar form, in integers. A position is the centre plus a radius times a
//! direction; one of the two belongs to the column and the other to the row.
struct Unrolling {
    //! Radii have `radiusBits` fractional bits, and before their rounding kSpareBits more.
    static constexpr int kSpareBits = 31;

    uint64_t firstTurn;  //!< In 2^-64 turns.
    uint64_t turnStep;
    int64_t firstRadius;
    int64_t radiusStep;
    double octaveStep;  //!< If not 0, radius i is 2^(i octaveStep) - 1 instead.
    int radiusBits;
    Position center;          //!< Its whole pixels, as a position.
    Position centerFraction;  //!< With radiusBits - 2 bits, and with the half step that rounds.
    bool anglesDown;          //!< Whether the rows are the angles.

    PIXELOPS_INLINE int radiusAt(int index) const {
        if (octaveStep == 0)
            return static_cast<int>((firstRadius + radiusStep * index) >> kSpareBits);
        return v_round((binaryPower(octaveStep * index) - 1) * (1 << radiusBits));
    }

    PIXELOPS_INLINE Direction directionOf(int index) const {
        return directionAt(firstTurn + turnStep * static_cast<uint32_t>(index));
    }

    //! `offset` is the high word of the product of a radius and a direction.
    template <class Int>
    PIXELOPS_INLINE Int coordinate(const Int& offset, int whole, int fraction) const {
        return ((offset + splat<Int>(fraction)) >> (radiusBits - 2 - kSubpixelBits)) +
               splat<Int>(whole);
    }

    //! The same in whole pixels from the centre's.
    template <class Int>
    PIXELOPS_INLINE Int pixelsFromCenter(const Int& offset, int fraction) const {
        return (offset + splat<Int>(fraction)) >> (radiusBits - 2);
    }
};

enum class RollKind { Linear, Logarithmic, Sheared };

//! From a polar form back to a picture, or for a linear probe, from a sheared one.
template <class Number>
struct Rolling {
    //! Relative to the origin, in pixels of the picture: the whole part, and the rest.
    Position origin;
    Number originX, originY;
    Number
        middleTurn;  //!< Angles are taken within half a turn of this one. For Sheared, the slope.
    //! From the radius and the angle to positions along and across the source's lines.
    Number radiusGain, radiusOffset;
    Number turnGain, turnOffset;
    Number lastAcross;  //!< Closes the gap that a panorama leaves when it is not a whole turn.
    RollKind kind;
    bool anglesDown;

    //! Gives the position of picture pixel (origin.x + right, origin.y + below), before rounding.
    template <class Real>
    PIXELOPS_INLINE void place(const Real& right, const Real& below, Real& x, Real& y) const {
        const Real dx = right - splat<Real>(originX);
        const Real dy = below - splat<Real>(originY);
        Real radius = dy;
        Real turns = mulAdd(dy, splat<Real>(-middleTurn), dx);
        if (kind != RollKind::Sheared) {
            radius = v_sqrt(mulAdd(dx, dx, dy * dy));
            if (kind == RollKind::Logarithmic) radius = binaryLog(radius + splat<Real>(1));
            turns = turnsOf(dx, dy) - splat<Real>(middleTurn);
            turns = turns - nearestWhole(turns);
        }
        const Real along = limited(scaled(radius, radiusGain, radiusOffset), -0x1.8p30, 0x1.8p30);
        const Real across =
            limited<Real, Number>(scaled(turns, turnGain, turnOffset), -0x1.8p30, lastAcross);
        x = anglesDown ? along : across;
        y = anglesDown ? across : along;
    }
};

//! A ring, or a sector of one, outside which a rolled picture has only the fill value.
struct Silhouette {
    //! More than the rounding of any float here.
    static constexpr float kSlack = 8;

    Position origin{};
    float inner = 0;
    float outer = INFINITY;
    float normals[2][2]{};  //!< Pointing out of the sector's two sides; or 0.

    //! Whether all of a rectangle of the picture lies outside.
    PIXELOPS_INLINE bool misses(int left, int top, int width, int height) const {
        const float across = 0.5F * static_cast<float>(width);
        const float down = 0.5F * static_cast<float>(height);
        const float x = static_cast<float>(left - origin.x) + across;
        const float y = static_cast<float>(top - origin.y) + down;
        const auto squared = [](float a, float b) { return a * a + b * b; };
        const auto isBeyond = [&](const float* normal) {
            return normal[0] * x + normal[1] * y >
                   v_abs(normal[0]) * across + v_abs(normal[1]) * down + kSlack;
        };
        return squared(v_max(v_abs(x) - across, 0.0F), v_max(v_abs(y) - down, 0.0F)) >
                   outer * outer ||
               squared(v_abs(x) + across, v_abs(y) + down) < inner * inner ||
               isBeyond(normals[0]) || isBeyond(normals[1]);
    }
};

//! Positions from a kernel that writes the source's coordinates, two floats a pixel, to its view.
struct Mapping {
    Kernels coordinates;
    //! On a GPU, finds the coordinates from the same plan and samples there, in one kernel.
    void (*samplePlainly)(const void* plan, const PlainSampling& sampling, const View& dst,
                          Rows rows, CudaStream stream);
    bool truncates = false;  //!< For nearest sampling.

    //! NaN, and whatever is out of reach, becomes an outlier. loop_warp.inl.hpp must agree.
    template <class Real>
    PIXELOPS_INLINE auto position(const Real& coordinate) const {
        const auto isNear = v_abs(coordinate) <= splat<Real>(kMapReach);
        const Real steps =
            v_select(isNear, coordinate, splat<Real>(1.5 * kMapReach)) * splat<Real>(kSubpixels);
        using Int = decltype(v_round(steps));
        return truncates ? v_floor(steps) + splat<Int>(kSubpixels / 2) : v_round(steps);
    }
};

struct WarpPlan {
    //! kKept is there if the sampling keeps outliers.
    enum { kSrc, kDst, kKept };
    //! Floats place a pixel to 1/512 only in a small source.
    enum Map { Unroll, RollInFloats, RollInDoubles, Mapped };

    Sampling sampling;
    Map map;
    Unrolling unrolling;
    Rolling<float> inFloats;
    Rolling<double> inDoubles;
    Silhouette silhouette{};
    Mapping mapping{};

    //! A ring costs more the further out it lies, and a wedge reads less of the source. So a CPU
    //! thread's range of a wide panorama's rows stands for the same share of its columns.
    PIXELOPS_INLINE bool isSharedByColumns(int rows, int cols) const {
        return map == Unroll && !unrolling.anglesDown && cols >= rows;
    }
};

}  // namespace cv::pixelops::detail
