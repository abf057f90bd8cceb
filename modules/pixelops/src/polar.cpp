#include "opencv2/pixelops/polar.hpp"

#include <cmath>

#include "warp.hpp"

namespace cv::pixelops::detail {
namespace {

void warpPolar(InputArray src, OutputArray dst, Size dsize, Point2d center, double maxRadius,
               int flags, cuda::Stream* stream) {
    Call call("warpPolar", stream);
    const Array& in = call.input("src", src);
    const int modes = flags & (int{WARP_POLAR_LOG} + WARP_INVERSE_MAP + WARP_FILL_OUTLIERS);
    Sampling sampling =
        samplingFor(call, in, "the interpolation in flags", flags - modes, Scalar());
    const bool logarithmic = (modes & WARP_POLAR_LOG) != 0;
    const bool inverse = (modes & WARP_INVERSE_MAP) != 0;
    const bool fills = (modes & WARP_FILL_OUTLIERS) != 0;
    checkCenter(call, "center", center);
    if (!(maxRadius >= (logarithmic ? 1 : 0) + 1e-6 && maxRadius <= kMaxRadius)) {
        call.refuse("maxRadius", text(maxRadius),
                    format("above %d and at most %.0f", logarithmic ? 1 : 0, kMaxRadius));
    }
    if (dsize.height <= 0) {
        dsize = dsize.width <= 0
                    ? Size(cvRound(maxRadius), cvRound(maxRadius * CV_PI))
                    : Size(dsize.width, cvRound(std::min(dsize.width, kMaxSide) * CV_PI));
    }
    call.requireSize("dsize", dsize);
    const Array& out = call.output("dst", dst, dsize, in.type);

    const Size polar = inverse ? in.size : dsize;
    const PolarGrid grid{center,
                         {0, 1.0 / polar.height},
                         {0, (logarithmic ? std::log2(maxRadius) : maxRadius) / polar.width},
                         logarithmic,
                         true};
    if (!inverse) return unroll(call, in, out, grid, sampling, fills);
    sampling.keepsOutliers = !fills && out.keepsItsStorage();
    const double lastRadius = polar.width - 1 + (fills ? sampling.taps / 2.0 : 0);
    roll(call, in, out, grid,
         {-kMaxCenter, lastRadius, 0, 1.0 * polar.height, true,
          fills ? Border::Zero : Border::Replicate},
         sampling);
}

class Ring {
public:
    Ring(const Call& call, const PanoramaParams& params, Size frame)
        : params_(params),
          center_(params.center.value_or(Point(frame.width / 2, frame.height / 2))),
          outer_(params.outerRadius.value_or(frame.height / 2)) {
        checkCenter(call, "params.center", center_);
        if (!(outer_ >= 1 && outer_ <= kMaxRadius)) {
            const std::string origin = params.outerRadius ? "" : " (half the rows of the frame)";
            call.refuse("params.outerRadius", text(outer_) + origin,
                        "from 1 to " + text(kMaxRadius));
        }
        if (!(params.innerRadius >= 0 && params.innerRadius < outer_)) {
            call.refuse("params.innerRadius", text(params.innerRadius),
                        "at least 0 and less than the outer radius, " + text(outer_));
        }
        call.requireWithin("params.startAngle", params.startAngle, -1e6, 1e6);
        call.requireWithin("params.span", params.span, 1e-9, CV_2PI + kSpanSlack);
    }

    //! The panorama's size, as given or by default.
    Size size() const {
        if (params_.size != Size()) return params_.size;
        return {std::max(cvFloor(params_.span * outer_), 1), cvCeil(width())};
    }

    PolarGrid grid(Size panorama) const {
        const bool inPixels = params_.size == Size() && panorama == size();
        const double angleStep = inPixels ? 1 / outer_ : params_.span / panorama.width;
        const Sweep outwards{params_.innerRadius, inPixels ? 1 : width() / panorama.height};
        return {
            center_,
            {params_.startAngle / CV_2PI, (params_.clockwise ? 1 : -1) * angleStep / CV_2PI},
            params_.outerOnTop ? Sweep{outwards.at(panorama.height - 1), -outwards.step} : outwards,
            false,
            false};
    }

    GridPart part(Size panorama) const {
        const PolarGrid steps = grid(panorama);
        const auto [first, last] =
            std::minmax({(params_.innerRadius - steps.radii.first) / steps.radii.step,
                         (outer_ - steps.radii.first) / steps.radii.step});
        const bool wraps = params_.span >= CV_2PI - kSpanSlack;
        return {first, last, 0,
                wraps ? panorama.width : params_.span / CV_2PI / std::abs(steps.turns.step), wraps};
    }

private:
    //! A whole turn that went through a float is still one.
    static constexpr double kSpanSlack = 1e-6;

    double width() const { return outer_ - params_.innerRadius; }

    const PanoramaParams& params_;
    Point2d center_;
    double outer_;
};

void unwrapPanorama(InputArray src, OutputArray dst, const PanoramaParams& params,
                    cuda::Stream* stream) {
    Call call("unwrapPanorama", stream);
    const Array& in = call.input("src", src);
    const Sampling sampling =
        samplingFor(call, in, "params.interpolation", params.interpolation, params.fill);
    const Ring ring(call, params, in.size);
    call.requireSize("the panorama's size", ring.size());
    unroll(call, in, call.output("dst", dst, ring.size(), in.type), ring.grid(ring.size()),
           sampling, true);
}

void wrapPanorama(InputArray src, OutputArray dst, Size frameSize, const PanoramaParams& params,
                  cuda::Stream* stream) {
    Call call("wrapPanorama", stream);
    const Array& in = call.input("src", src);
    const Sampling sampling =
        samplingFor(call, in, "params.interpolation", params.interpolation, params.fill);
    call.requireSize("frameSize", frameSize);
    const Ring ring(call, params, frameSize);
    if (params.size != Size()) call.requireShape(in, params.size, in.type, "as params.size says");
    roll(call, in, call.output("dst", dst, frameSize, in.type), ring.grid(in.size),
         ring.part(in.size), sampling);
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::warpPolar(InputArray src, OutputArray dst, Size dsize, Point2f center,
                             double maxRadius, int flags) {
    detail::warpPolar(src, dst, dsize, center, maxRadius, flags, nullptr);
}

void cv::cuda::warpPolar(InputArray src, OutputArray dst, Size dsize, Point2f center,
                         double maxRadius, int flags, Stream& stream) {
    pixelops::detail::warpPolar(src, dst, dsize, center, maxRadius, flags, &stream);
}

void cv::pixelops::unwrapPanorama(InputArray src, OutputArray dst, const PanoramaParams& params) {
    detail::unwrapPanorama(src, dst, params, nullptr);
}

void cv::cuda::unwrapPanorama(InputArray src, OutputArray dst,
                              const pixelops::PanoramaParams& params, Stream& stream) {
    pixelops::detail::unwrapPanorama(src, dst, params, &stream);
}

void cv::pixelops::wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                                const PanoramaParams& params) {
    detail::wrapPanorama(src, dst, frameSize, params, nullptr);
}

void cv::cuda::wrapPanorama(InputArray src, OutputArray dst, Size frameSize,
                            const pixelops::PanoramaParams& params, Stream& stream) {
    pixelops::detail::wrapPanorama(src, dst, frameSize, params, &stream);
}
