#include "math/trig.hpp"
#include "sampling_reference.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Panorama);

Runner unwrapping(const PanoramaParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(unwrapPanorama, a[0], a[1], params);
    };
}

struct Geometry {
    PanoramaParams params;
    Point2d center;
    double outer;
    Size size;
    double angleStep;
    double radiusStep;

    Geometry(const PanoramaParams& given, Size frame)
        : params(given),
          center(given.center.value_or(Point(frame / 2))),
          outer(given.outerRadius.value_or(frame.height / 2)),
          size(given.size.empty()
                   ? Size(cvFloor(given.span * outer), cvCeil(outer - given.innerRadius))
                   : given.size),
          angleStep((given.clockwise ? 1 : -1) *
                    (given.size.empty() ? 1 / outer : given.span / size.width)),
          radiusStep(given.size.empty() ? 1 : (outer - given.innerRadius) / size.height) {}

    //! Between a row and its count from the inside, either way.
    double flipped(double row) const { return params.outerOnTop ? size.height - 1 - row : row; }

    Point2d inFrame(Point at) const {
        const double angle = params.startAngle + at.x * angleStep;
        return center + (params.innerRadius + flipped(at.y) * radiusStep) *
                            Point2d(std::cos(angle), std::sin(angle));
    }

    Point2d inPanorama(Point at) const {
        const Point2d offset = Point2d(at) - center;
        const double period = CV_2PI / std::abs(angleStep);
        const double column = (std::atan2(offset.y, offset.x) - params.startAngle) / angleStep;
        return {column - period * std::floor(column / period),
                flipped((norm(offset) - params.innerRadius) / radiusStep)};
    }
};

//! Returns how many pixels are right only for a position beside the true one.
int expectSampledByTheFormula(const Mat& panorama, const Mat& src, const PanoramaParams& params) {
    const Geometry geometry(params, src.size());
    EXPECT_EQ(panorama.type(), src.type());
    EXPECT_EQ(panorama.size(), geometry.size);
    const Mat image = inDoubles(src);
    const EdgeRule edges = filledAround(src.size());
    int shifted = 0;
    EXPECT_TRUE(isSampled(panorama, [&](Point at, Nudge nudge) {
        shifted += nudge.index == 1 ? 1 : 0;
        return sampleAt(image, nudge(geometry.inFrame(at)), params.interpolation, edges,
                        params.fill);
    }));
    return shifted;
}

void expectTheFormula(const Mat& panorama, const Mat& src, const PanoramaParams& params) {
    const int shifted = expectSampledByTheFormula(panorama, src, params);
    if (params.interpolation == INTER_NEAREST) {
        EXPECT_LE(shifted, 0.0002 * static_cast<double>(panorama.total())) << src.size();
    }
}

std::vector<PanoramaParams> unusualPanoramas(int interpolation) {
    const Scalar fill(9, 200, 77);
    return {{Point2d(150.3, 99.9), 23.5, 120.25, interpolation, 1, CV_2PI, false, false, {}, fill},
            {Point2d(140.1, 100.2), 30, 90, interpolation, -7, 2, true, true, {333, 41}, fill},
            {{}, 0.5, {}, interpolation, 0.3, CV_2PI, false, true, {128, 50}, fill},
            {Point2d(100.1, 90.2), 10, 80.5, interpolation, 3, 5, false, false, {}, fill}};
}

TEST_P(Panorama, FollowsTheFormulaByDefault) {
    for (const Size size : awkwardSizes()) {
        if (size.height < 2) continue;
        for (int channels = 1; channels <= 4; ++channels) {
            const Mat src = randomMat(size, CV_8UC(channels));
            for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
                const PanoramaParams params{{}, 0, {}, interpolation};
                expectTheFormula(run(unwrapping(params), src), src, params);
            }
        }
    }
}

TEST_P(Panorama, FollowsTheFormulaAt4K) {
    const Mat src = randomMat({3840, 2160}, CV_8UC1);
    expectTheFormula(run(unwrapping({}), src), src, {});
}

TEST_P(Panorama, TakesAnyRing) {
    const Mat src = randomMat({301, 203}, CV_8UC3);
    for (PanoramaParams params : {PanoramaParams{Point2d(150.3, 99.9), 23.5, 90.25},
                                  PanoramaParams{Point2d(140, 100), 60, 190},
                                  PanoramaParams{Point2d(-20.4, 250.1), 0.75, 120},
                                  PanoramaParams{Point2d(9000, 9000), 0, 10},
                                  PanoramaParams{Point2d(-29850.2, 100.3), 29998.5, 30000}}) {
        for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
            params.interpolation = interpolation;
            expectTheFormula(run(unwrapping(params), src), src, params);
        }
    }
}

TEST_P(Panorama, TakesAnySpanDirectionSizeAndFill) {
    for (const int interpolation : kInterpolations) {
        const Mat src = randomMat({301, 203}, interpolation == INTER_CUBIC ? CV_32FC3 : CV_8UC3);
        for (const PanoramaParams& params : unusualPanoramas(interpolation))
            expectTheFormula(run(unwrapping(params), src), src, params);
    }
}

Runner wrapping(Size frame, const PanoramaParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(wrapPanorama, a[0], a[1], frame, params);
    };
}

testing::AssertionResult isTheRing(const Mat& frame, const Mat& panorama,
                                   const PanoramaParams& params) {
    const Geometry geometry(params, frame.size());
    const Mat image = inDoubles(panorama);
    const bool wraps = params.span == CV_2PI;
    const EdgeRule clamped = clampedTo(panorama.size());
    const EdgeRule edges = [&](Point at) {
        return clamped({wraps ? borderInterpolate(at.x, image.cols, BORDER_WRAP) : at.x, at.y});
    };
    const auto sourceOf = [&](Point at, Nudge nudge) {
        const Point2d source = nudge(geometry.inPanorama(at));
        return Point2d(source.x < CV_2PI / std::abs(geometry.angleStep) ? source.x : 0, source.y);
    };
    const auto isInRing = [&](Point2d source) {
        const double radius = params.innerRadius + geometry.flipped(source.y) * geometry.radiusStep;
        return radius >= params.innerRadius && radius <= geometry.outer &&
               (wraps || (source.x >= 0 && source.x * std::abs(geometry.angleStep) <= params.span));
    };
    return isSampled(frame, [&](Point at, Nudge nudge) {
        const Point2d source = sourceOf(at, nudge);
        // The ring's edge lies between the steps to which positions are rounded.
        bool isSampledHere = isInRing(source);
        for (int other = 0; nudge.isRounding() && other < Nudge::kCount; ++other)
            isSampledHere = isSampledHere || isInRing(sourceOf(at, {other}));
        if (!isSampledHere) return params.fill;
        return sampleAt(image,
                        {wraps ? std::min<double>(source.x, image.cols) : source.x, source.y},
                        params.interpolation, edges);
    });
}

TEST_P(Panorama, GoesBackToItsRing) {
    const Size frame(301, 203);
    for (const int interpolation : kInterpolations) {
        for (const PanoramaParams& params : unusualPanoramas(interpolation)) {
            const Mat panorama = randomMat(Geometry(params, frame).size, CV_16UC3);
            EXPECT_TRUE(isTheRing(run(wrapping(frame, params), panorama), panorama, params))
                << params.startAngle << " " << interpolation;
        }
    }
}

PanoramaParams anyRing(Dice& dice, Size frame) {
    const double outer = dice.real(3, 45);
    return {Point2d{dice.real(-0.1, 1.1) * frame.width, dice.real(-0.1, 1.1) * frame.height},
            dice.real(0, 0.8) * outer,
            outer,
            kInterpolations[dice.whole(0, 3)],
            dice.real(-7, 7),
            dice.oneIn(2) ? CV_2PI : dice.real(0.5, 6),
            dice.oneIn(2),
            dice.oneIn(2),
            dice.oneIn(2) ? Size() : dice.size(4000),
            Scalar::all(dice.whole(0, 1))};
}

PIXELOPS_PROPERTY(Panorama, Unwrappings) {
    const Size frame = dice.size();
    const Mat src = dice.mat(frame, sampledType(dice));
    const PanoramaParams params = anyRing(dice, frame);
    return {unwrapping(params), {src}, [=](const auto& out) {
                expectSampledByTheFormula(out[0], src, params);
            }};
}

PIXELOPS_PROPERTY(Panorama, Wrappings) {
    const Size frame = dice.size();
    const PanoramaParams params = anyRing(dice, frame);
    const Mat src = dice.mat(Geometry(params, frame).size, sampledType(dice));
    return {wrapping(frame, params), {src}, [=](const auto& out) {
                EXPECT_TRUE(isTheRing(out[0], src, params))
                    << *params.center << " " << params.innerRadius << " " << *params.outerRadius
                    << " " << params.startAngle << " " << params.span << " " << params.interpolation
                    << params.size;
            }};
}

TEST(Direction, IsWithinItsBoundAllRound) {
    RNG random(1);
    double worst = 0;
    for (uint64_t i = 0; i < 1000000; ++i) {
        const uint64_t turn = i < 64 ? i << 58 : uint64_t{random.next()} << 32 | random.next();
        const double angle = std::ldexp(static_cast<double>(turn), -64) * 2 * CV_PI;
        const detail::Direction direction = detail::directionAt(turn);
        worst = std::max({worst, std::abs(direction.x - std::ldexp(std::cos(angle), 30)),
                          std::abs(direction.y - std::ldexp(std::sin(angle), 30))});
    }
    EXPECT_LE(worst, 2);
}

TEST(PanoramaArguments, AreRefusedByName) {
    const Mat src(40, 40, CV_8UC1, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {Point2d(NAN, 0), 0, {}}),
                   "params.center is (nan, 0)");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 20, {}}), "params.innerRadius is 20");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 0, 1e9}),
                   "params.outerRadius is 1000000000");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src.row(0), dst), "half the rows of the frame");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 0, {}, INTER_MAX}),
                   "params.interpolation is 7");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 0, {}, 0, 0, 360}),
                   "params.span is 360");
    EXPECT_REFUSED(pixelops::wrapPanorama(src, dst, {0, 9}), "frameSize is 0x9");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
