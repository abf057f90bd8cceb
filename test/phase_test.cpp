#include <algorithm>
#include <cmath>
#include <complex>
#include <opencv2/imgcodecs.hpp>

#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Phase);

const PhaseShifts kSymmetric{-CV_2PI / 3, 1};

//! Gives the phase, brightness, modulation and mask.
Runner decoding(const PhaseParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        const int steps = static_cast<int>(a.size()) - 4;
        withList(a, 0, steps, [&](auto& frames) {
            PIXELOPS_CALL(wrappedPhase, frames, a[steps], params, a[steps + 1], a[steps + 2],
                          a[steps + 3]);
        });
    };
}

void estimate(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(estimatePhaseError, a[0], a[1], 3);
}

Runner generating(Size size, const FringeSequence& sequence, double gamma, int depth) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, sequence.frameCount(), [&](auto& patterns) {
            PIXELOPS_CALL(generateFringes, patterns, size, sequence, gamma, kSymmetric, depth);
        });
    };
}

void expectTheDefinition(const std::vector<Mat>& frames, const std::vector<Mat>& outputs,
                         const PhaseParams& params) {
    const std::vector<Mat_<double>> values(frames.begin(), frames.end());
    const auto steps = static_cast<double>(frames.size());
    const double white = frames[0].depth() == CV_8U    ? 255
                         : frames[0].depth() == CV_16U ? 65535
                                                       : INFINITY;
    const double least = params.minModulation * (std::isinf(white) ? 1 : white);
    for (int i = 0; i < static_cast<int>(frames[0].total()); ++i) {
        std::complex<double> sum;
        double mean = 0;
        double low = INFINITY;
        double high = 0;
        for (int k = 0; k < steps; ++k) {
            sum += (values[k](i) - values[0](i)) *
                   std::polar(2 / steps,
                              -params.shifts.first - params.shifts.direction * CV_2PI * k / steps);
            mean += values[k](i) / steps;
            low = std::min(low, values[k](i));
            high = std::max(high, values[k](i));
        }
        const double phase = outputs[0].at<float>(i);
        ASSERT_NEAR(outputs[1].at<float>(i), mean, 1e-6 * high);
        ASSERT_NEAR(outputs[2].at<float>(i), std::abs(sum), 1e-6 * (high - low));
        ASSERT_EQ(outputs[3].at<uint8_t>(i), std::isnan(phase) ? 0 : 255);
        if (std::abs(std::abs(sum) - least) < 1e-5 * least) continue;
        ASSERT_EQ(std::isnan(phase), high >= white || std::abs(sum) < least) << i;
        if (std::isnan(phase) || std::abs(sum) < 0.05 * (high - low)) continue;
        ASSERT_TRUE(phase >= 0 && phase < CV_2PI) << phase;
        ASSERT_NEAR(std::remainder(phase - std::arg(sum), CV_2PI), 0, 1e-5)
            << steps << " steps, pixel " << i;
    }
}

TEST_P(Phase, FollowsTheDefinitionForAnyStepsDepthAndShifts) {
    int variant = 0;
    for (const int steps : {3, 3, 4, 5, 6, 7, 32, 64}) {
        for (const int depth : {CV_8U, CV_16U, CV_32F}) {
            for (const Size size : {Size(1, 1), Size(31, 3), Size(133, 50)}) {
                PhaseParams params{{++variant % 3 * 1.7, variant % 2 == 0 ? 1 : -1}};
                params.useRatio = variant <= 9;
                std::vector<Mat> frames;
                for (int k = 0; k < steps; ++k)
                    frames.push_back(randomMat(size, depth, k) + (depth == CV_32F ? 1000 : 0));
                expectTheDefinition(frames, runAll(decoding(params), frames, 4), params);
            }
        }
    }
}

TEST_P(Phase, TheRatioIsExactForEveryDifferenceOfBytes) {
    // Adding to all three changes nothing, so the triples with a zero stand for all.
    std::vector<Mat> frames;
    split(allColors().rowRange(0, 16), frames);
    for (int zero = 0; zero < 3; ++zero, std::ranges::rotate(frames, frames.begin() + 1)) {
        const PhaseParams params{{}, 0, 1e-4};
        expectTheDefinition(frames, runAll(decoding(params), frames, 4), params);
    }
}

TEST_P(Phase, GivesKnownValuesAndNaNWhereThereIsNone) {
    const std::vector frames{Mat(Matx<float, 1, 7>(75, 143, 90, 4095, NAN, -INFINITY, 2000)),
                             Mat(Matx<float, 1, 7>(150, 100, 90, 9, 9, 9, 2010)),
                             Mat(Matx<float, 1, 7>(75, 57, 90, 900, 900, 900, 2020))};
    for (const bool useRatio : {true, false}) {
        const std::vector<Mat> outputs =
            runAll(decoding({kSymmetric, 4095, 0.01, {}, useRatio}), frames, 4);
        EXPECT_TRUE(matches(outputs[0],
                            Mat(Matx<float, 1, 7>(0, CV_PI / 2, NAN, NAN, NAN, NAN, NAN)), 1e-5));
        EXPECT_NEAR(outputs[2].at<float>(0), 50, 1e-4);
    }
}

void expectThePatterns(const std::vector<Mat>& patterns, const FringeSequence& sequence,
                       double gamma) {
    const bool inBytes = patterns[0].depth() == CV_8U;
    for (int k = 0; k < sequence.frameCount(); ++k) {
        Mat_<double> expected(patterns[k].size());
        for (int i = 0; i < static_cast<int>(expected.total()); ++i) {
            const int place = sequence.horizontal ? i / expected.cols : i % expected.cols;
            const double turns =
                place / sequence.periods[k / sequence.steps] + 1.0 * k / sequence.steps;
            expected(i) =
                (inBytes ? 254 : 65534) *
                std::pow(0.5 + 0.5 * std::cos(CV_2PI * turns + kSymmetric.first), 1 / gamma);
        }
        ASSERT_TRUE(matches(Mat_<double>(patterns[k]), expected, inBytes ? 0.501 : 0.75));
    }
}

PIXELOPS_PROPERTY(Phase, Patterns) {
    const Size size = dice.size(5000);
    const FringeSequence sequence{{dice.real(2, 50), dice.real(51, 900)},
                                  dice.whole(3, 6),
                                  0,
                                  UNWRAP_HIERARCHICAL,
                                  dice.oneIn(2)};
    const double gamma = dice.real(0.5, 2.5);
    return {generating(size, sequence, gamma, dice.pick({CV_8U, CV_16U})),
            {},
            [=](const auto& out) { expectThePatterns(out, sequence, gamma); },
            sequence.frameCount()};
}

PIXELOPS_PROPERTY(Phase, Decodings) {
    const Size size = dice.size(5000);
    const int depth = dice.pick({CV_8U, CV_16U, CV_32F});
    std::vector<Mat> frames(2 + dice.upTo(dice.oneIn(10) ? 62 : 6));
    for (Mat& frame : frames) frame = dice.mat(size, depth);
    const PhaseParams params{
        {dice.real(-7, 7), dice.pick({-1, 1})}, 0, dice.real(0.001, 0.2), {}, dice.oneIn(2)};
    return {decoding(params), frames,
            [=](const auto& out) { expectTheDefinition(frames, out, params); }, 4};
}

PIXELOPS_PROPERTY(Phase, ErrorTables) {
    // Phases that are spread evenly but for a known ripple, in any order.
    const Size size{dice.whole(100, 300), dice.whole(30, 50)};
    const double ripple = dice.real(-0.1, 0.1);
    Mat_<float> phase(size);
    for (int i = 0; i < size.area(); ++i) {
        const double truth = CV_2PI * (i + 0.5) / size.area();
        double measured = truth;
        for (int round = 0; round < 12; ++round) measured = truth + ripple * std::sin(3 * measured);
        phase(i) = static_cast<float>(measured);
    }
    RNG order(dice.whole(1, 1000));
    randShuffle(phase, 1, &order);
    return {estimate, {phase}, [=](const auto& out) {
                const Mat_<float> table = out[0];
                for (int i = 0; i < table.cols; ++i)
                    ASSERT_NEAR(table(i), ripple * std::sin(3 * CV_2PI * i / table.cols), 0.003);
            }};
}

TEST_P(Phase, PatternsFollowTheFormulaAndDecodeAsTheyAre) {
    for (const auto& [depth, gamma, horizontal] :
         {std::tuple(CV_8U, 1.0, false), {CV_16U, 2.2, true}, {CV_16U, 1.0, false}}) {
        const Size size(333, 75);
        const FringeSequence sequence{{17.5, 400}, 3, 333, UNWRAP_HIERARCHICAL, horizontal};
        const std::vector<Mat> patterns = runAll(generating(size, sequence, gamma, depth), {}, 6);
        expectThePatterns(patterns, sequence, gamma);
        EXPECT_EQ(countNonZero(runAll(decoding({kSymmetric}),
                                      {patterns.begin(), patterns.begin() + 3}, 4)[3]),
                  size.area());
    }
}

TEST_P(Phase, TheErrorTableRemovesAProjectorsGamma) {
    std::vector<Mat> frames;
    pixelops::generateFringes(frames, {1931, 40}, {{37.13}, 3}, 1 / 2.2);
    const auto errorOf = [](const Mat_<float>& phase) {
        double squares = 0;
        for (int x = 0; x < phase.cols; ++x)
            squares += std::pow(std::remainder(phase(7, x) - CV_2PI * x / 37.13, CV_2PI), 2);
        return std::sqrt(squares / phase.cols);
    };
    PhaseParams params;
    const Mat raw = runAll(decoding(params), frames, 4)[0];
    params.errorTable = run(estimate, raw);
    EXPECT_GT(errorOf(raw), 0.2);
    EXPECT_LT(errorOf(runAll(decoding(params), frames, 4)[0]), 0.015);
}

//! The RMS of what is left of each row after unwrapping it and taking a quartic away.
double rippleOf(const Mat_<float>& phase) {
    Mat_<double> powers(phase.cols, 5);
    powers.forEach([&](double& power, const int* at) {
        power = std::pow(2.0 * at[0] / phase.cols - 1, at[1]);
    });
    Mat_<double> unwrapped = phase.t();
    for (int y = 1; y < unwrapped.rows; ++y) {
        for (int x = 0; x < unwrapped.cols; ++x)
            unwrapped(y, x) =
                unwrapped(y - 1, x) + std::remainder(unwrapped(y, x) - unwrapped(y - 1, x), CV_2PI);
    }
    return norm(unwrapped - powers * (powers.inv(DECOMP_SVD) * unwrapped)) /
           std::sqrt(phase.total());
}

TEST_P(Phase, MasksAndCorrectsRealCaptures) {
    if (realData("fringes/pat00.png").empty()) GTEST_SKIP() << "no real data";
    std::vector<Mat> frames;
    for (int k = 0; k < 3; ++k)
        frames.push_back(imread(realData(format("fringes/pat0%d.png", k)), IMREAD_GRAYSCALE));
    PhaseParams params{kSymmetric};
    const std::vector<Mat> outputs = runAll(decoding(params), frames, 4);
    const auto kept = [&](Range rows, Range columns) {
        return mean(outputs[3](rows, columns))[0] / 255;
    };
    const Vec3d shares(kept({400, 1000}, {700, 1060}), kept({100, 950}, {60, 320}),
                       kept({250, 880}, {1180, 1520}));
    EXPECT_GE(shares[0], 0.95);
    EXPECT_LE(shares[1], 0.03);
    EXPECT_EQ(shares[2], 0);

    params.errorTable = run(estimate, outputs[0]);
    const double ripple =
        rippleOf(runAll(decoding(params), frames, 4)[0](Range(100, 300), Range(450, 1000)));
    RecordProperty("found", format("kept %.4f %.4f %.4f; ripple %.4f", shares[0], shares[1],
                                   shares[2], ripple));
    EXPECT_LE(ripple, 0.06);
}

TEST(PhaseArguments, AreRefusedByName) {
    const Mat frame(4, 4, CV_8UC1, Scalar(1));
    const std::vector three{frame, frame, frame};
    Mat dst;
    std::vector<Mat> patterns;
    EXPECT_REFUSED(pixelops::wrappedPhase(frame, dst), "a std::vector of Mat or of GpuMat");
    EXPECT_REFUSED(pixelops::wrappedPhase(std::vector{frame, frame}, dst),
                   "the number of frames is 2");
    EXPECT_REFUSED(pixelops::wrappedPhase(std::vector{frame, frame, frame.row(0)}, dst),
                   "frames[2] is 4x1; it must be 4x4, like frames[0]");
    EXPECT_REFUSED(pixelops::wrappedPhase(std::vector{frame, Mat(4, 4, CV_16U), frame}, dst),
                   "frames[1] is CV_16UC1");
    EXPECT_REFUSED(pixelops::wrappedPhase(three, dst, {{0, 0}}), "shifts.direction is 0");
    EXPECT_REFUSED(pixelops::wrappedPhase(three, dst, {{}, 0, 8}), "params.minModulation is 8");
    EXPECT_REFUSED(pixelops::wrappedPhase(three, dst, {{}, 0, 0, Mat(1, 300, CV_32F)}),
                   "params.errorTable is 300x1");
    EXPECT_REFUSED(pixelops::estimatePhaseError(Mat(4, 4, CV_32F, Scalar(NAN)), dst, 3),
                   "phase is without a value");
    EXPECT_REFUSED(pixelops::generateFringes(patterns, {8, 8}, {{1.5}}), "a period is 1.5");
    EXPECT_REFUSED(pixelops::generateFringes(patterns, {8, 8}, {{16}}, 0), "gamma is 0");
    EXPECT_TRUE(dst.empty() && patterns.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
