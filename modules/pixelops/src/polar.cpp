#include "opencv2/pixelops/polar.hpp"

#include <cmath>

#include "math/polar.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {
namespace {

// Within these, every position fits an int and is right to 1/256 pixel.
constexpr double kMaxRadius = 1 << 19;
constexpr double kMaxCenter = 1 << 21;

struct Ring {
    Point2d center;
    double inner;
    double outer;
};

Ring checkedRing(const Call& call, const PanoramaParams& params, Size frame) {
    const Point middle(frame.width / 2, frame.height / 2);
    const Ring ring{params.center.value_or(middle), params.innerRadius,
                    params.outerRadius.value_or(middle.y)};
    if (!(std::abs(ring.center.x) <= kMaxCenter && std::abs(ring.center.y) <= kMaxCenter)) {
        call.refuse("params.center", text(ring.center),
                    "within " + text(kMaxCenter) + " of (0, 0)");
    }
    if (!(ring.outer >= 1 && ring.outer <= kMaxRadius)) {
        const std::string origin = params.outerRadius ? "" : " (half the rows of src)";
        call.refuse("params.outerRadius", text(ring.outer) + origin,
                    "from 1 to " + text(kMaxRadius));
    }
    if (!(ring.inner >= 0 && ring.inner < ring.outer)) {
        call.refuse("params.innerRadius", text(ring.inner),
                    "at least 0 and less than the outer radius, " + text(ring.outer));
    }
    return ring;
}

//! The part of the frame that the ring can sample, so that no more of it is sent to a GPU.
Rect sampledPart(const Ring& ring, Size frame) {
    const double reach = ring.outer + kSamplerMargin + 1;
    const Rect square(Point(cvFloor(ring.center.x - reach), cvFloor(ring.center.y - reach)),
                      Point(cvCeil(ring.center.x + reach), cvCeil(ring.center.y + reach)));
    const Rect part = square & Rect(Point(), frame);
    return part.empty() ? Rect(0, 0, 1, 1) : part;
}

int64_t fixedLength(double pixels) {
    return std::llround(std::ldexp(pixels, kUnitBits));
}

void unwrapPanorama(InputArray src, OutputArray dst, const PanoramaParams& params,
                    cuda::Stream* stream) {
    Call call("unwrapPanorama", stream);
    const Array& in = call.input("src", src);
    if (in.depth() != CV_8U || in.channels() > 4) call.refuseType(in, "CV_8UC1 to CV_8UC4");
    const bool linear = params.interpolation == INTER_LINEAR;
    if (!linear && params.interpolation != INTER_NEAREST) {
        call.refuse("params.interpolation", text(params.interpolation),
                    "INTER_NEAREST or INTER_LINEAR");
    }
    const Ring ring = checkedRing(call, params, in.size);

    const Size size(cvFloor(CV_2PI * ring.outer), cvCeil(ring.outer - ring.inner));
    const Rect part = sampledPart(ring, in.size);
    call.uses(in, {part}, RowMap::all());
    const Array& out = call.output("dst", dst, size, in.type);
    call.uses(out);

    const double halfStep = linear ? 0.5 / kSubpixels : 0.5;
    const int wholeInner = cvFloor(ring.inner);
    const PanoramaPlan plan{fixedLength(ring.center.x - part.x + halfStep),
                            fixedLength(ring.center.y - part.y + halfStep),
                            wholeInner + size.height - 1,
                            static_cast<int>(fixedLength(ring.inner - wholeInner)),
                            static_cast<uint64_t>(std::ldexp(1 / (CV_2PI * ring.outer), 64)),
                            in.channels(),
                            linear};
    const double perPixel = linear ? 0.8 + 0.25 * in.channels() : 0.45 + 0.08 * in.channels();
    call.run(plan, {size.height, perPixel * out.pixels(), 1, 32});
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::unwrapPanorama(InputArray src, OutputArray dst, const PanoramaParams& params) {
    detail::unwrapPanorama(src, dst, params, nullptr);
}

void cv::cuda::unwrapPanorama(InputArray src, OutputArray dst,
                              const pixelops::PanoramaParams& params, Stream& stream) {
    pixelops::detail::unwrapPanorama(src, dst, params, &stream);
}
