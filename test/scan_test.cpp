#include "sampling_reference.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Scan);

const std::array kProbes{Probe::phased(1.5, 120), Probe::convex(40, 1.2, 100),
                         Probe::linear(38, 50), Probe::linear(38, 50, -0.3)};

Runner conversion(const Probe& probe, const ScanParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(scanConvert, a[0], a[1], probe, params);
    };
}

Runner imaging(const BModeParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) { PIXELOPS_CALL(bMode, a[0], a[1], params); };
}

//! From millimetres to (sample, line).
Point2d inLines(Point2d at, const Probe& probe, Size lines) {
    const bool isLinear = probe.width > 0;
    const double distance = isLinear ? at.y / std::cos(probe.firstAngle) : norm(at);
    const double across =
        isLinear
            ? 0.5 + (at.x - distance * std::sin(probe.firstAngle)) / probe.width
            : (std::atan2(at.x, at.y) - probe.firstAngle) / (probe.lastAngle - probe.firstAngle);
    return {lines.width * (distance - probe.start) / (probe.end - probe.start),
            across * (lines.height - 1)};
}

testing::AssertionResult isDrawn(const Mat& picture, const Mat& lines, const Probe& probe,
                                 const ScanParams& params) {
    const Mat image = inDoubles(lines);
    const ScanLayout layout = scanLayout(probe, params);
    if (picture.size() != layout.size) return testing::AssertionFailure() << picture.size();
    return isSampled(picture, [&](Point at, Nudge nudge) {
        const Point2d source = nudge(inLines(layout.toMillimetres(at), probe, lines.size()));
        const bool isInside =
            source.x >= 0 && source.x <= lines.cols && source.y >= 0 && source.y <= lines.rows - 1;
        return isInside ? sampleAt(image, source, INTER_LINEAR, clampedTo(lines.size()))
                        : params.fill;
    });
}

Probe anyProbe(Dice& dice) {
    const double depth = dice.real(20, 150);
    const double across = dice.real(10, 60);
    return dice.pick({Probe::phased(dice.real(0.3, 3), depth),
                      Probe::convex(across, dice.real(0.3, 3), depth),
                      Probe::linear(across, depth, dice.real(-0.5, 0.5))});
}

PIXELOPS_PROPERTY(Scan, Conversions) {
    const Size size = dice.size() + Size(0, 1);
    const Mat lines = dice.mat(size, sampledType(dice));
    const Probe probe = anyProbe(dice);
    const ScanParams params{dice.size(), 0, {}, Scalar::all(dice.whole(0, 1))};
    return {conversion(probe, params), {lines}, [=](const auto& out) {
                EXPECT_TRUE(isDrawn(out[0], lines, probe, params));
            }};
}

PIXELOPS_PROPERTY(Scan, BModes) {
    const Size size = dice.size() + Size(0, 1);
    const Mat lines = dice.mat(size, dice.pick({CV_16SC1, CV_32SC1, CV_32FC1, CV_16SC2, CV_32FC2}));
    BModeParams params{anyProbe(dice), dice.real(2e6, 8e6), 20e6, 0,
                       EnvelopeMethod(dice.whole(0, 2))};
    params.gain = DepthGain{{{0, 0}, {1, dice.real(0, 30)}}};
    params.curve = CompressionCurve::power(
        dice.oneIn(2) ? std::optional(norm(lines, NORM_INF) + 1) : std::nullopt, 0.5);
    params.smooth = false;
    params.picture.size = dice.size();
    return {imaging(params), {lines}, [=](const auto& out) {
                Mat staged;
                pixelops::envelope(lines, staged,
                                   {params.samplingRate, params.centerFrequency, 0, params.method,
                                    true, 0, 1, *params.gain});
                pixelops::logCompress(staged, staged, *params.curve);
                EXPECT_TRUE(isDrawn(out[0], staged, params.probe, params.picture));
            }};
}

TEST_P(Scan, PutsEverySampleInItsPlace) {
    for (const Probe& probe :
         {kProbes[0], kProbes[1], kProbes[2], kProbes[3], Probe{5, 30, 0.2, 2.9}}) {
        for (const ScanParams& params :
             {ScanParams{{201, 150}, 0, {}, Scalar(7, 8)}, ScanParams{{}, 0.7},
              ScanParams{{90, 60}, 0.5, Point2d(30.2, -8.7)}}) {
            for (const auto& [size, type] :
                 {std::pair(Size(300, 64), CV_8UC1), {{7000, 2}, CV_32FC2}}) {
                const Mat lines = randomMat(size, type);
                ASSERT_TRUE(isDrawn(run(conversion(probe, params), lines), lines, probe, params))
                    << probe.lastAngle << " " << params.pixelSpacing;
            }
        }
    }
}

TEST(ScanLayout, ShowsTheWholeScanByDefault) {
    const ScanLayout fan = scanLayout(Probe::phased(CV_PI / 3, 100));
    EXPECT_EQ(fan.size, Size(768, 768));
    EXPECT_LT(norm(fan.toPixel({50, 100}) - Point2d(767.5, 767.5)), 1e-9);
    EXPECT_LT(norm(fan.toMillimetres({383.5, -0.5})), 1e-9);
    EXPECT_EQ(scanLayout(Probe::linear(40, 10)).size, Size(1024, 256));
}

TEST_P(Scan, PointTargetsLandWithinHalfAPixel) {
    const Size size(4096, 192);
    for (const Probe& probe : kProbes) {
        BModeParams params{probe, 3e6, 20e6};
        params.gain.emplace();
        params.curve = CompressionCurve::power(std::nullopt, 1);
        const ScanLayout layout = scanLayout(probe);
        std::vector<Point2d> targets;
        Mat_<float> lines(size, 0);
        for (const Point2d part : {Point2d(0.5, 0.3), {0.43, 0.55}, {0.65, 0.7}, {0.31, 0.62}}) {
            targets.emplace_back(part.x * layout.size.width, part.y * layout.size.height);
            const Point2d at = inLines(layout.toMillimetres(targets.back()), probe, size);
            for (int line = cvRound(at.y) - 6; line <= at.y + 6; ++line) {
                for (int sample = cvRound(at.x) - 40; sample <= at.x + 40; ++sample) {
                    const double offset = sample - at.x;
                    lines(line, sample) += static_cast<float>(
                        std::exp(-offset * offset / 150 - std::pow(line - at.y, 2) / 3) *
                        std::cos(CV_2PI * 0.15 * offset));
                }
            }
        }
        const Mat picture = run(imaging(params), lines);
        for (const Point2d target : targets) {
            const Rect around(Point(target) - Point(20, 20), Size(41, 41));
            Point2d moment;
            for (int y = around.y; y < around.br().y; ++y) {
                for (int x = around.x; x < around.br().x; ++x)
                    moment += Point2d(x, y) * picture.at<uint8_t>(y, x);
            }
            EXPECT_LT(norm(moment / sum(picture(around))[0] - target), 0.5)
                << probe.lastAngle << target;
        }
    }
}

TEST_P(Scan, BModeIsItsThreeStages) {
    const Mat lines = randomMat({1500, 70}, CV_16S);
    BModeParams params{kProbes[1], 2e6};
    params.smooth = false;
    params.picture = {{300, 200}, 0, {}, Scalar(40)};
    EnvelopeParams detection{1500 * 1540e3 / 200, 2e6};
    detection.gain = DepthGain::forAttenuation(0.3, 2e6, 100);
    Mat expected;
    pixelops::envelope(lines, expected, detection);
    pixelops::logCompress(expected, expected, CompressionCurve::decibels(std::nullopt));
    pixelops::scanConvert(expected, expected, params.probe, params.picture);
    EXPECT_TRUE(matches(run(imaging(params), lines), expected));
    EXPECT_EQ(countNonZero(run(imaging({kProbes[0], 2e6}), Mat::zeros(lines.size(), CV_16S))), 0);
}

TEST_P(Scan, SmoothingShowsAnEchoThatFallsBetweenPixels) {
    BModeParams params{Probe::linear(10, 10)};
    params.picture.size = {100, 100};
    params.curve = CompressionCurve::power(100, 1);
    for (int sample = 500; sample < 510; ++sample) {
        Mat lines(8, 1000, CV_16SC2, Scalar(0));
        lines.col(sample) = Scalar(600, 800);
        EXPECT_NEAR(sum(run(imaging(params), lines).col(50))[0], 255, 1) << sample;
    }
}

TEST_P(Scan, MatchesThePlusToolkitsPicture) {
    const std::string path = realData("ultrasound/BkCurvilinearRfData.raw");
    if (path.empty()) GTEST_SKIP() << "no real data";
    const Mat lines = readRaw(path, 0, {1740, 358}, CV_16SC2);
    const Mat_<uint8_t> expected = readRaw(
        realData("ultrasound/BkCurvilinearScanConvertedData.igs.mha"), 875, {600, 400}, CV_8U);
    BModeParams params{Probe::convex(10, 140 * CV_PI / 180, 50)};
    params.smooth = false;
    params.curve.emplace(
        [](double amplitude) { return std::floor(20 * std::pow(amplitude, 0.25)); });
    params.picture = {expected.size(), 0.15, Point2d(299.5, 53 - 10 / 0.15)};
    const Mat_<uint8_t> picture = run(imaging(params), lines);

    const ScanLayout layout = scanLayout(params.probe, params.picture);
    std::array<int, 256> byError{};
    for (int i = 0; i < 600 * 400; ++i) {
        const Point2d source =
            inLines(layout.toMillimetres(Point(i % 600, i / 600)), params.probe, lines.size());
        if (Rect2d(1, 1, lines.cols - 3, lines.rows - 3).contains(source))
            ++byError[std::abs(picture(i) - expected(i))];
    }
    RecordProperty("byError", format("%d %d %d", byError[0], byError[1], byError[2]));
    EXPECT_GT(byError[0], 100000);
    EXPECT_LE(byError[2], 0.001 * (byError[0] + byError[1]));
    EXPECT_EQ(*std::max_element(byError.begin() + 3, byError.end()), 0);
}

TEST(ScanArguments, AreRefusedByName) {
    const Mat lines(8, 100, CV_16S, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, Probe::phased(1, 0)),
                   "probe.end - probe.start is 0");
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, Probe::phased(-1, 50)),
                   "probe.lastAngle - probe.firstAngle is -1");
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, Probe::convex(-5, 1, 50)),
                   "probe.start is -5");
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, Probe::linear(30, 50, 20)), "steering is 20");
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, kProbes[0], {{}, NAN}), "pixelSpacing is nan");
    EXPECT_REFUSED(pixelops::scanConvert(lines, dst, kProbes[0], {{}, 1e-6}), "reach in pixels");
    EXPECT_REFUSED(pixelops::scanConvert(lines.row(0), dst, kProbes[0]), "lines is a single row");
    EXPECT_REFUSED(pixelops::bMode(lines, dst, {kProbes[0]}), "centerFrequency is 0");
    EXPECT_REFUSED(pixelops::bMode(lines, dst, {kProbes[0], 5e6}), "Nyquist");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
