// Vectors, and what OpenCV 5 adds: Mats of one dimension or none, and more depths.
#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

using detail::Workload;
using detail::workloads;

//! OpenCV 4 makes this a column, so there it is turned into the row that OpenCV 5 takes it for.
Mat oneDimensional(const Mat& row) {
    Mat line(1, &row.cols, row.type());
    std::memcpy(line.data, row.data, row.cols * row.elemSize());
    return line.dims == 1 ? line : line.reshape(0, 1);
}

void runWith(const Workload& workload, std::vector<Mat>& arrays) {
    workload.run(Arrays(arrays.begin(), arrays.end()), nullptr);
}

TEST(OneDimensionalMats, AreRowsToEveryOperation) {
    int compared = 0;
    for (const Workload& workload : workloads()) {
        SCOPED_TRACE(workload.name);
        std::vector<Mat> expected = detail::randomArrays(workload, {1920, 16});
        for (int i = 0; i < workload.inputs; ++i) expected[i] = expected[i].row(0).clone();
        // Some operations need more than one row.
        if (!refusalOf([&] { runWith(workload, expected); }).empty()) continue;
        std::vector<Mat> arrays;
        for (const Mat& array : expected)
            arrays.push_back(array.rows == 1 ? oneDimensional(array) : array.clone());
        for (size_t i = workload.inputs; i < arrays.size(); ++i) arrays[i].setTo(0);
        runWith(workload, arrays);
        for (size_t i = 0; i < arrays.size(); ++i) EXPECT_TRUE(matches(arrays[i], expected[i]));
        ++compared;
    }
    EXPECT_GT(compared, 10);
}

TEST(OneDimensionalMats, HaveViewsThatSeeTheirParent) {
    const Mat row = randomMat({90, 1}, CV_8UC3);
    Mat expected;
    pixelops::blur(row.colRange(10, 50), expected, {5, 3});

    const Mat line = oneDimensional(row);
    Mat dst;
    pixelops::blur(line.colRange(10, 50), dst, {5, 3});
    EXPECT_TRUE(matches(dst, expected));
    pixelops::blur(line.colRange(10, 50), line.colRange(12, 52), {5, 3});
    EXPECT_TRUE(matches(line.colRange(12, 52), expected));
}

TEST(OneDimensionalMats, BecomeColumnsWhenTheOutputIsOne) {
    const Mat column = randomMat({1, 90}, CV_8U);
    Mat expected;
    pixelops::blur(column, expected, {1, 3});
    Mat dst = oneDimensional(randomMat({90, 1}, CV_8U));
    pixelops::blur(column, dst, {1, 3});
    EXPECT_TRUE(matches(dst, expected));
}

TEST(Vectors, AreRowsAndMayBeWrittenInPlace) {
    const Mat row = randomMat({90, 1}, CV_16S);
    Mat expected;
    pixelops::blur(row, expected, {5, 1});
    std::vector<int16_t> list = row;
    pixelops::blur(list, list, {5, 1});
    EXPECT_TRUE(matches(Mat(list).reshape(1, 1), expected));
}

TEST(Vectors, HoldFramesAndTaps) {
    const Mat picture = randomMat({7, 5}, CV_8UC3);
    YUVParams params;
    params.size = picture.size();
    Mat frame;
    std::vector<uint8_t> bytes;
    pixelops::encodeYUV(picture, frame, params);
    pixelops::encodeYUV(picture, bytes, params);
    Mat expected;
    Mat dst;
    pixelops::decodeYUV(frame, expected, params);
    pixelops::decodeYUV(bytes, dst, params);
    EXPECT_TRUE(matches(dst, expected));

    const Mat lines = randomMat({90, 2}, CV_16S);
    const std::vector<int16_t> taps{9, 5, 2};
    pixelops::firEnvelope(lines, expected, Mat_<int16_t>({1, 3}, {9, 5, 2}), 32, 3, 30);
    pixelops::firEnvelope(lines, dst, taps, 32, 3, 30);
    EXPECT_TRUE(matches(dst, expected));
    pixelops::firEnvelope(lines, dst, Mat(taps), 32, 3, 30);
    EXPECT_TRUE(matches(dst, expected));
}

#if CV_VERSION_MAJOR >= 5
TEST(ZeroDimensionalMats, AreOnePixel) {
    const Mat scalar(0, nullptr, CV_8U, Scalar(7));
    Mat dst(0, nullptr, CV_32S, Scalar(0));
    pixelops::boxFilter(scalar, dst, CV_32S, {3, 3}, {-1, -1}, false);
    EXPECT_TRUE(matches(dst, Mat(1, 1, CV_32S, Scalar(63))));
}

constexpr int kDepthCount = CV_DEPTH_CURR_MAX;
#else
constexpr int kDepthCount = CV_DEPTH_MAX;
#endif

TEST(DepthsAfterDoubles, AreRefusedByEveryOperation) {
    for (const Workload& workload : workloads()) {
        if (workload.name == "fringe_patterns") continue;  // Its input only gives it a size.
        const std::vector<Mat> valid = detail::randomArrays(workload, {1920, 16});
        for (int depth = CV_64F + 1; depth < kDepthCount; ++depth) {
            std::vector<Mat> arrays = valid;
            for (int i = 0; i < workload.inputs; ++i)
                arrays[i] = Mat::zeros(valid[i].size(), CV_MAKETYPE(depth, valid[i].channels()));
            SCOPED_TRACE(workload.name);
            EXPECT_REFUSED(runWith(workload, arrays), depthToString(depth));
        }
    }
}

}  // namespace
}  // namespace cv::pixelops::test
