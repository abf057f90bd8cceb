// Functions as users write them. loops.cpp runs them, and nvcc compiles that file where it can.
#pragma once

#include <opencv2/pixelops/loop.hpp>

#include "measure/workload.hpp"

namespace cv::pixelops::test {

struct Invert {
    PIXELOPS_FUNCTION uchar operator()(uchar value) const { return 255 - value; }
};

struct Tint {
    float gain;

    PIXELOPS_FUNCTION Pixel3b operator()(const Pixel3b& color, float amount) const {
        return {{color[2], saturate<uchar>(gain * amount * static_cast<float>(color[1]) - 9.5F),
                 color[0]}};
    }
};

struct Mix {
    PIXELOPS_FUNCTION double operator()(schar a, ushort b, Pixel2f c, Pixel<short, 3> d) const {
        return a * 0.5 + b * static_cast<double>(c[1]) - d[2];
    }
};

struct Ramp {
    PIXELOPS_FUNCTION int operator()(int value, Location at) const {
        return value / 2 + 1000 * at.y + at.x;
    }
};

//! Weighs every pixel of its window differently, and reaches past it once.
template <int RadiusX, int RadiusY>
struct Weigh {
    PIXELOPS_FUNCTION Pixel<int, 2> operator()(const Window<uchar, RadiusX, RadiusY>& w) const {
        int sum = w(RadiusX + 5, 0) + w.location().x - w.location().y;
        int inside = 0;
        for (int dy = -RadiusY; dy <= RadiusY; ++dy) {
            for (int dx = -RadiusX; dx <= RadiusX; ++dx) {
                sum += w(dx, dy) * (100 + 11 * dy + dx);
                inside += w.contains(dx, dy) ? 1 : 0;
            }
        }
        return {{sum, inside}};
    }
};

//! Sums of these times whole numbers are exact in any order.
PIXELOPS_FUNCTION float tiltAt(int dx, int dy) {
    return static_cast<float>(4 + dx + 3 * dy) / 16;
}

//! Correlates each channel with a kernel of tiltAt().
template <class In, class Out, int Channels, int RadiusX, int RadiusY>
struct Tilt {
    PIXELOPS_FUNCTION Pixel<Out, Channels> operator()(
        const Window<Pixel<In, Channels>, RadiusX, RadiusY>& w) const {
        Pixel<Out, Channels> result{};
        for (int c = 0; c < Channels; ++c) {
            float sum = 0;
            for (int dy = -RadiusY; dy <= RadiusY; ++dy) {
                for (int dx = -RadiusX; dx <= RadiusX; ++dx)
                    sum += static_cast<float>(w(dx, dy)[c]) * tiltAt(dx, dy);
            }
            result[c] = saturate<Out>(sum);
        }
        return result;
    }
};

//! One instance of Tilt.
struct Tilting {
    int type;
    int outDepth;
    Size radius;
    detail::Runner run;
};

struct Affine {
    float xx, xy, x0, yx, yy, y0;

    PIXELOPS_FUNCTION Coordinates operator()(Location at) const {
        const auto x = static_cast<float>(at.x);
        const auto y = static_cast<float>(at.y);
        return {xx * x + xy * y + x0, yx * x + yy * y + y0};
    }
};

struct Narrow {
    PIXELOPS_FUNCTION Pixel<int, 4> operator()(float value) const {
        return {{saturate<uchar>(value), saturate<short>(value), saturate<int>(value),
                 saturate<ushort>(static_cast<double>(value))}};
    }
};

detail::Runner inverting();
detail::Runner tinting(Tint tint);
detail::Runner mixing();
detail::Runner ramping();
detail::Runner narrowing();
detail::Runner weighing(bool wide, int borderType);
std::vector<Tilting> tiltings(int borderType);
detail::Runner warping(Affine map, Size dsize, int interpolation, int borderType,
                       const Scalar& fill);
CrossoverReport crossoverOfTint(const CrossoverParams& params);

}  // namespace cv::pixelops::test
