// The weights of interpolation, for every position between two pixels. The compiler makes the
// tables.
#pragma once

#include "math/real.hpp"
#include "opencv2/pixelops/detail/position.inl.hpp"

namespace cv::pixelops::detail {

//! sin(pi x) / (pi x), for x from 0 to 4.
constexpr double sinc(double x) {
    const int whole = static_cast<int>(x + 0.5);  // NOLINT(bugprone-incorrect-roundings): positive
    const double angle = (x - whole) * kTwoPi / 2;
    double sine = 0;
    for (int power = 21; power > 0; power -= 2)
        sine = 1 - sine * angle * angle / ((power + 1) * (power + 2));
    return x == 0 ? 1 : (whole % 2 == 0 ? 1 : -1) * sine * angle / (x * kTwoPi / 2);
}

//! Linear, Keys' cubic with a = -0.75, or Lanczos with four lobes.
constexpr double weightAt(int taps, double distance) {
    if (taps == 2) return 1 - distance;
    if (taps == 8) return sinc(distance) * sinc(distance / 4);
    if (distance <= 1) return (1.25 * distance - 2.25) * distance * distance + 1;
    return -0.75 * (distance - 1) * (distance - 2) * (distance - 2);
}

template <class Real, int Taps>
struct alignas(32) WeightTable {
    Real at[kSubpixels][Taps] = {};

    constexpr WeightTable() {
        for (int phase = 0; phase < kSubpixels; ++phase) {
            double weights[Taps] = {};
            double total = 0;
            for (int tap = 0; tap < Taps; ++tap) {
                const int pixel = tap - (Taps - 1) / 2;
                const double offset = pixel - 1.0 * phase / kSubpixels;
                weights[tap] = weightAt(Taps, offset < 0 ? -offset : offset);
                total += weights[tap];
            }
            for (int tap = 0; tap < Taps; ++tap)
                at[phase][tap] = static_cast<Real>(weights[tap] / total);
        }
    }
};

}  // namespace cv::pixelops::detail
