// The operations that OpenCV lacks, as chains of its calls. `Side` makes each call on the CPU or
// GPU.
#pragma once

#include <array>

#include "contests.hpp"

namespace cv::pixelops::perf {

//! With q = ((i2 - min) + (i3 - min) + (max - i1)) / (max - min), the phase is q where i2 >= i3 and
//! 6 - q elsewhere. That spares the chain masked calls, which are slow on noise.
template <class Side>
Runner threeStepChain(Size /*size*/) {
    return [t = std::array<typename Side::Matrix, 7>()](const Arrays& a,
                                                        cuda::Stream* stream) mutable {
        const Side side{stream};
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
    };
}

//! Sixty decibels below 32768, from floats that it overwrites.
template <class Side>
void compressChain(const Side& side, typename Side::Matrix& amplitudes, OutputArray levels) {
    const double scale = 255 * 20 / (60 * std::log(10.0));
    side.max(amplitudes, Scalar(1), amplitudes);
    side.log(amplitudes, amplitudes);
    side.convert(amplitudes, levels, CV_8U, scale, 255 - scale * std::log(32768.0));
}

template <class Side>
Runner compressionChain(Size /*size*/) {
    return [floats = typename Side::Matrix()](const Arrays& a, cuda::Stream* stream) mutable {
        const Side side{stream};
        side.convert(Side::matrix(a[0]), floats, CV_32F, 1, 0);
        compressChain(side, floats, a[1]);
    };
}

template <class Side>
std::function<Runner(Size)> envelopeChain(int step, bool compress) {
    return [=](Size size) -> Runner {
        return [=, lowPass = Side::rowFilter(referenceKernel()),
                t = std::array<typename Side::Matrix, 3>()](const Arrays& a,
                                                            cuda::Stream* stream) mutable {
            const Side side{stream};
            auto& [rectified, smooth, kept] = t;
            side.convert(Side::matrix(a[0]), rectified, CV_32F, 1, 0);
            side.abs(rectified, rectified);
            lowPass(rectified, smooth, stream);
            side.decimate(smooth, kept, Size(size.width / step, size.height));
            if (compress) {
                compressChain(side, kept, a[1]);
            } else {
                side.convert(kept, a[1], CV_32S, 1, 0);
            }
        };
    };
}

}  // namespace cv::pixelops::perf
