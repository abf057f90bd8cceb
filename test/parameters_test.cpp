// Every numeric parameter, given values that no caller means.
#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

//! Sets one parameter of a call that is otherwise right.
class Spoiler {
public:
    explicit Spoiler(std::function<void(Mat& dst)> call) : call_(std::move(call)) {}

    //! `name` is to be in the message.
    void real(const char* name, double& parameter, bool mayBeNegative = false) const {
        tryEach<double>(name, parameter,
                        {kNaN, kInfinity, -kInfinity, 1e300, -1e300, mayBeNegative ? kNaN : -1});
    }
    void whole(const char* name, int& parameter) const {
        tryEach(name, parameter, {INT_MAX, INT_MIN, -2});
    }

    template <class T>
    void tryEach(const char* name, T& parameter, std::initializer_list<T> values) const {
        const T right = parameter;
        Mat dst;
        ASSERT_EQ(refusalOf([&] { call_(dst); }), "") << name;
        for (const T value : values) {
            parameter = value;
            dst = Mat(2, 2, CV_8S, Scalar(7));
            EXPECT_REFUSED(call_(dst), name) << value;
            EXPECT_TRUE(matches(dst, Mat(2, 2, CV_8S, Scalar(7)))) << name << " " << value;
        }
        parameter = right;
    }

private:
    std::function<void(Mat&)> call_;
};

const Mat& frame() {
    static const Mat bytes = randomMat({48, 36}, CV_8U);
    return bytes;
}

TEST(Parameters, OfPolarWarps) {
    Size size(20, 30);
    Point2d center(20, 20);
    double radius = 15;
    int flags = INTER_LINEAR;
    const Spoiler polar([&](Mat& dst) {
        pixelops::warpPolar(frame(), dst, size,
                            Point2f(static_cast<float>(std::clamp(center.x, -1e30, 1e30)), 0),
                            radius, flags);
    });
    polar.real("center", center.x, true);
    polar.real("maxRadius", radius);
    polar.whole("flags", flags);
    polar.whole("dsize", size.width);
    polar.tryEach("dsize", size.height, {INT_MAX});

    PanoramaParams params{center, 2, 15.0, INTER_LINEAR, 0, 3, true, true, {48, 36}};
    for (const Spoiler& ring :
         {Spoiler([&](Mat& dst) { pixelops::unwrapPanorama(frame(), dst, params); }),
          Spoiler([&](Mat& dst) { pixelops::wrapPanorama(frame(), dst, size, params); })}) {
        ring.real("center", params.center->y, true);
        ring.real("innerRadius", params.innerRadius);
        ring.real("outerRadius", *params.outerRadius);
        ring.real("startAngle", params.startAngle, true);
        ring.real("span", params.span);
        ring.whole("interpolation", params.interpolation);
        ring.whole("size", params.size.height);
        ring.tryEach<double>("fill", params.fill[0], {kNaN, kInfinity, -kInfinity});
    }
}

TEST(Parameters, AFillSaturatesAndInFloatsMayBeNaN) {
    Mat dst;
    PanoramaParams params{Point2d(-99, -99), 0, 2.0};
    params.fill = 1e30;
    pixelops::unwrapPanorama(frame(), dst, params);
    EXPECT_TRUE(matches(dst, Mat(2, 12, CV_8U, 255)));
    params.fill = NAN;
    pixelops::unwrapPanorama(Mat_<float>(frame()), dst, params);
    EXPECT_TRUE(matches(dst, Mat_<float>(2, 12, NAN)));
}

TEST(Parameters, OfBoxesAndColours) {
    Size window(3, 3);
    Point anchor(1, 1);
    int depth = CV_16U;
    int border = BORDER_REFLECT;
    const Spoiler box(
        [&](Mat& dst) { pixelops::boxFilter(frame(), dst, depth, window, anchor, true, border); });
    box.whole("ksize", window.width);
    box.whole("ksize", window.height);
    box.whole("anchor", anchor.y);
    box.whole("borderType", border);
    box.tryEach("ddepth", depth, {INT_MAX, 1 << 20, CV_8S});

    int code = COLOR_YUV2BGR_NV12;
    int channels = 3;
    const Spoiler convert([&](Mat& dst) { pixelops::cvtColorYUV(frame(), dst, code, channels); });
    convert.whole("code", code);
    convert.whole("dcn", channels);

    YUVParams params{YUV_NV12, YUV_BT601, YUV_FULL, ORDER_BGR, {48, 24}};
    const Spoiler decode([&](Mat& dst) { pixelops::decodeYUV(frame(), dst, params); });
    decode.whole("params.size", params.size.width);
    decode.whole("params.depth", params.depth);
}

TEST(Parameters, OfUltrasound) {
    const Mat lines = randomMat({300, 4}, CV_16S);
    EnvelopeParams params{20e6, 3e6, 1e6};
    params.gain.points = {{0.5, 3}};
    const Spoiler detect([&](Mat& dst) { pixelops::envelope(lines, dst, params); });
    detect.real("samplingRate", params.samplingRate);
    detect.real("centerFrequency", params.centerFrequency);
    detect.real("bandwidth", params.bandwidth);
    detect.real("depth", params.gain.points[0].x);
    detect.real("decibels", params.gain.points[0].y, true);
    detect.whole("length", params.length);
    detect.whole("averaging", params.averaging);

    int step = 3;
    int kept = 100;
    std::vector<float> taps{1, 2};
    const Spoiler filter([&](Mat& dst) { pixelops::firEnvelope(lines, dst, taps, 1, step, kept); });
    filter.whole("step", step);
    filter.whole("dcols", kept);
    filter.tryEach("halfTaps", taps[1], {NAN, INFINITY});

    Vec3d given(1, 2, 3);
    const Spoiler decibels(
        [&](Mat& /*dst*/) { CompressionCurve::decibels(given[0], given[1], given[2]); });
    decibels.real("white", given[0]);
    decibels.real("dynamicRange", given[1]);
    decibels.real("gain", given[2], true);
    Spoiler([&](Mat& /*dst*/) { CompressionCurve::power(1, given[0]); }).real("exponent", given[0]);
    const Spoiler tissue(
        [&](Mat& /*dst*/) { DepthGain::forAttenuation(given[0], given[1], given[2]); });
    tissue.real("dbPerCmMHz", given[0]);
    tissue.real("frequency", given[1]);
    tissue.real("lineLength", given[2]);

    BModeParams scanner{Probe::convex(40, 1, 100), 3e6, 20e6};
    scanner.picture = {{40, 30}, 5, Point2d(20, 0)};
    const Spoiler image([&](Mat& dst) { pixelops::bMode(lines, dst, scanner); });
    image.real("probe.start", scanner.probe.start);
    image.real("probe.end", scanner.probe.end);
    image.real("probe.width", scanner.probe.width);
    image.real("firstAngle", scanner.probe.firstAngle, true);
    image.real("lastAngle", scanner.probe.lastAngle);
    image.real("centerFrequency", scanner.centerFrequency);
    image.real("samplingRate", scanner.samplingRate);
    image.real("bandwidth", scanner.bandwidth);
    image.real("pixelSpacing", scanner.picture.pixelSpacing);
    image.real("origin", scanner.picture.origin.emplace(20, 0).x, true);
    image.whole("size", scanner.picture.size.width);
}

TEST(Parameters, OfFringes) {
    FringeSequence sequence{{64}, 3, 48};
    const std::vector<Mat> frames(3, frame());
    PhaseParams params;
    ScannerCalibration rig = detail::referenceCalibration(frame().size());
    const Spoiler scan(
        [&](Mat& dst) { pixelops::fringesToPoints(frames, dst, sequence, rig, params); });
    scan.real("period", sequence.periods[0]);
    scan.real("range", sequence.range);
    scan.whole("steps", sequence.steps);
    scan.real("shifts.first", params.shifts.first, true);
    scan.whole("shifts.direction", params.shifts.direction);
    scan.real("whiteLevel", params.whiteLevel);
    scan.real("minModulation", params.minModulation);
    scan.real("cameraMatrix", rig.cameraMatrix(0, 0));
    scan.real("cameraMatrix", rig.cameraMatrix(1, 2), true);
    scan.real("projectorMatrix", rig.projectorMatrix(0, 2), true);
    scan.real("cameraDistortion", rig.cameraDistortion[1], true);
    scan.real("rotation", rig.rotation(0, 1));
    scan.real("translation", rig.translation[2], true);

    const Mat phase = randomMat({8, 8}, CV_32F);
    HeightParams geometry = detail::kReferenceGeometry;
    const Spoiler height([&](Mat& dst) { pixelops::phaseToHeight(phase, phase, dst, geometry); });
    height.real("standOff", geometry.standOff);
    height.real("baseline", geometry.baseline, true);
    height.real("frequency", geometry.frequency);
    std::vector<double> heights{0, 5};
    Spoiler([&](Mat& dst) {
        pixelops::fitHeightCoefficients(std::vector(2, phase), heights, dst);
    }).real("height", heights[1], true);
    Spoiler([&](Mat& dst) {
        pixelops::estimatePhaseError(phase, dst, sequence.steps);
    }).whole("steps", sequence.steps);

    Size size(48, 4);
    double gamma = 2;
    int depth = CV_8U;
    std::vector<Mat> patterns;
    const Spoiler project([&](Mat& /*dst*/) {
        pixelops::generateFringes(patterns, size, sequence, gamma, {}, depth);
    });
    project.whole("size", size.height);
    project.real("gamma", gamma);
    project.real("range", sequence.range);
    project.whole("depth", depth);
}

}  // namespace
}  // namespace cv::pixelops::test
