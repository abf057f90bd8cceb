#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Yuv);

Runner conversion(int code) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(cvtColorYUV, a[0], a[1], code, 0);
    };
}

Runner encoding(const YUVParams& params = {}) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(encodeYUV, a[0], a[1], params);
    };
}

Mat byOpenCV(const Mat& src, int code) {
    Mat dst;
    cvtColor(src, dst, code);
    return dst;
}

Vec3d standardYuv(const Mat& src, Point at, const YUVParams& params) {
    const uint8_t* const pixel = src.ptr(at.y, at.x);
    const double red = pixel[params.order == ORDER_RGB ? 0 : 2] / 255.0;
    const double blue = pixel[params.order == ORDER_RGB ? 2 : 0] / 255.0;
    const double kr = std::array{0.299, 0.2126, 0.2627}[params.matrix];
    const double kb = std::array{0.114, 0.0722, 0.0593}[params.matrix];
    const double luma = kr * red + (1 - kr - kb) * pixel[1] / 255.0 + kb * blue;
    const bool limited = params.range == YUV_LIMITED;
    const double span = limited ? 224 : 255;
    return {limited ? 16 + 219 * luma : 255 * luma, 128 + span * (blue - luma) / (2 - 2 * kb),
            128 + span * (red - luma) / (2 - 2 * kr)};
}

//! The frame's samples in order, unrounded.
Mat referenceFrame(const Mat& src, const YUVParams& params) {
    std::vector<double> planes[3];
    for (int y = 0; y < src.rows; ++y) {
        for (int x = 0; x < src.cols; ++x) {
            planes[0].push_back(standardYuv(src, {x, y}, params)[0]);
            if (x % 2 != 0 || y % 2 != 0) continue;
            const Rect block = Rect(x, y, 2, 2) & Rect(Point(), src.size());
            Vec3d mean;
            for (int i = 0; i < block.area(); ++i) {
                const Point at(x + i % block.width, y + i / block.width);
                mean += standardYuv(src, at, params) / block.area();
            }
            planes[1].push_back(std::min(mean[1], 255.0));
            planes[2].push_back(std::min(mean[2], 255.0));
        }
    }
    if (params.layout == YUV_YV12) std::swap(planes[1], planes[2]);
    for (int i = 1; i < 3; ++i)
        planes[0].insert(planes[0].end(), planes[i].begin(), planes[i].end());
    return Mat(planes[0], true).reshape(1, 1);
}

testing::AssertionResult followsTheStandard(const Mat& frame, const Mat& src,
                                            const YUVParams& params) {
    return matches(Mat_<double>(frame.clone().reshape(1, 1)), referenceFrame(src, params), 0.52);
}

TEST_P(Yuv, CvtColorMatchesOpenCVForAllColors) {
    for (const int code : {COLOR_BGR2YUV, COLOR_RGB2YCrCb, COLOR_BGR2YUV_I420}) {
        EXPECT_TRUE(matches(run(conversion(code), allColors()), byOpenCV(allColors(), code), 1))
            << code;
    }
}

TEST_P(Yuv, EncodeFollowsTheStandardForAllColors) {
    for (int top = 0; top < allColors().rows; top += 512) {
        const Mat part = allColors().rowRange(top, top + 512);
        ASSERT_TRUE(followsTheStandard(run(encoding(), part), part, {}));
    }
}

TEST_P(Yuv, CvtColorMatchesOpenCVForEveryCodeAndSize) {
    for (const Size size : awkwardSizes()) {
        for (const int type : {CV_8UC3, CV_8UC4}) {
            const Mat src = randomMat(size, type);
            for (const int code :
                 {COLOR_BGR2YUV, COLOR_RGB2YUV, COLOR_BGR2YCrCb, COLOR_RGB2YCrCb}) {
                ASSERT_TRUE(matches(run(conversion(code), src), byOpenCV(src, code), 1)) << code;
            }
            const Mat even = randomMat(size + Size(size.width % 2, size.height % 2), type);
            for (int code = COLOR_RGB2YUV_I420; code <= COLOR_BGRA2YUV_YV12; ++code) {
                ASSERT_TRUE(matches(run(conversion(code), even), byOpenCV(even, code), 1)) << code;
            }
        }
    }
}

TEST_P(Yuv, EncodeFollowsTheStandardAtEverySize) {
    int variant = 0;
    for (const Size size : awkwardSizes()) {
        for (const int type : {CV_8UC3, CV_8UC4}) {
            const Mat src = randomMat(size, type);
            const YUVParams other{YUVLayout(variant % 2), YUVMatrix(variant % 3),
                                  YUVRange(variant / 6 % 2), ChannelOrder(variant / 12 % 2)};
            ++variant;
            for (const YUVParams& params : {YUVParams(), other}) {
                ASSERT_TRUE(followsTheStandard(run(encoding(params), src), src, params)) << size;
            }
        }
    }
}

TEST_P(Yuv, EncodesKnownColors) {
    const Mat red(1, 1, CV_8UC3, Scalar(0, 0, 255));
    EXPECT_TRUE(matches(run(encoding(), red), Mat(Matx<uint8_t, 1, 3>(81, 90, 240))));
    EXPECT_TRUE(
        matches(run(encoding({YUV_I420, YUV_BT709}), red), Mat(Matx<uint8_t, 1, 3>(63, 102, 240))));
    EXPECT_TRUE(matches(run(encoding({YUV_I420, YUV_BT709, YUV_FULL}), red),
                        Mat(Matx<uint8_t, 1, 3>(54, 99, 255))));

    Mat redAndBlue(2, 2, CV_8UC3, Scalar(0, 0, 255));
    redAndBlue.col(1) = Scalar(255, 0, 0);
    EXPECT_TRUE(
        matches(run(encoding(), redAndBlue), Mat(Matx<uint8_t, 3, 2>(81, 41, 81, 41, 165, 175))));
    EXPECT_EQ(run(encoding(), randomMat({5, 3}, CV_8UC3)).size(), Size(27, 1));
}

TEST(YuvArguments, AreRefusedByName) {
    const Mat src(4, 6, CV_8UC3, Scalar::all(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::cvtColorYUV(src, dst, COLOR_BGR2HSV), "code is 40");
    EXPECT_REFUSED(pixelops::cvtColorYUV(src, dst, COLOR_BGR2YUV, 2), "dcn is 2");
    EXPECT_REFUSED(pixelops::cvtColorYUV(src.colRange(0, 5), dst, COLOR_BGR2YUV_I420),
                   "src is 5x4");
    EXPECT_REFUSED(pixelops::encodeYUV(Mat(4, 4, CV_8UC1), dst), "src is CV_8UC1");
    EXPECT_REFUSED(pixelops::encodeYUV(src, dst, {YUV_I420, YUVMatrix(3)}), "params.matrix is 3");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
