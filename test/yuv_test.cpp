#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(CvtColorYuv);

Runner conversion(int code, int dcn = 0) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(cvtColorYUV, a[0], a[1], code, dcn);
    };
}

Mat byOpenCV(const Mat& src, int code, int dcn = 0) {
    Mat dst;
    cvtColor(src, dst, code, dcn);
    return dst;
}

constexpr int kFirst422 = 143;
constexpr int kLast422 = 154;

TEST_P(CvtColorYuv, MatchesOpenCVForAllTriples) {
    for (const int code :
         {COLOR_BGR2YUV, COLOR_RGB2YCrCb, COLOR_BGR2YUV_I420, COLOR_YUV2RGB, COLOR_YCrCb2BGR}) {
        EXPECT_TRUE(matches(run(conversion(code), allColors()), byOpenCV(allColors(), code), 1))
            << code;
    }
    Mat doubled(allColors().size(), CV_8UC4);
    mixChannels(allColors(), doubled, {0, 0, 1, 1, 0, 2, 2, 3});
    EXPECT_TRUE(matches(run(conversion(COLOR_YUV2BGR_YUY2), doubled.reshape(2)),
                        byOpenCV(doubled.reshape(2), COLOR_YUV2BGR_YUY2), 1));
}

TEST_P(CvtColorYuv, MatchesOpenCVAtFullChromaAndEveryDepth) {
    for (const Size size : awkwardSizes()) {
        for (const int depth : {CV_8U, CV_16U, CV_32F}) {
            const double tolerance = depth == CV_32F ? 1e-6 : 1;
            for (int i = 0; i < 8; ++i) {
                const int code = (i < 4 ? COLOR_BGR2YCrCb : COLOR_BGR2YUV) + i % 4;
                const int channels = 3 + (i + size.width) % 2;
                const bool encodes = i % 4 < 2;
                const Mat src = randomMat(size, CV_MAKETYPE(depth, encodes ? channels : 3));
                const int dcn = encodes ? 0 : channels;
                ASSERT_TRUE(
                    matches(run(conversion(code, dcn), src), byOpenCV(src, code, dcn), tolerance))
                    << code;
            }
        }
    }
}

TEST_P(CvtColorYuv, MatchesOpenCVForEveryCodeThatHalvesChroma) {
    for (Size size : awkwardSizes()) {
        size += Size(size.width % 2, size.height % 2);
        for (int code = COLOR_YUV2RGB_NV12;
             code <= (COLOR_COLORCVT_MAX > kLast422 ? kLast422 : COLOR_BGRA2YUV_YV12); ++code) {
            const auto isAmong = [&](int first, int last) { return code >= first && code <= last; };
            if (isAmong(109, 110) || isAmong(113, 114) || isAmong(125, 126) ||
                isAmong(135, kFirst422 - 1))
                continue;
            const Mat src =
                code <= COLOR_YUV2GRAY_420 ? randomMat({size.width, size.height * 3 / 2}, CV_8UC1)
                : code <= COLOR_YUV2GRAY_YUY2 ? randomMat(size, CV_8UC2)
                                              : randomMat(size, CV_8UC(3 + size.height / 2 % 2));
            ASSERT_TRUE(matches(run(conversion(code), src), byOpenCV(src, code), 1)) << code;
        }
    }
}

PIXELOPS_PROPERTY(CvtColorYuv, Codes) {
    const Size size = dice.size();
    const Size even = size + Size(size.width % 2, size.height % 2);
    const int depth = dice.pick({CV_8U, CV_16U, CV_32F});
    const int channels = dice.whole(3, 4);
    const int swapped = dice.whole(0, 1);
    const auto [code, shape] = dice.pick<std::pair<int, detail::Shape>>(
        {{dice.pick({COLOR_BGR2YUV, COLOR_BGR2YCrCb}) + swapped,
          {size, CV_MAKETYPE(depth, channels)}},
         {dice.pick({COLOR_YUV2BGR, COLOR_YCrCb2BGR}) + swapped, {size, CV_MAKETYPE(depth, 3)}},
         {dice.whole(COLOR_RGB2YUV_I420, COLOR_BGRA2YUV_YV12), {even, CV_8UC(channels)}},
         {dice.whole(COLOR_YUV2RGB_NV12, COLOR_YUV2GRAY_420),
          {{even.width, even.height * 3 / 2}, CV_8UC1}},
         {dice.pick(
              {+COLOR_YUV2RGB_UYVY + swapped, dice.whole(COLOR_YUV2RGB_YUY2, COLOR_YUV2GRAY_YUY2)}),
          {{even.width, size.height}, CV_8UC2}}});
    const Mat src = dice.mat(shape.size, shape.type);
    const double tolerance = src.depth() == CV_32F ? 1e-6 : 1;
    return {conversion(code), {src}, [=, code = code](const auto& out) {
                EXPECT_TRUE(matches(out[0], byOpenCV(src, code), tolerance)) << code;
            }};
}

TEST_P(CvtColorYuv, TakesTheNewerCodesOnAnyOpenCV) {
    const Mat src = randomMat({130, 7}, CV_8UC3);
    for (const auto& [code, layout] :
         {std::pair(144, YUV_UYVY), {148, YUV_YUY2}, {150, YUV_YVYU}}) {
        Mat expected;
        pixelops::encodeYUV(src, expected, {layout});
        EXPECT_TRUE(matches(run(conversion(code), src), expected));
    }
}

TEST(CvtColorYuvArguments, AreRefusedByName) {
    const Mat src(4, 6, CV_8UC3, Scalar::all(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::cvtColorYUV(src, dst, COLOR_BGR2HSV), "code is 40");
    EXPECT_REFUSED(pixelops::cvtColorYUV(src, dst, COLOR_BGR2YUV, 2), "dcn is 2");
    EXPECT_REFUSED(pixelops::cvtColorYUV(src.colRange(0, 5), dst, COLOR_BGR2YUV_I420),
                   "src is 5x4");
    EXPECT_REFUSED(pixelops::cvtColorYUV(Mat(4, 6, CV_16UC3), dst, COLOR_BGR2YUV_I420),
                   "src is CV_16UC3");
    EXPECT_REFUSED(pixelops::cvtColorYUV(Mat(4, 6, CV_64FC3), dst, COLOR_YUV2BGR),
                   "src is CV_64FC3");
    EXPECT_REFUSED(pixelops::cvtColorYUV(Mat(4, 6, CV_8UC1), dst, COLOR_YUV2BGR_NV12),
                   "src is 6x4");
    EXPECT_REFUSED(pixelops::cvtColorYUV(Mat(4, 5, CV_8UC2), dst, COLOR_YUV2BGR_UYVY),
                   "of even width");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
