#include <algorithm>
#include <cmath>

#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(ThreeStepRatio);

constexpr double kPhaseBound = 2e-6;

void allOutputs(const Arrays& a, cuda::Stream* stream) {
    PIXELOPS_CALL(threeStepRatio, a[0], a[1], a[2], a[3], a[4], a[5]);
}

int sectorOf(double i1, double i2, double i3) {
    if (i1 >= i2) return i2 >= i3 ? 1 : i1 >= i3 ? 6 : 5;
    return i2 <= i3 ? 4 : i1 >= i3 ? 2 : 3;
}

void expectTheDefinition(const std::vector<Mat>& frames, const std::vector<Mat>& outputs) {
    Mat merged;
    merge(frames, merged);
    Mat_<Vec3d> values = merged;
    Mat_<double> phase(values.size());
    Mat_<uint8_t> sector(values.size());
    for (int i = 0; i < static_cast<int>(values.total()); ++i) {
        Vec3d& v = values(i);
        const int n = sectorOf(v[0], v[1], v[2]);
        std::sort(v.val, v.val + 3);
        const double ratio = (v[1] - v[0]) / (v[2] - v[0]);
        phase(i) = 2 * std::floor(n / 2.0) + (n % 2 == 1 ? ratio : -ratio);
        sector(i) = static_cast<uint8_t>(n);
    }
    EXPECT_EQ(outputs[0].type(), CV_32FC1);
    EXPECT_TRUE(matches(Mat_<double>(outputs[0]), phase, kPhaseBound));
    EXPECT_TRUE(matches(outputs[1], sector));
    values.convertTo(merged, merged.type());
    EXPECT_TRUE(matches(outputs[2], merged));
}

TEST_P(ThreeStepRatio, FollowsTheDefinitionAtEverySizeAndDepth) {
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
        for (const Size size : awkwardSizes()) {
            const std::vector frames{randomMat(size, depth, 1), randomMat(size, depth, 2),
                                     randomMat(size, depth, 3)};
            expectTheDefinition(frames, runAll(allOutputs, frames, 3, kPhaseBound));
        }
    }
}

PIXELOPS_PROPERTY(ThreeStepRatio, Frames) {
    const Size size = dice.size();
    const int depth = dice.pick({CV_8U, CV_16U, CV_32F});
    const std::vector frames{dice.mat(size, depth), dice.mat(size, depth), dice.mat(size, depth)};
    return {allOutputs, frames, [=](const auto& out) { expectTheDefinition(frames, out); }, 3,
            kPhaseBound};
}

TEST_P(ThreeStepRatio, FollowsTheDefinitionForAllTriplesOfBytes) {
    std::vector<Mat> frames;
    split(allColors(), frames);
    for (int top = 0; top < frames[0].rows; top += 512) {
        const Range rows(top, top + 512);
        const std::vector part{frames[0].rowRange(rows), frames[1].rowRange(rows),
                               frames[2].rowRange(rows)};
        expectTheDefinition(part, runAll(allOutputs, part, 3, kPhaseBound));
    }
}

TEST_P(ThreeStepRatio, BreaksTiesAlikeAtEveryDepth) {
    const auto orderings = [](int divisor, int depth, double scale, double offset) {
        Mat_<int> digits(1, 27);
        for (int i = 0; i < 27; ++i) digits(i) = i / divisor % 3;
        Mat frame;
        digits.convertTo(frame, depth, scale, offset);
        return frame;
    };
    for (const auto& [depth, scale, offset] : {std::tuple(CV_16U, 32767.0, 1.0),
                                               {CV_32F, 1.0, -1.0},
                                               {CV_32F, 1e38, 0.0},
                                               {CV_32F, 1e-42, 0.0}}) {
        const std::vector frames{orderings(1, depth, scale, offset),
                                 orderings(3, depth, scale, offset),
                                 orderings(9, depth, scale, offset)};
        expectTheDefinition(frames, runAll(allOutputs, frames, 3, kPhaseBound));
    }
}

TEST_P(ThreeStepRatio, GivesNoPhaseWhereAnyFrameIsNaN) {
    std::vector<Mat> frames;
    for (int i = 0; i < 3; ++i) {
        frames.push_back(randomMat({70, 3}, CV_32F, i));
        frames.back().row(i) = NAN;
    }
    EXPECT_TRUE(matches(runAll(allOutputs, frames, 3)[0], Mat(3, 70, CV_32F, Scalar(NAN))));
}

TEST_P(ThreeStepRatio, GivesEachOptionalOutputAlone) {
    const Size size(131, 7);
    const std::vector frames{randomMat(size, CV_16U, 1), randomMat(size, CV_16U, 2),
                             randomMat(size, CV_16U, 3)};
    const auto withSector = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(threeStepRatio, a[0], a[1], a[2], a[3], a[4], noArray());
    };
    const auto withSorted = [](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(threeStepRatio, a[0], a[1], a[2], a[3], noArray(), a[4]);
    };
    std::vector<Mat> outputs = runAll(withSector, frames, 2, kPhaseBound);
    outputs.push_back(runAll(withSorted, frames, 2, kPhaseBound)[1]);
    expectTheDefinition(frames, outputs);
}

TEST(ThreeStepRatioArguments, AreRefusedByName) {
    const Mat frame(4, 4, CV_8UC1, Scalar(1));
    Mat phase;
    EXPECT_REFUSED(pixelops::threeStepRatio(Mat(4, 4, CV_8UC3), frame, frame, phase),
                   "i1 is CV_8UC3");
    EXPECT_REFUSED(pixelops::threeStepRatio(frame, Mat(4, 4, CV_16UC1), frame, phase),
                   "i2 is CV_16UC1; it must be CV_8UC1, like i1");
    EXPECT_REFUSED(pixelops::threeStepRatio(frame, frame, Mat(4, 5, CV_8UC1), phase), "i3 is 5x4");
    EXPECT_REFUSED(pixelops::threeStepRatio(frame, frame, frame, noArray()), "phase is noArray()");
    EXPECT_TRUE(phase.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
