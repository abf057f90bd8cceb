// The filters of envelope detection, by the window method.
#include <cmath>

#include "echo_stages.hpp"

namespace cv::pixelops::detail {
namespace {

// Kaiser's formulas at 60 dB give his window's shape, and the taps for a transition of one cycle a
// sample.
constexpr double kKaiserBeta = 5.653;
constexpr double kTapsForUnitTransition = 3.63;

double besselI0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-9; ++k) sum += term *= x * x / (4 * k * k);
    return sum;
}

//! `ideal(k)` for k from -reach to reach, under the window.
template <class Ideal>
Mat_<double> windowed(int reach, const Ideal& ideal) {
    Mat_<double> taps(1, 2 * reach + 1);
    for (int k = -reach; k <= reach; ++k) {
        taps(k + reach) = ideal(k) *
                          besselI0(kKaiserBeta * std::sqrt(1 - 1.0 * k * k / (reach * reach))) /
                          besselI0(kKaiserBeta);
    }
    return taps;
}

Mat_<double> lowPass(int reach, double cutoff) {
    const Mat_<double> taps = windowed(
        reach, [&](int k) { return k == 0 ? CV_2PI * cutoff : std::sin(CV_2PI * cutoff * k) / k; });
    return taps / sum(taps)[0];
}

Mat design(EnvelopeMethod method, bool bandPass, Band band, int reach) {
    Mat taps;
    if (method == ENVELOPE_RECTIFY) {
        lowPass(reach, band.width / 2).convertTo(taps, CV_32F);
        return taps;
    }
    // Mixing down only turns the result, which its magnitude does not show. So demodulation is
    // the low-pass moved up to the carrier, which is also the band-pass and its Hilbert transform.
    const bool keepsBand = bandPass || method == ENVELOPE_DEMODULATE;
    const Mat_<double> shape =
        keepsBand ? lowPass(reach, band.width / 2)
                  : windowed(reach, [](int k) { return k % 2 == 0 ? 0 : -2 / (CV_PI * k); });
    taps.create(shape.size(), CV_32FC2);
    for (int k = -reach; k <= reach; ++k) {
        const double angle = -CV_2PI * band.center * k;
        const double tap = shape(k + reach);
        taps.at<Vec2f>(k + reach) =
            keepsBand ? Vec2d(2 * tap * std::cos(angle), 2 * tap * std::sin(angle))
                      : Vec2d(k == 0 ? 1 : 0, tap);
    }
    return taps;
}

}  // namespace

Band bandOf(const Checks& checks, const EnvelopeParams& params) {
    checks.requirePositive("samplingRate", params.samplingRate);
    checks.requirePositive("centerFrequency", params.centerFrequency);
    const double center = params.centerFrequency / params.samplingRate;
    if (center >= 0.5) {
        checks.refuse("centerFrequency", text(params.centerFrequency),
                      "below the Nyquist frequency, " + text(params.samplingRate / 2));
    }
    const double room = std::min(center, 0.5 - center);
    if (!(params.bandwidth >= 0 && params.bandwidth < 2 * room * params.samplingRate)) {
        checks.refuse("bandwidth", text(params.bandwidth),
                      "under " + text(2 * room * params.samplingRate) +
                          ", for a band between 0 and the Nyquist frequency");
    }
    return {center, params.bandwidth > 0 ? params.bandwidth / params.samplingRate : 0.8 * room};
}

Mat designedTaps(const Checks& checks, const EnvelopeParams& params) {
    checks.requireChoice("method", params.method, ENVELOPE_RECTIFY + 1,
                         "ENVELOPE_HILBERT, _DEMODULATE or _RECTIFY");
    const Band band = bandOf(checks, params);
    // A transition may be as wide as the band, but must end before 0 and the Nyquist frequency.
    const double gap = std::min(band.center, 0.5 - band.center) - band.width / 2;
    const bool isBare = params.method == ENVELOPE_HILBERT && !params.bandPass;
    const double widest = isBare ? gap : std::min(band.width, 2 * gap);
    const double taps =
        kTapsForUnitTransition / (isBare ? widest : std::min(widest, band.width / 2));
    if (kTapsForUnitTransition / widest > kMaxComplexTaps) {
        checks.refuse(
            "the band", format("%g wide around %g cycles a sample", band.width, band.center),
            format("wider, or further from 0 and 0.5, for a filter of %d taps", kMaxComplexTaps));
    }

    // A design takes longer than a frame on a GPU does, and the next frame wants the same one.
    // Nothing here has a destructor, so a call still works while its thread is ending.
    thread_local std::tuple<EnvelopeMethod, bool, double, double> lastKey;
    thread_local std::array<float, size_t{2} * kMaxComplexTaps> kept;
    const int reach = std::min(cvCeil(taps / 2), kMaxComplexTaps / 2);
    Mat last(1, 2 * reach + 1, params.method == ENVELOPE_RECTIFY ? CV_32FC1 : CV_32FC2,
             kept.data());
    const std::tuple key(params.method, params.bandPass, band.center, band.width);
    if (key != lastKey) {
        design(params.method, params.bandPass, band, reach).copyTo(last);
        lastKey = key;
    }
    return last;
}

}  // namespace cv::pixelops::detail

cv::Mat cv::pixelops::envelopeTaps(const EnvelopeParams& params) {
    return detail::designedTaps(detail::Checks("envelopeTaps"), params).clone();
}
