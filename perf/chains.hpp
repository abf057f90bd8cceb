// The operations that OpenCV lacks, as chains of its calls. `Side` makes each call on the CPU or
// GPU. Maps, filters and temporaries are made beforehand.
#pragma once

#include <array>
#include <numbers>

#include "contests.hpp"

namespace cv::pixelops::perf {

//! `body` takes a Side, `Count` temporaries that last from call to call, and the arrays.
template <class Side, int Count, class Body>
Runner chain(const Body& body) {
    return [body, t = std::array<typename Side::Matrix, Count>()](
               const Arrays& a, cuda::Stream* stream) mutable { body(Side{stream}, t, a); };
}

//! With q = ((i2 - min) + (i3 - min) + (max - i1)) / (max - min), the phase is q where i2 >= i3 and
//! 6 - q elsewhere. That spares the chain masked calls, which are slow on noise.
template <class Side>
Runner threeStepChain(Size /*size*/) {
    return chain<Side, 7>([](const Side& side, auto& t, const Arrays& a) {
        auto& [high, low, part, other, isLate, sum, floats] = t;
        side.max(a[0], a[1], high);
        side.max(high, a[2], high);
        side.min(a[0], a[1], low);
        side.min(low, a[2], low);
        side.absdiff(a[1], low, part);
        side.absdiff(a[2], low, other);
        side.addToFloats(part, other, sum);
        side.absdiff(high, a[0], part);
        side.convert(part, floats, CV_32F, 1, 0);
        side.addToFloats(sum, floats, sum);
        side.absdiff(high, low, part);
        side.convert(part, floats, CV_32F, 1, 0);
        side.divide(sum, floats, sum);
        side.less(a[1], a[2], isLate);
        side.convert(isLate, floats, CV_32F, 6.0 / 255, 0);
        side.absdiff(floats, sum, a[3]);
    });
}

//! Sixty decibels below 32768, from floats that it overwrites.
template <class Side>
void compress(const Side& side, typename Side::Matrix& amplitudes, OutputArray levels) {
    const double scale = 255 * 20 / (60 * std::numbers::ln10);
    side.max(amplitudes, Scalar(1), amplitudes);
    side.log(amplitudes, amplitudes);
    side.convert(amplitudes, levels, CV_8U, scale, 255 - scale * std::log(32768.0));
}

template <class Side>
Runner compressionChain(Size /*size*/) {
    return chain<Side, 1>([](const Side& side, auto& t, const Arrays& a) {
        side.convert(Side::matrix(a[0]), t[0], CV_32F, 1, 0);
        compress(side, t[0], a[1]);
    });
}

template <class Side>
Runner firChain(int step, bool compresses) {
    return chain<Side, 3>([=, lowPass = Side::rowFilter(referenceKernel())](
                              const Side& side, auto& t, const Arrays& a) {
        auto& [rectified, smooth, kept] = t;
        side.convert(Side::matrix(a[0]), rectified, CV_32F, 1, 0);
        side.abs(rectified, rectified);
        lowPass(rectified, smooth, side.stream);
        side.resize(smooth, kept, Size(smooth.cols / step, smooth.rows), INTER_NEAREST);
        if (compresses) return compress(side, kept, a[1]);
        side.convert(kept, a[1], CV_32S, 1, 0);
    });
}

//! With `draws`, the whole of B-mode, at two detections a pixel. The frame's maximum is found but
//! not waited for, and on the GPU the filters are cut to the 32 taps that OpenCV takes there.
template <class Side>
Runner hilbertChain(Size picture, bool draws) {
    std::vector<Mat> taps;
    split(envelopeTaps(referenceDetection(0)), taps);
    const Size kept(draws ? picture.height : picture.width, picture.height / 3);
    const Size detected(kept.width * (draws ? 2 : 1), kept.height);
    const typename Side::Matrix gains(Mat(kept, CV_32F, Scalar(2)));
    return chain<Side, 7>([=, real = Side::rowFilter(taps[0]), imaginary = Side::rowFilter(taps[1]),
                           draw = Side::remapper(scanMaps(picture, kept), INTER_LINEAR)](
                              const Side& side, auto& t, const Arrays& a) {
        auto& [floats, filtered, x, y, amplitudes, peak, levels] = t;
        side.convert(Side::matrix(a[0]), floats, CV_32F, 1, 0);
        real(floats, filtered, side.stream);
        side.resize(filtered, x, detected, INTER_NEAREST);
        imaginary(floats, filtered, side.stream);
        side.resize(filtered, y, detected, INTER_NEAREST);
        side.magnitude(x, y, draws ? _InputOutputArray(x) : a[1]);
        if (!draws) return;
        side.resize(x, amplitudes, kept, INTER_LINEAR);
        side.multiply(amplitudes, gains, amplitudes);
        side.findPeak(amplitudes, peak);
        compress(side, amplitudes, levels);
        draw(levels, a[1], side.stream);
    });
}

//! The sums of `steps` frames from `first` on, against the cosine and the sine.
template <class Side, class Matrix>
void sumFringe(const Side& side, const Arrays& a, int first, int steps, Matrix& x, Matrix& y) {
    side.subtractToFloats(a[first], a[first + steps / 2], x);
    side.subtractToFloats(a[first + 1], a[first + (steps == 3 ? 2 : 1 + steps / 2)], y);
    if (steps == 3) side.addWeighted(x, 2 / std::numbers::sqrt3, y, std::numbers::inv_sqrt3, x);
}

//! For three or four steps. It is spared the tests of validity.
template <class Side>
Runner phaseChain(int steps) {
    return chain<Side, 2>([=](const Side& side, auto& t, const Arrays& a) {
        sumFringe(side, a, 0, steps, t[0], t[1]);
        side.phase(t[0], t[1], a[steps]);
    });
}

template <class Side, class Matrix>
void unwrapBy(const Side& side, InputArray coarse, InputArray fine, Matrix& floats, Matrix& orders,
              OutputArray out) {
    side.addWeighted(coarse, 10 / CV_2PI, fine, -1 / CV_2PI, floats);
    side.convert(floats, orders, CV_16S, 1, 0);
    side.convert(orders, floats, CV_32F, CV_2PI, 0);
    side.addToFloats(floats, fine, out);
}

template <class Side>
Runner unwrapChain(Size /*size*/) {
    return chain<Side, 3>([](const Side& side, auto& t, const Arrays& a) {
        unwrapBy(side, a[0], a[1], t[0], t[1], t[2]);
        unwrapBy(side, t[2], a[2], t[0], t[1], a[3]);
    });
}

template <class Side>
Runner heightChain(Size /*size*/) {
    return chain<Side, 2>([](const Side& side, auto& t, const Arrays& a) {
        side.subtractToFloats(a[0], a[1], t[0]);
        side.convert(t[0], t[1], CV_32F, 0.001, 0.125);
        side.divide(t[0], t[1], a[2]);
    });
}

//! From the frames, or from an absolute phase, to points. The rays and their products with the
//! projector's planes are ready-made arrays, and there is no test of validity.
template <class Side>
Runner pointsChain(Size size, bool fromFrames) {
    using Matrix = typename Side::Matrix;
    const auto ready = [&] { return Matrix(Mat(size, CV_32F, Scalar(0.5))); };
    return chain<Side, 7>([=, rayX = ready(), rayY = ready(), fixed = ready(), turning = ready()](
                              const Side& side, auto& t, const Arrays& a) {
        auto& [x, y, z, fine, absolute, floats, orders] = t;
        for (int period = 0; fromFrames && period < 3; ++period) {
            sumFringe(side, a, 4 * period, 4, x, y);
            side.phase(x, y, period == 0 ? absolute : fine);
            if (period > 0) unwrapBy(side, absolute, fine, floats, orders, absolute);
        }
        const Matrix phase = fromFrames ? absolute : Side::matrix(a[0]);
        side.multiply(phase, turning, floats);
        side.addToFloats(floats, fixed, floats);
        side.convert(phase, z, CV_32F, 2, 3);
        side.divide(z, floats, z);
        side.multiply(z, rayX, x);
        side.multiply(z, rayY, y);
        side.merge({x, y, z}, a.back());
    });
}

//! The peers that both sides have, for the workload of that name or for one of its kin.
template <class Side>
Peers chainsFor(const std::string& name) {
    const auto is = [&](const char* start) { return name.starts_with(start); };
    const auto peer = [](const std::function<Runner(Size)>& prepare) {
        return Peers{{Side::kChainName, Side::kMode, prepare}};
    };
    if (is("three_step")) return peer(threeStepChain<Side>);
    if (is("log_compress")) return peer(compressionChain<Side>);
    if (is("envelope_job")) return peer([](Size) { return firChain<Side>(kReferenceStep, true); });
    if (is("fir_envelope")) return peer([](Size) { return firChain<Side>(kFineStep, false); });
    if (is("hilbert_envelope"))
        return peer([](Size size) { return hilbertChain<Side>(size, false); });
    if (name == "b_mode") return peer([](Size size) { return hilbertChain<Side>(size, true); });
    if (is("phase_3_steps")) return peer([](Size) { return phaseChain<Side>(3); });
    if (is("phase_4_steps")) return peer([](Size) { return phaseChain<Side>(4); });
    if (is("unwrap_phase")) return peer(unwrapChain<Side>);
    if (is("phase_to_height")) return peer(heightChain<Side>);
    if (is("phase_to_points"))
        return peer([](Size size) { return pointsChain<Side>(size, false); });
    if (is("fringes_to_points"))
        return peer([](Size size) { return pointsChain<Side>(size, true); });
    if (is("scan_convert")) {
        return peer([](Size size) -> Runner {
            return [draw = Side::remapper(scanMaps(size, {size.width, size.height / 3}),
                                          INTER_LINEAR)](const Arrays& a, cuda::Stream* stream) {
                draw(a[0], a[1], stream);
            };
        });
    }
    if (!is("depth_gain")) return {};
    return peer([](Size size) {
        return chain<Side, 1>([gains = typename Side::Matrix(Mat(size, CV_32F, Scalar(2)))](
                                  const Side& side, auto& /*t*/, const Arrays& a) {
            side.multiply(a[0], gains, a[1]);
        });
    });
}

}  // namespace cv::pixelops::perf
