#include <algorithm>
#include <cmath>
#include <complex>

#include "scene.hpp"
#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Surface);

const std::array kSequences{FringeSequence{{32, 1400, 200}, 4, 1280},
                            FringeSequence{{40, 36, 44.5}, 6, 1280, UNWRAP_HETERODYNE},
                            FringeSequence{{120, 130}, 8, 1280, UNWRAP_HETERODYNE},
                            FringeSequence{{32}, 3, 1280, UNWRAP_GRAY_CODE}};

//! The depth that double precision gives from the shortest period, with the true fringe order.
double referenceDepth(const Rendering& scene, const FringeSequence& sequence,
                      const Mat_<float>& errors, int i) {
    const auto shortest = std::ranges::min_element(sequence.periods);
    std::complex<double> sum;
    for (int k = 0; k < sequence.steps; ++k) {
        sum += std::polar(
            1.0 * scene.frames[(shortest - sequence.periods.begin()) * sequence.steps + k].data[i],
            CV_2PI * k / sequence.steps);
    }
    double phase = std::arg(sum);
    if (!errors.empty()) {
        const double place = (phase / CV_2PI + 1) * errors.cols;
        const int entry = cvFloor(place);
        phase -= (entry + 1 - place) * errors(entry % errors.cols) +
                 (place - entry) * errors((entry + 1) % errors.cols);
    }
    const double column =
        scene.column(i) + std::remainder(phase / CV_2PI * *shortest - scene.column(i), *shortest);
    static const ScannerCalibration rig = scanner();
    const Vec3d normal = rig.projectorMatrix.t() * Vec3d(1, 0, -column);
    return -normal.dot(rig.translation) /
           normal.dot(rig.rotation * (scene.truth(i) / scene.truth(i)[2]));
}

Runner scanning(const FringeSequence& sequence, const PhaseParams& params = {}) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, sequence.frameCount(), [&](auto& frames) {
            PIXELOPS_CALL(fringesToPoints, frames, a.back(), sequence, scanner(), params);
        });
    };
}

TEST_P(Surface, RecoversARenderedScene) {
    for (const FringeSequence& sequence : kSequences) {
        for (const double gamma : {1.0, 2.2}) {
            const Rendering scene(sequence, gamma);
            const double period = *std::ranges::min_element(sequence.periods);
            PhaseParams params;
            if (gamma != 1) {
                Mat phase;
                pixelops::wrappedPhase(
                    std::vector(scene.frames.begin(), scene.frames.begin() + sequence.steps),
                    phase);
                pixelops::estimatePhaseError(phase, params.errorTable, sequence.steps);
            }
            const Mat_<Vec3f> points = runAll(scanning(sequence, params), scene.frames, 1)[0];
            int valid = 0;
            int wrongOrders = 0;
            Vec2d squares;
            for (int i = 0; i < kCamera.area(); ++i) {
                ASSERT_EQ(std::isnan(points(i)[0]), std::isnan(scene.column(i))) << i;
                if (std::isnan(scene.column(i))) continue;
                ++valid;
                wrongOrders +=
                    std::abs(projected(points(i), scanner()).x - scene.column(i)) > period / 2 ? 1
                                                                                               : 0;
                const Vec3d& truth = scene.truth(i);
                const Vec2d errors(
                    norm(Vec3d(points(i)) - truth),
                    norm(truth *
                         (referenceDepth(scene, sequence, params.errorTable, i) / truth[2] - 1)));
                squares += errors.mul(errors);
            }
            const double ratio = std::sqrt(squares[0] / squares[1]);
            RecordProperty(
                format("method%d_steps%d_gamma%.0f", sequence.method, sequence.steps, gamma),
                format("rms %.3f, %.4f of the reference; %d wrong of %d",
                       std::sqrt(squares[0] / valid), ratio, wrongOrders, valid));
            EXPECT_GT(valid, kCamera.area() * 3 / 4);
            EXPECT_LT(wrongOrders, valid / 10000.0);
            EXPECT_LT(ratio, 1.2) << sequence.steps << " " << gamma;
        }
    }
}

TEST_P(Surface, TheFusedCallsAreTheirSteps) {
    for (const FringeSequence& sequence : kSequences) {
        std::vector<Mat> frames = Rendering(sequence, 1).frames;
        for (Mat& frame : frames) frame = frame.colRange(140, sequence.steps == 3 ? 160 : 273);
        const int periods = static_cast<int>(sequence.periods.size());
        std::vector<Mat> inputs(periods);
        Mat brightness;
        for (int i = 0; i < periods; ++i) {
            pixelops::wrappedPhase(std::vector(frames.begin() + i * sequence.steps,
                                               frames.begin() + (i + 1) * sequence.steps),
                                   inputs[i], {}, brightness);
        }
        inputs.push_back(brightness);
        inputs.insert(inputs.end(), frames.begin() + periods * sequence.steps, frames.end());
        const int bits = static_cast<int>(inputs.size()) - periods - 1;
        const Mat absolute = runAll(
            [&](const Arrays& a, cuda::Stream* stream) {
                withList(a, 0, periods, [&](auto& phases) {
                    withList(a, periods + 1, bits, [&](auto& code) {
                        PIXELOPS_CALL(unwrapPhase, phases, a.back(), sequence, code, a[periods]);
                    });
                });
            },
            inputs, 1)[0];

        const Mat fused = runAll(
            [&](const Arrays& a, cuda::Stream* stream) {
                withList(a, 0, sequence.frameCount(), [&](auto& list) {
                    PIXELOPS_CALL(absolutePhase, list, a.back(), sequence, PhaseParams());
                });
            },
            frames, 1)[0];
        EXPECT_TRUE(matches(fused, absolute, 1e-4));
        EXPECT_TRUE(matches(runAll(scanning(sequence), frames, 1)[0],
                            run(
                                [&](const Arrays& a, cuda::Stream* stream) {
                                    PIXELOPS_CALL(phaseToPoints, a[0], a[1], sequence, scanner());
                                },
                                fused)));

        for (const int type : {CV_32FC1, CV_32FC4}) {
            std::vector<Mat> withReference = frames;
            withReference.push_back(randomMat(fused.size(), type));
            Mat expected;
            pixelops::phaseToHeight(fused, withReference.back(), expected,
                                    detail::kReferenceGeometry);
            EXPECT_TRUE(matches(
                runAll(
                    [&](const Arrays& a, cuda::Stream* stream) {
                        withList(a, 0, sequence.frameCount(), [&](auto& list) {
                            PIXELOPS_CALL(fringesToHeight, list, a[list.size()], a.back(), sequence,
                                          detail::kReferenceGeometry, PhaseParams());
                        });
                    },
                    withReference, 1)[0],
                expected));
        }
    }
}

//! What a camera captures whose pixels see the given columns of the projector.
std::vector<Mat> capturesOf(const Mat_<float>& columns, const FringeSequence& sequence, int depth) {
    std::vector<Mat> frames;
    pixelops::generateFringes(frames, {kProjector.width, 1}, sequence, 1, {},
                              depth == CV_8U ? CV_8U : CV_16U);
    for (Mat& frame : frames) {
        const Mat_<float> pattern = frame;
        Mat_<float> seen(columns.size());
        std::ranges::transform(columns, seen.begin(), [&](float x) { return pattern(cvRound(x)); });
        seen.convertTo(frame, depth, depth == CV_32F ? 1.0 / 65535 : 1);
    }
    return frames;
}

PIXELOPS_PROPERTY(Surface, Scans) {
    const FringeSequence& sequence = kSequences[dice.whole(0, 3)];
    const int count = sequence.frameCount();
    const Mat_<float> columns = Mat_<int>(dice.mat(dice.size(3000), CV_32F) * 1200 + 40);
    std::vector<Mat> inputs = capturesOf(columns, sequence, dice.pick({CV_8U, CV_16U, CV_32F}));
    Mat phase;
    pixelops::absolutePhase(inputs, phase, sequence);
    const double period = *std::ranges::min_element(sequence.periods);
    EXPECT_TRUE(matches(phase, columns * (CV_2PI / period), 0.01));

    const ScannerCalibration rig = detail::referenceCalibration(columns.size());
    const int goal = dice.whole(0, 2);
    Mat expected = phase.clone();
    if (goal == 1) pixelops::phaseToPoints(phase, expected, sequence, rig);
    if (goal == 2) {
        inputs.push_back(dice.mat(columns.size(), dice.pick({CV_32FC1, CV_32FC4})));
        pixelops::phaseToHeight(phase, inputs.back(), expected, detail::kReferenceGeometry);
    }
    const auto scan = [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, count, [&](auto& frames) {
            if (goal == 0)
                return PIXELOPS_CALL(absolutePhase, frames, a.back(), sequence, PhaseParams());
            if (goal == 1)
                return PIXELOPS_CALL(fringesToPoints, frames, a.back(), sequence, rig,
                                     PhaseParams());
            PIXELOPS_CALL(fringesToHeight, frames, a[count], a.back(), sequence,
                          detail::kReferenceGeometry, PhaseParams());
        });
    };
    return {scan, inputs, [=](const auto& out) { EXPECT_TRUE(matches(out[0], expected)); }};
}

PIXELOPS_PROPERTY(Surface, Unwrappings) {
    const FringeSequence& sequence = kSequences[dice.whole(0, 2)];
    const Mat_<double> columns = dice.mat(dice.size(), CV_64F) * 1279;
    std::vector<Mat> phases;
    for (const double period : sequence.periods) {
        Mat_<float> phase(columns.size());
        std::ranges::transform(columns, phase.begin(),
                               [&](double x) { return CV_2PI * std::fmod(x / period, 1); });
        phases.push_back(phase);
    }
    const auto unwrap = [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, static_cast<int>(sequence.periods.size()), [&](auto& list) {
            PIXELOPS_CALL(unwrapPhase, list, a.back(), sequence, noArray(), noArray());
        });
    };
    const double period = *std::ranges::min_element(sequence.periods);
    return {unwrap, phases, [=](const auto& out) {
                EXPECT_TRUE(matches(Mat_<double>(out[0]), columns * (CV_2PI / period), 1e-4));
            }};
}

PIXELOPS_PROPERTY(Surface, Triangulations) {
    const Size size = dice.size(2000);
    ScannerCalibration rig = detail::referenceCalibration(size);
    rig.cameraMatrix(0, 0) = rig.cameraMatrix(1, 1) = std::max({400, size.width, size.height});
    rig.cameraDistortion = {dice.real(-0.2, 0.2), dice.real(0, 0.1), dice.real(-0.002, 0.002), 0};
    const FringeSequence sequence{{dice.real(10, 100)}};
    Mat_<Vec3f> points(size);
    Mat_<float> phase(size);
    for (int i = 0; i < size.area(); ++i) {
        points(i) = dice.real(400, 500) * rayThrough({i % size.width, i / size.width}, rig);
        phase(i) = static_cast<float>(CV_2PI / sequence.periods[0] * projected(points(i), rig).x);
    }
    return {[=](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(phaseToPoints, a[0], a[1], sequence, rig);
            },
            {phase},
            [=](const auto& out) { EXPECT_TRUE(matches(out[0], points, 0.02)); }};
}

PIXELOPS_PROPERTY(Surface, Heights) {
    const HeightParams geometry{dice.real(500, 900), dice.real(100, 200) * dice.pick({-1, 1}),
                                0.08};
    const Mat_<float> reference = dice.mat(dice.size(), CV_32F) * 300;
    const auto phaseAt = [&](const Mat_<double>& height) -> Mat {
        return Mat_<float>(
            Mat_<double>(Mat_<double>(reference) + CV_2PI * geometry.frequency * geometry.baseline *
                                                       height / (geometry.standOff - height)));
    };
    const Mat_<float> truth = dice.mat(reference.size(), CV_32F) * 100;
    const Mat phase = phaseAt(truth);
    if (dice.oneIn(2)) {
        return {[=](const Arrays& a, cuda::Stream* stream) {
                    PIXELOPS_CALL(phaseToHeight, a[0], a[1], a[2], geometry);
                },
                {phase, reference},
                [=](const auto& out) { EXPECT_TRUE(matches(out[0], truth, 0.001)); }};
    }
    std::vector<double> heights{0, 50, 100};
    for (int more = dice.upTo(10) - 1; more > 0; --more) heights.push_back(dice.real(-10, 110));
    std::vector<Mat> planes;
    for (const double height : heights)
        planes.push_back(phaseAt(Mat_<double>(reference.size(), height)));
    const auto fit = [=](const Arrays& a, cuda::Stream* stream) {
        withList(a, 0, static_cast<int>(heights.size()), [&](auto& list) {
            PIXELOPS_CALL(fitHeightCoefficients, list, heights, a.back());
        });
    };
    return {fit, planes, [=](const auto& out) {
                Mat height;
                pixelops::phaseToHeight(phase, out[0], height);
                EXPECT_TRUE(matches(height, truth, 0.002));
            }};
}

TEST_P(Surface, AGrayCodeThatIsOutOfRegisterMakesNoJump) {
    const FringeSequence sequence{{32}, 4, 700, UNWRAP_GRAY_CODE, true};
    std::vector<Mat> patterns;
    pixelops::generateFringes(patterns, {3, 700}, sequence);
    for (const int shift : {-7, 7}) {
        std::vector<Mat> frames;
        for (int k = 0; k < sequence.frameCount(); ++k)
            frames.push_back(patterns[k].rowRange(Range(10, 690) + (k < 4 ? 0 : shift)));
        const Mat_<float> phase = runAll(
            [&](const Arrays& a, cuda::Stream* stream) {
                withList(a, 0, sequence.frameCount(), [&](auto& list) {
                    PIXELOPS_CALL(absolutePhase, list, a.back(), sequence, PhaseParams());
                });
            },
            frames, 1)[0];
        for (int y = 0; y < phase.rows; ++y) ASSERT_NEAR(phase(y, 1), CV_2PI * (y + 10) / 32, 0.01);
    }
}

TEST_P(Surface, UndoesEveryLensModel) {
    for (const std::vector<double>& lens : std::vector<std::vector<double>>{
             {},
             {-0.35, 0.15, 0.002, -0.001},
             {0.2, -0.1, 0, 0, 0.05},
             {0.9, 0.2, 0.001, 0.002, 0.01, 1.2, 0.4, 0.05, 0.002, -0.001, 0.003, 0.001}}) {
        ScannerCalibration rig = detail::referenceCalibration(kCamera);
        rig.cameraDistortion = lens;
        rig.translation[1] = -200;
        const FringeSequence sequence{{20}, 4, 0, {}, lens.size() == 5};
        Mat_<Vec3f> expected(kCamera);
        Mat_<float> phase(kCamera);
        expected.forEach([&](Vec3f& point, const int* at) {
            point = 500 * rayThrough({at[1], at[0]}, rig);
            phase(at[0], at[1]) = static_cast<float>(
                CV_2PI / 20 * Vec2d(projected(point, rig))[sequence.horizontal ? 1 : 0]);
        });
        const Mat points = run(
            [&](const Arrays& a, cuda::Stream* stream) {
                PIXELOPS_CALL(phaseToPoints, a[0], a[1], sequence, rig);
            },
            phase);
        // At this distance 0.01 pixel is 0.0125 across, and more than that in depth.
        EXPECT_TRUE(matches(points, expected, 0.02)) << lens.size();
    }
}

TEST_P(Surface, FindsHeightsFromGeometryOrFromKnownPlanes) {
    const HeightParams geometry{800, -150, 0.08};
    const Mat_<double> reference = Mat_<double>(randomMat({45, 7}, CV_32F)) * 300;
    const auto phaseAt = [&](const Mat_<double>& height) {
        Mat_<float> phase =
            Mat_<double>(reference + CV_2PI * geometry.frequency * geometry.baseline * height /
                                         (geometry.standOff - height));
        phase(3, 4) = NAN;
        return phase;
    };
    const auto toHeight = [&](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(phaseToHeight, a[0], a[1], a[2], geometry);
    };
    Mat_<float> truth = randomMat(reference.size(), CV_32F, 2) * 100;
    const Mat phase = phaseAt(truth);
    truth(3, 4) = NAN;
    EXPECT_TRUE(matches(runAll(toHeight, {phase, Mat_<float>(reference)}, 1)[0], truth, 0.001));

    for (const std::vector<double>& heights :
         {std::vector<double>{0, 50, 100}, {90, -10, 20, 35, 110}, {10, 90}}) {
        std::vector<Mat> planes;
        for (const double height : heights)
            planes.push_back(phaseAt(Mat_<double>(reference.size(), height)));
        const Mat coefficients = runAll(
            [&](const Arrays& a, cuda::Stream* stream) {
                withList(a, 0, static_cast<int>(heights.size()), [&](auto& list) {
                    PIXELOPS_CALL(fitHeightCoefficients, list, heights, a.back());
                });
            },
            planes, 1)[0];
        EXPECT_TRUE(matches(runAll(toHeight, {phase, coefficients}, 1)[0], truth,
                            heights.size() > 2 ? 0.002 : 2.2));
    }
}

TEST(HeightFit, TakesDistancesFromTheCamera) {
    const auto plane = [](double distance) {
        return Mat(2, 2, CV_32F, Scalar(340 + 30000 / distance));
    };
    Mat coefficients;
    pixelops::fitHeightCoefficients(std::vector{plane(500), plane(490), plane(480), plane(460)},
                                    {500, 490, 480, 460}, coefficients);
    Mat distance;
    pixelops::phaseToHeight(plane(473), coefficients, distance);
    EXPECT_NEAR(distance.at<float>(0), 473, 0.002);
}

TEST(GrayCode, PassesANaNOn) {
    const FringeSequence sequence{{16}, 4, 64, UNWRAP_GRAY_CODE};
    std::vector<Mat_<uint16_t>> patterns;
    pixelops::generateFringes(patterns, {64, 1}, sequence, 1, {}, CV_16U);
    std::vector<Mat_<float>> frames(patterns.begin(), patterns.end());
    frames[4](40) = NAN;
    Mat_<float> phase;
    pixelops::absolutePhase(frames, phase, sequence);
    EXPECT_TRUE(std::isnan(phase(40)));
    EXPECT_NEAR(phase(41), CV_2PI * 41 / 16, 1e-4);
}

TEST(SurfaceArguments, AreRefusedByName) {
    const std::vector<Mat> frames(6, Mat(4, 4, CV_8UC1, Scalar(1)));
    const Mat phase(kCamera, CV_32F, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(
        pixelops::absolutePhase(frames, dst, {{200.0 / 3, 100}, 3, 1280, UNWRAP_HETERODYNE}),
        "sequence.range is 1280; it must be at most the 200 pixels");
    EXPECT_REFUSED(pixelops::absolutePhase(frames, dst, {{20, 600}, 3, 1280}),
                   "at most the 600 pixels");
    EXPECT_REFUSED(pixelops::absolutePhase(frames, dst, {{20, 600}, 3}), "sequence.range is 0");
    EXPECT_REFUSED(pixelops::absolutePhase(frames, dst, {{20, 600}, 4, 600}),
                   "frames is a list of 6; it must be of the sequence's 8");
    EXPECT_REFUSED(pixelops::phaseToHeight(phase, phase, dst), "standOff is 0");
    EXPECT_REFUSED(pixelops::fitHeightCoefficients(std::vector{phase, phase}, {1, 1}, dst),
                   "a height is 1 twice");
    EXPECT_REFUSED(pixelops::phaseToPoints(phase, dst, kSequences[0], {}),
                   "cameraMatrix is of diagonal (0, 0, 0)");
    ScannerCalibration rig = scanner();
    rig.cameraDistortion = {-9, 0, 0, 0};
    EXPECT_REFUSED(pixelops::phaseToPoints(phase, dst, kSequences[0], rig), "folds over");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
