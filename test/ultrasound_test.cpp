#include <climits>
#include <cmath>

#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Ultrasound);

struct Fir {
    Mat halfTaps;
    int divisor;
    int step;

    int kept(InputArray lines) const { return (lines.cols() - 1) / step + 1; }

    void operator()(const Arrays& a, cuda::Stream* stream) const {
        PIXELOPS_CALL(firEnvelope, a[0], a[1], halfTaps, divisor, step, kept(a[0]));
    }
};

Mat referenceEnvelope(const Mat_<int>& lines, const Fir& fir) {
    const Mat_<int> taps = fir.halfTaps;
    const int count = static_cast<int>(taps.total());
    Mat_<int> envelope(lines.rows, fir.kept(lines));
    for (int y = 0; y < lines.rows; ++y) {
        const auto magnitude = [&](int x) { return std::abs(int64_t{lines(y, x)}); };
        for (int i = 0, j = 0; i < envelope.cols; ++i, j += fir.step) {
            int64_t value = magnitude(j);
            if (j >= count && j <= lines.cols - count) {
                int64_t sum = 0;
                for (int k = 0; k < count; ++k)
                    sum += (magnitude(j + k) + magnitude(j - k - 1)) * taps(k);
                value = sum / fir.divisor;
            }
            envelope(y, i) = static_cast<int>(std::clamp<int64_t>(value, INT_MIN, INT_MAX));
        }
    }
    return envelope;
}

Runner compression(const CompressionCurve& curve) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(logCompress, a[0], a[1], curve);
    };
}

Mat referenceLevels(const Mat_<int>& amplitudes, const std::function<double(double)>& curve) {
    Mat_<uint8_t> levels(amplitudes.size());
    std::transform(amplitudes.begin(), amplitudes.end(), levels.begin(), [&](int amplitude) {
        return amplitude <= 0 ? 0 : cvFloor(std::clamp(curve(amplitude), 0.0, 255.0) + 0.5);
    });
    return levels;
}

double sixtyDecibels(double amplitude) {
    return 255 * (1 + 20 * std::log10(amplitude / 30000) / 60);
}

TEST_P(Ultrasound, EnvelopeIsExactForAnyFilter) {
    const std::vector<Fir> filters{
        {Mat(detail::referenceHalfTaps()), 128, 30}, {randomMat({1, 1}, CV_8S), 1, 1},
        {randomMat({5, 1}, CV_8S), -77, 3},          {randomMat({1, 17}, CV_16S), 100003, 7},
        {randomMat({40, 1}, CV_16S), 9, 64},         {randomMat({512, 1}, CV_16S), INT_MAX, 5}};
    for (const int depth : {CV_16S, CV_32S}) {
        for (const Size size : {Size(1, 1), Size(2, 3), Size(31, 2), Size(32, 2), Size(33, 5),
                                Size(100, 1), Size(1024, 3), Size(2051, 7)}) {
            const Mat lines = randomMat(size, depth);
            for (const Fir& fir : filters) {
                ASSERT_TRUE(matches(run(fir, lines), referenceEnvelope(lines, fir)))
                    << fir.halfTaps.total() << " half taps on " << size << " of depth " << depth;
            }
        }
    }
}

TEST_P(Ultrasound, EnvelopeSurvivesTheMostNegativeSamples) {
    const Mat shorts(2, 1500, CV_16S, Scalar(SHRT_MIN));
    const Fir unit{Mat(detail::referenceHalfTaps()), 128, 3};
    EXPECT_TRUE(matches(run(unit, shorts), Mat(2, 500, CV_32S, Scalar(32768))));

    for (const Mat& lines : {shorts, Mat(2, 1500, CV_32S, Scalar(INT_MIN))}) {
        for (const int tap : {SHRT_MIN, SHRT_MAX}) {
            for (const int count : {1, 512}) {
                for (const int divisor : {1, -1, INT_MIN, 33554433}) {
                    const Fir fir{Mat(1, count, CV_16S, Scalar(tap)), divisor, 3};
                    ASSERT_TRUE(matches(run(fir, lines), referenceEnvelope(lines, fir)))
                        << count << " taps of " << tap << " over " << divisor;
                }
            }
        }
    }
}

TEST_P(Ultrasound, TheFusedCallIsEnvelopeThenCompression) {
    const CompressionCurve curve = CompressionCurve::decibels(30000);
    for (const auto& [depth, step] : {std::pair(CV_32S, 30), {CV_16S, 7}}) {
        Mat lines;
        randomMat({15360, 40}, CV_16S).convertTo(lines, depth);
        for (int y = 0; y < lines.rows; ++y) lines.row(y) *= std::pow(0.8, y);
        const Fir fir{Mat(detail::referenceHalfTaps()), 128, step};
        const auto fused = [&](const Arrays& a, cuda::Stream* stream) {
            PIXELOPS_CALL(logEnvelope, a[0], a[1], fir.halfTaps, fir.divisor, fir.step,
                          fir.kept(a[0]), curve);
        };
        EXPECT_TRUE(matches(run(fused, lines),
                            referenceLevels(referenceEnvelope(lines, fir), sixtyDecibels)));
    }
}

TEST_P(Ultrasound, CompressionIsExactForAnyCurve) {
    Mat_<int> amplitudes = randomMat({1001, 140}, CV_32S);
    for (int i = 0; i < 70000; ++i) amplitudes(i) = i - 100;
    amplitudes(70000) = INT_MAX;
    amplitudes(70001) = INT_MIN;
    const std::vector<std::function<double(double)>> curves{
        sixtyDecibels, [](double a) { return std::floor(11.8 * std::log(a)); },
        [](double a) { return a; }, [](double a) { return a < INT_MAX ? 7 : 1e300; },
        [](double /*a*/) { return -1; }};
    for (const auto& curve : curves) {
        EXPECT_TRUE(matches(run(compression(CompressionCurve(curve)), amplitudes),
                            referenceLevels(amplitudes, curve)));
    }
}

TEST_P(Ultrasound, CompressionTakesEverySizeAndDepth) {
    const Runner compress = compression(CompressionCurve::decibels(30000));
    for (const int depth : {CV_16U, CV_16S, CV_32S}) {
        for (const Size size : awkwardSizes()) {
            Mat src;
            randomMat(size, depth == CV_16U ? CV_16U : CV_16S).convertTo(src, depth);
            ASSERT_TRUE(matches(run(compress, src), referenceLevels(src, sixtyDecibels)));
        }
    }
}

TEST(UltrasoundArguments, AreRefusedByName) {
    const Mat lines(2, 100, CV_16S, Scalar(1));
    const std::vector<int16_t> taps{1, 1};
    Mat dst;
    EXPECT_REFUSED(pixelops::firEnvelope(lines, dst, taps, 0, 1, 1), "divisor is 0");
    EXPECT_REFUSED(pixelops::firEnvelope(lines, dst, taps, 1, 0, 1), "step is 0");
    EXPECT_REFUSED(pixelops::firEnvelope(lines, dst, taps, 1, 10, 11),
                   "dcols is 11; it must be from 1 to 10");
    EXPECT_REFUSED(pixelops::firEnvelope(lines, dst, Mat(1, 513, CV_8S), 1, 1, 1),
                   "halfTaps is 513x1");
    EXPECT_REFUSED(pixelops::firEnvelope(lines, dst, Mat(1, 3, CV_64F), 1, 1, 1),
                   "halfTaps is CV_64FC1");
    EXPECT_REFUSED(pixelops::firEnvelope(Mat(2, 9, CV_8U), dst, taps, 1, 1, 1), "lines is CV_8UC1");
    EXPECT_REFUSED(CompressionCurve::decibels(0), "white is 0");
    EXPECT_REFUSED(CompressionCurve::decibels(1, NAN), "dynamicRange is nan");
    EXPECT_REFUSED(CompressionCurve([](double a) { return 100 * std::sin(a); }), "non-decreasing");
    EXPECT_REFUSED(CompressionCurve([](double a) { return std::log(a - 5); }), "NaN at 1");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
