// Plans and runs the warps behind the polar family, scan conversion and mapCoordinates.
#pragma once

#include "math/warp.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {

// Within these, every position fits an int and is right to 1/256 pixel.
constexpr double kMaxRadius = 1 << 19;
constexpr double kMaxCenter = 1 << 21;

void checkCenter(const Checks& checks, const char* argument, Point2d center);

//! Checks the source's type and the interpolation, which is the argument `name`.
Sampling samplingFor(const Call& call, const Array& in, const char* name, int interpolation,
                     const Scalar& fill);

//! Angles in turns and radii in pixels, at even steps.
struct Sweep {
    double first;
    double step;

    double at(double index) const { return first + step * index; }
};

struct PolarGrid {
    Point2d center;
    Sweep turns;
    Sweep radii;  //!< If logarithmic, these are log2(1 + radius), from 0.
    bool logarithmic;
    bool anglesDown;
};

//! From a picture to the grid. If `fills`, the picture has the fill value around it. Otherwise
//! outliers keep their values, where they have any.
void unroll(Call& call, const Array& in, const Array& out, const PolarGrid& grid, Sampling sampling,
            bool fills);

//! The part of a grid that a picture shows, in steps of its radii and of its turns.
struct GridPart {
    double firstRadius, lastRadius;
    double firstTurn, lastTurn;
    bool wraps;  //!< Whether the turns make a whole circle.
    Border beyondLastRadius = Border::Replicate;
};

//! From the grid to a picture.
void roll(Call& call, const Array& in, const Array& out, const PolarGrid& grid,
          const GridPart& part, Sampling sampling);

//! The same for parallel lines, one a row, that lean by `slope`. The grid's radii are then
//! distances down the picture and its turns distances across it.
void shear(Call& call, const Array& in, const Array& out, const PolarGrid& grid, double slope,
           const GridPart& part, Sampling sampling);

//! Samples `in` at the coordinates that a kernel gives, which takes `nanoseconds` a pixel.
void sampleAt(Call& call, const Array& in, const Array& out, Mapping mapping, double nanoseconds,
              Sampling sampling, Border border);

}  // namespace cv::pixelops::detail
