#include <cmath>
#include <complex>
#include <opencv2/imgproc.hpp>

#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Detection);

Runner detection(const EnvelopeParams& params) {
    return
        [=](const Arrays& a, cuda::Stream* stream) { PIXELOPS_CALL(envelope, a[0], a[1], params); };
}

double gainAt(const DepthGain& gain, double depth) {
    double decibels = gain.points.empty() ? 0 : gain.points[0].y;
    for (size_t i = 1; i < gain.points.size(); ++i) {
        const Point2d run = gain.points[i] - gain.points[i - 1];
        decibels += run.y * std::clamp((depth - gain.points[i - 1].x) / run.x, 0.0, 1.0);
    }
    return std::pow(10, decibels / 20);
}

Mat_<double> referenceEnvelope(const Mat& given, const EnvelopeParams& params) {
    Mat lines;
    given.convertTo(lines, CV_64F);
    const Mat taps =
        lines.channels() == 2 || !params.taps.empty() ? params.taps : envelopeTaps(params);
    const auto detect = [&](int y, int middle) {
        if (lines.channels() == 2) return norm(lines.at<Vec2d>(y, middle));
        std::complex<double> sum;
        for (int k = 0, j = middle - taps.cols / 2; k < taps.cols; ++k, ++j) {
            const double sample = j >= 0 && j < lines.cols ? lines.at<double>(y, j) : 0;
            sum += taps.channels() == 1
                       ? std::abs(sample) * taps.at<float>(k)
                       : sample * std::complex<double>(taps.at<std::complex<float>>(k));
        }
        return taps.channels() == 1 ? sum.real() : std::abs(sum);
    };
    Mat_<double> envelope(lines.rows, params.length > 0 ? params.length : lines.cols, 0.0);
    envelope.forEach([&](double& mean, const int* at) {
        for (int i = 0; i < params.averaging; ++i) {
            const double place =
                (at[1] + (i + 0.5) / params.averaging - 0.5) * lines.cols / envelope.cols;
            mean += detect(at[0], std::clamp(cvFloor(place + 0.5 + 1e-9), 0, lines.cols - 1)) /
                    params.averaging;
        }
        mean *= gainAt(params.gain, 1.0 * at[1] / envelope.cols);
    });
    return envelope;
}

DepthGain anyGain(Dice& dice) {
    return {
        {{dice.real(0, 0.3), -3}, {dice.real(0.4, 0.6), dice.real(0, 6)}, {dice.real(0.7, 1), 0}}};
}

PIXELOPS_PROPERTY(Detection, Envelopes) {
    const Size size{dice.upTo(13000), dice.upTo(40)};
    const Mat lines = dice.mat(
        size, dice.pick({CV_16SC1, CV_32SC1, CV_32FC1, CV_16SC1, CV_16SC2, CV_32SC2, CV_32FC2}));
    EnvelopeParams params{1,
                          dice.real(0.03, 0.47),
                          0,
                          EnvelopeMethod(dice.whole(0, 2)),
                          !dice.oneIn(5),
                          dice.upTo(std::min(size.width, 600)),
                          dice.whole(1, 3)};
    if (params.length < 20 && dice.oneIn(2)) params.averaging = dice.upTo(400);
    if (dice.oneIn(2)) params.gain = anyGain(dice);
    if (dice.oneIn(7)) {
        const Size taps(dice.whole(1, 383), 1);
        params.taps = dice.mat(taps, dice.pick({CV_32FC1, CV_32FC2})) / 100;
    }
    return {detection(params), {lines}, [=](const auto& out) {
                EXPECT_TRUE(matches(Mat_<double>(out[0]), referenceEnvelope(lines, params),
                                    2e-5 * norm(lines, NORM_INF)));
            }};
}

PIXELOPS_PROPERTY(Detection, Gains) {
    const Mat_<float> src = dice.mat(dice.size(), CV_32F);
    const DepthGain gain = anyGain(dice);
    return {[=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(applyDepthGain, a[0], a[1], gain);
            },
            {src},
            [=](const auto& out) {
                Mat_<double> expected = src;
                for (int x = 0; x < src.cols; ++x)
                    expected.col(x) *= gainAt(gain, 1.0 * x / src.cols);
                EXPECT_TRUE(matches(Mat_<double>(out[0]), expected, 2e-5));
            }};
}

TEST_P(Detection, HasTheStatedGainAndNoDelay) {
    Mat_<float> burst(1, 1001);
    const auto shape = [](int x) { return 1000 * std::exp(-std::pow((x - 500) / 120.0, 2)); };
    for (int x = 0; x < burst.cols; ++x)
        burst(x) = static_cast<float>(shape(x) * std::cos(CV_2PI * 0.11 * x));
    for (const auto& [method, bandPass, gain] : {std::tuple(ENVELOPE_HILBERT, true, 1.0),
                                                 {ENVELOPE_HILBERT, false, 1},
                                                 {ENVELOPE_DEMODULATE, true, 1},
                                                 {ENVELOPE_RECTIFY, true, 2 / CV_PI}}) {
        const Mat_<float> envelope = run(detection({20e6, 2.2e6, 0, method, bandPass}), burst);
        for (int x = 0; x < burst.cols; ++x)
            ASSERT_NEAR(envelope(x), gain * shape(x), method == ENVELOPE_RECTIFY ? 8 : 2)
                << method << " " << x;
    }
}

TEST_P(Detection, RejectsWhatLiesOutsideTheBand) {
    for (const double frequency : {0.0, 0.02, 0.35}) {
        Mat_<float> tone(1, 400);
        for (int x = 0; x < tone.cols; ++x)
            tone(x) = static_cast<float>(1000 * std::cos(CV_2PI * frequency * x));
        EXPECT_LT(norm(run(detection({1, 0.177}), tone).colRange(100, 300), NORM_INF), 2)
            << frequency;
    }
}

TEST_P(Detection, MatchesTheAnalyticSignalOfRealLines) {
    const std::string path = realData("ultrasound/EyeRoundOverChuck_5.0MHz_20V.mha");
    if (path.empty()) GTEST_SKIP() << "no real data";
    const Mat lines = readRaw(path, 492, {2048, 241}, CV_16S);
    const EnvelopeParams params{1, 0.177};
    Mat bandPass;
    extractChannel(envelopeTaps(params), bandPass, 0);
    Mat signal;
    filter2D(Mat_<double>(lines), signal, -1, bandPass, {-1, -1}, 0, BORDER_CONSTANT);
    dft(signal, signal, DFT_ROWS | DFT_COMPLEX_OUTPUT);
    signal.colRange(1, 1024) *= 2;
    signal.colRange(1025, 2048) = 0;
    idft(signal, signal, DFT_ROWS | DFT_SCALE);
    std::vector<Mat> parts;
    split(signal, parts);
    Mat expected;
    magnitude(parts[0], parts[1], expected);
    const Mat_<double> envelope = run(detection(params), lines);
    double worst = 0;
    for (int x = 128; x < 2048 - 128; x += 256) {
        worst = std::max(worst, norm(envelope.colRange(x, x + 256), expected.colRange(x, x + 256),
                                     NORM_L2 | NORM_RELATIVE));
    }
    RecordProperty("worstBlock", std::to_string(worst));
    EXPECT_LT(worst, 0.005);
}

TEST_P(Detection, AppliesADepthGain) {
    const DepthGain tissue = DepthGain::forAttenuation(0.5, 5e6, 60);
    EXPECT_THAT(tissue.points, testing::ElementsAre(Point2d(0, 0), Point2d(1, 30)));
    for (const Size size : awkwardSizes()) {
        const Mat_<float> src = randomMat(size, CV_32F);
        const Mat_<float> result =
            run([&](const Arrays& a,
                    cuda::Stream* stream) { PIXELOPS_CALL(applyDepthGain, a[0], a[1], tissue); },
                src);
        for (int i = 0; i < size.area(); ++i) {
            ASSERT_NEAR(result(i), src(i) * gainAt(tissue, 1.0 * (i % size.width) / size.width),
                        1e-5 * result(i));
        }
    }
}

TEST(DetectionArguments, AreRefusedByName) {
    const Mat lines(2, 100, CV_16S, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {}), "samplingRate is 0");
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {20e6, 11e6}),
                   "centerFrequency is 11000000; it must be below the Nyquist frequency");
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {20, 4, 9}), "bandwidth is 9");
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {1, 0.2, 0.001}), "the band is 0.001 wide");
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {1, 0.2, 0, {}, true, 101}), "length is 101");
    EXPECT_REFUSED(pixelops::envelope(lines, dst, {1, 0.2, 0, {}, true, 0, 0}), "averaging is 0");
    EXPECT_REFUSED(
        pixelops::envelope(lines, dst, {1, 0.2, 0, {}, true, 0, 1, {{{0.5, 0}, {0.2, 1}}}}),
        "beyond the one before");
    EXPECT_REFUSED(pixelops::envelope(
                       lines, dst, {0, 0, 0, {}, true, 0, 1, {}, Mat(1, 3, CV_32F, Scalar(NAN))}),
                   "taps is nan");
    EXPECT_REFUSED(pixelops::envelope(Mat(2, 9, CV_16SC3), dst, {1, 0.2}), "lines is CV_16SC3");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
