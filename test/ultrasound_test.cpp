#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>

#include "trials.hpp"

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

Mat referenceLevels(const Mat_<double>& amplitudes, const std::function<double(double)>& curve) {
    Mat_<uint8_t> levels(amplitudes.size());
    std::ranges::transform(amplitudes, levels.begin(), [&](double amplitude) {
        return amplitude > 0 ? cvFloor(std::clamp(curve(amplitude), 0.0, 255.0) + 0.5) : 0;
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

PIXELOPS_PROPERTY(Ultrasound, Filters) {
    const Size size = dice.size(30000);
    const Mat lines = dice.mat(size, dice.pick({CV_16S, CV_32S}));
    const Size taps(dice.upTo(dice.oneIn(8) ? 512 : 40), 1);
    const Fir fir{dice.mat(taps, dice.pick({CV_8S, CV_16S})),
                  dice.upTo(1 << 30) * dice.pick({1, 1, -1}), dice.upTo(300)};
    if (dice.oneIn(2))
        return {fir, {lines}, [=](const auto& out) {
                    EXPECT_TRUE(matches(out[0], referenceEnvelope(lines, fir)));
                }};
    static const CompressionCurve curve = CompressionCurve::decibels(30000);
    const auto fused = [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(logEnvelope, a[0], a[1], fir.halfTaps, fir.divisor, fir.step, fir.kept(a[0]),
                      curve);
    };
    return {fused, {lines}, [=](const auto& out) {
                EXPECT_TRUE(
                    matches(out[0], referenceLevels(referenceEnvelope(lines, fir), sixtyDecibels)));
            }};
}

PIXELOPS_PROPERTY(Ultrasound, Compressions) {
    const Size size = dice.size();
    Mat src = dice.mat(size, dice.pick({CV_16U, CV_16S}));
    src.convertTo(src, dice.pick({-1, CV_32S, CV_32F}));
    // A maximum that is a power of two divides exactly.
    const bool isRelative = dice.oneIn(2);
    if (isRelative) {
        src = min(src, 16384);
        src(Rect{dice.whole(0, size.width - 1), dice.whole(0, size.height - 1), 1, 1}) = 16384;
    }
    const double exponent = dice.real(0.2, 2);
    return {compression(CompressionCurve::power(isRelative ? std::nullopt : std::optional(16384),
                                                exponent)),
            {src},
            [=](const auto& out) {
                EXPECT_TRUE(matches(out[0], referenceLevels(src, [&](double a) {
                                        return 255 * std::pow(a / 16384, exponent);
                                    })));
            }};
}

// A GPU's kernel changes where a warp's windows outgrow its shared memory.
TEST_P(Ultrasound, EnvelopeIsExactForWindowsFarApart) {
    for (const int depth : {CV_16S, CV_32S}) {
        const Mat lines = randomMat({9001, 3}, depth);
        for (const Mat& taps : {randomMat({16, 1}, CV_8S), randomMat({512, 1}, CV_16S)}) {
            for (const int step : {32, 33, 63, 64, 96, 97, 127, 128, 200}) {
                const Fir fir{taps, 1001, step};
                ASSERT_TRUE(matches(run(fir, lines), referenceEnvelope(lines, fir))) << step;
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
            for (const auto& [count, step] : {std::pair(1, 3), {512, 3}, {1, 200}, {512, 200}}) {
                for (const int divisor : {1, -1, INT_MIN, 33554433}) {
                    const Fir fir{Mat(1, count, CV_16S, Scalar(tap)), divisor, step};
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

TEST_P(Ultrasound, EnvelopeInFloatsFollowsTheSameFormula) {
    for (const int step : {1, 4, 30, 700}) {
        for (const Size size : {Size(5, 1), Size(33, 17), Size(9000, 3)}) {
            const Mat_<int> lines = randomMat(size, CV_16S);
            const Fir whole{randomMat({16, 1}, CV_8S), 1, step};
            const Mat_<float> expected = referenceEnvelope(lines, whole);
            const double bound = 40 * 0x1p-24 * 32 * 128 * 32768;
            EXPECT_TRUE(matches(run(whole, Mat_<float>(lines)), expected, bound));
            EXPECT_TRUE(matches(run(Fir{Mat_<float>(whole.halfTaps) * 4, 4, step}, lines), expected,
                                bound));
        }
    }
}

TEST_P(Ultrasound, CompressionOfFloatsIsExact) {
    Mat_<float> amplitudes = randomMat({333, 50}, CV_32F);
    exp(amplitudes * 20 - 8, amplitudes);
    const std::array special{0.0F, -0.0F, -5.0F, NAN, -NAN, INFINITY, -INFINITY, 1e-42F, FLT_MAX};
    std::ranges::copy(special, amplitudes.begin());
    EXPECT_TRUE(matches(run(compression(CompressionCurve::decibels(300, 80, 6)), amplitudes),
                        referenceLevels(amplitudes, [](double a) {
                            return 255 * (1 + (20 * std::log10(a / 300) + 6) / 80);
                        })));
    EXPECT_TRUE(matches(
        run(compression(CompressionCurve::power(900, 0.3)), amplitudes),
        referenceLevels(amplitudes, [](double a) { return 255 * std::pow(a / 900, 0.3); })));
}

TEST_P(Ultrasound, CompressionFindsTheFramesMaximum) {
    const Runner compress = compression(CompressionCurve::decibels(std::nullopt));
    for (const int depth : {CV_16U, CV_16S, CV_32S, CV_32F}) {
        for (const Size size : {Size(1, 1), Size(70, 3), Size(1100, 701)}) {
            Mat src;
            randomMat(size, CV_8U).convertTo(src, depth, 16);
            src(Rect(size.width - 1, size.height / 2, 1, 1)) = 16384;
            if (depth == CV_32F && size.width > 2)
                Mat(Matx12f(NAN, INFINITY)).copyTo(src(Rect(0, 0, 2, 1)));
            EXPECT_TRUE(matches(run(compress, src), referenceLevels(src, [](double a) {
                                    return sixtyDecibels(a * 30000 / 16384);
                                })));
            EXPECT_EQ(countNonZero(run(compress, Mat::zeros(size, depth))), 0);
        }
    }
}

TEST_P(Ultrasound, TheFusedCallTakesFloatsAndTheFramesMaximum) {
    const CompressionCurve curve = CompressionCurve::power(std::nullopt, 2);
    const Mat lines = randomMat({3000, 300}, CV_16S);
    for (const Mat& taps : {Mat(detail::referenceHalfTaps()), randomMat({9, 1}, CV_32F)}) {
        const auto fused = [&](const Arrays& a, cuda::Stream* stream) {
            PIXELOPS_CALL(logEnvelope, a[0], a[1], taps, 128, 6, 500, curve);
        };
        EXPECT_TRUE(
            matches(run(fused, lines), run(compression(curve), run(Fir{taps, 128, 6}, lines))));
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
