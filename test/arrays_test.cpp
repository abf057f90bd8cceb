// What holds for the arrays of every operation.
#include <deque>

#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

using detail::Workload;
using detail::workloads;

PIXELOPS_SUITE(EveryOperation);

TEST_P(EveryOperation, TakesVeryLongRowsAndColumns) {
    for (const Workload& workload : workloads()) {
        for (const Size size : {Size(600000, 2), Size(32, 70000)}) {
            // A polar form's size is the square of the height.
            const auto is = [&](const char* word) { return workload.name.contains(word); };
            if (size.height > 2 && (is("panorama") || is("polar"))) continue;
            SCOPED_TRACE(workload.name);
            std::vector<Mat> inputs = detail::randomArrays(workload, size);
            inputs.resize(workload.inputs);
            EXPECT_FALSE(runAll(workload.run, inputs, workload.outputs, 2e-6)[0].empty());
        }
    }
}

TEST_P(EveryOperation, WritesOverItsInputAsIfApart) {
    for (const Workload& workload : workloads()) {
        const std::vector<Mat> contents = detail::randomArrays(workload, {1920, 1080});
        const detail::Buffers apart(contents, GetParam().memory);
        runOn(workload.run, apart.arrays());

        const detail::Buffers inPlace(contents, GetParam().memory);
        Arrays arrays = inPlace.arrays();
        arrays[workload.inputs] = arrays[0];
        runOn(workload.run, arrays);
        EXPECT_TRUE(matches(inPlace.toHost(0), apart.toHost(workload.inputs), 2e-6))
            << workload.name;
    }
}

TEST_P(EveryOperation, WritesOverPartOfItsInputAsIfApart) {
    const Mat parent = randomMat({700, 300}, CV_8UC3);
    const Rect from(5, 7, 600, 280);
    for (const Point shift : {Point(3, 2), Point(-4, -6), Point(0, 1)}) {
        Mat expected = parent.clone();
        pixelops::blur(parent(from), expected(from + shift), {3, 3});

        Placed whole(parent, GetParam().memory);
        const auto blurWithin = [&](const Arrays& a, cuda::Stream* stream) {
            if (a[0].isGpuMat()) {
                const cuda::GpuMat image = a[0].getGpuMat();
                PIXELOPS_CALL(blur, image(from), image(from + shift), Size(3, 3), Point(-1, -1),
                              BORDER_DEFAULT);
            } else {
                const Mat image = a[0].getMat();
                PIXELOPS_CALL(blur, image(from), image(from + shift), Size(3, 3), Point(-1, -1),
                              BORDER_DEFAULT);
            }
        };
        runOn(blurWithin, {whole.array()});
        EXPECT_TRUE(matches(whole.parent(), expected));
    }
}

TEST(Outputs, ThatOverlapAreRefusedUntouched) {
    const Mat frame = randomMat({8, 4}, CV_8U);
    Mat phase;
    EXPECT_REFUSED(pixelops::threeStepRatio(frame, frame, frame, phase, phase),
                   "sector is in the memory of phase");

    Mat bytes(4, 32, CV_8U, Scalar(9));
    const Mat sorted(4, 8, CV_8UC3, bytes.data + 7, bytes.step);
    EXPECT_REFUSED(
        pixelops::threeStepRatio(frame, frame, frame, phase, bytes.colRange(0, 8), sorted),
        "sorted is in the memory of sector");
    EXPECT_TRUE(phase.empty());
    EXPECT_EQ(countNonZero(bytes != 9), 0);

    const Mat beside(4, 8, CV_8UC3, bytes.data + 8, bytes.step);
    pixelops::threeStepRatio(frame, frame, frame, phase, bytes.colRange(0, 8), beside);
    EXPECT_EQ(countNonZero(bytes.colRange(0, 8) != 1), 0);
}

TEST(Outputs, OfAFixedShapeAreRefusedByName) {
    const Mat src = randomMat({8, 4}, CV_8U);
    Mat_<float> floats;
    const Mat small(2, 2, CV_8U);
    std::vector<uint8_t> list;
    EXPECT_REFUSED(pixelops::blur(src, floats, {3, 3}),
                   "dst is fixed to CV_32FC1; it must be CV_8UC1");
    EXPECT_REFUSED(pixelops::blur(src, small, {3, 3}), "dst is fixed to 2x2; it must be 8x4");
    EXPECT_REFUSED(pixelops::blur(src, list, {3, 3}), "dst is a std::vector");
}

TEST(Inputs, ThatAreNoImageAreRefusedByName) {
    Mat dst;
    uint8_t byte = 0;
    EXPECT_REFUSED(pixelops::blur(Mat(), dst, {3, 3}), "src is empty");
    EXPECT_REFUSED(pixelops::blur(Mat(std::vector{2, 2, 2}, CV_8U), dst, {3, 3}),
                   "src is 3-dimensional");
    EXPECT_REFUSED(pixelops::blur(std::vector<Mat>(2), dst, {3, 3}), "src is a list of arrays");
    EXPECT_REFUSED(pixelops::blur(Mat(1, (1 << 24) + 1, CV_8U, &byte), dst, {3, 3}),
                   "at most 16777216 a side");
}

TEST(Arrays, MayBeExpressionsVectorsOrUMats) {
    const Mat src = randomMat({1, 90}, CV_8U);
    Mat expected;
    pixelops::blur(src, expected, {3, 3});

    std::vector<uint8_t> list;
    pixelops::blur(src * 1, list, {3, 3});
    ASSERT_EQ(list.size(), expected.total());
    EXPECT_TRUE(matches(Mat(expected.size(), CV_8U, list.data()), expected));

    UMat both;
    src.copyTo(both);
    pixelops::blur(both, both, {3, 3});
    EXPECT_TRUE(matches(both.getMat(ACCESS_READ), expected));
    pixelops::boxFilter(both, both, CV_32S, {1, 1});
    EXPECT_TRUE(matches(both.getMat(ACCESS_READ), Mat_<int>(expected)));
}

TEST(WithoutADevice, AskingForOneLeavesTheOutputAsItWas) {
    if (cuda::getCudaEnabledDeviceCount() > 0) GTEST_SKIP() << "there is a GPU";
    const Mat original = randomMat({8, 8}, CV_8UC3);
    Mat picture = original.clone();
    const BackendScope scope(Backend::CUDA);
    EXPECT_THROW(pixelops::encodeYUV(picture, picture), Exception);
    EXPECT_TRUE(matches(picture, original));
}

#ifndef PIXELOPS_CUDA
TEST(WithoutCuda, AskingForTheDeviceGivesOpenCVsError) {
    Mat dst;
    const BackendScope scope(Backend::CUDA);
    EXPECT_REFUSED(pixelops::blur(Mat::ones(4, 4, CV_8U), dst, {3, 3}), "without CUDA support");
    EXPECT_REFUSED(cuda::blur(Mat::ones(4, 4, CV_8U), dst, {3, 3}), "without CUDA support");
}
#endif

}  // namespace
}  // namespace cv::pixelops::test
