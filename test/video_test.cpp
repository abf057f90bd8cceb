#include "trials.hpp"

#ifdef PIXELOPS_LIBYUV
#include <libyuv.h>
#endif

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Video);

Runner encoding(const YUVParams& params = {}) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(encodeYUV, a[0], a[1], params);
    };
}

Runner decoding(const YUVParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(decodeYUV, a[0], a[1], params);
    };
}

//! The standards' formulas, and where each sample lies in a frame.
class Standard {
public:
    Standard(const YUVParams& params, Size size)
        : params_(params),
          size_(size),
          half_((size.width + 1) / 2, (size.height + 1) / 2),
          kr_(std::array{0.299, 0.2126, 0.2627}[params.matrix]),
          kb_(std::array{0.114, 0.0722, 0.0593}[params.matrix]),
          unit_(params.layout == YUV_P010 ? 4 : 1),
          top_(256 * unit_ - 1),
          black_(params.range == YUV_LIMITED ? 16 * unit_ : 0),
          lumaSpan_(params.range == YUV_LIMITED ? 219 * unit_ : top_),
          chromaSpan_(params.range == YUV_LIMITED ? 224 * unit_ : top_),
          red_(params.order == ORDER_RGB || params.order == ORDER_RGBA ? 0 : 2) {}

    Size block() const {
        return params_.layout == YUV_I444 || params_.layout == YUV_PACKED_444
                   ? Size(1, 1)
                   : Size(2, isPacked422() ? 1 : 2);
    }

    int samples() const {
        return isPacked422() ? 4 * half_.width * size_.height
                             : size_.area() + 2 * (block().width == 1 ? size_ : half_).area();
    }

    //! Of Y, U and V.
    Vec3i places(Point at) const {
        const int pixel = at.y * size_.width + at.x;
        const int chroma = at.y / 2 * half_.width + at.x / 2;
        const int pair = 4 * (at.y * half_.width + at.x / 2);
        const int luma = pair + at.x % 2 * 2;
        const int area = size_.area();
        switch (params_.layout) {
            case YUV_I420:
                return {pixel, area + chroma, area + half_.area() + chroma};
            case YUV_YV12:
                return {pixel, area + half_.area() + chroma, area + chroma};
            case YUV_NV21:
                return {pixel, area + 2 * chroma + 1, area + 2 * chroma};
            case YUV_YUY2:
                return {luma, pair + 1, pair + 3};
            case YUV_UYVY:
                return {luma + 1, pair, pair + 2};
            case YUV_YVYU:
                return {luma, pair + 3, pair + 1};
            case YUV_I444:
                return {pixel, area + pixel, 2 * area + pixel};
            case YUV_PACKED_444:
                return {3 * pixel, 3 * pixel + 1, 3 * pixel + 2};
            default:
                return {pixel, area + 2 * chroma, area + 2 * chroma + 1};
        }
    }

    //! The samples of a frame in order, as levels.
    Mat_<double> levelsOf(const Mat& frame) const {
        return Mat_<double>(frame.clone().reshape(1, 1)) / (params_.layout == YUV_P010 ? 64 : 1);
    }

    Mat_<double> encode(const Mat& src) const {
        Mat picture;
        src.convertTo(picture, CV_64F, src.depth() == CV_8U ? 1.0 / 255 : 1.0 / 65535);
        Mat_<double> frame(1, samples(), 0.0);
        for (int i = 0; i < size_.area(); ++i) {
            const Point at(i % size_.width, i / size_.width);
            const double* const pixel = picture.ptr<double>(at.y, at.x);
            const double luma =
                kr_ * pixel[red_] + (1 - kr_ - kb_) * pixel[1] + kb_ * pixel[2 - red_];
            const Point corner(at.x - at.x % block().width, at.y - at.y % block().height);
            const int sharing = (Rect(corner, block()) & Rect(Point(), size_)).area();
            const Vec3i place = places(at);
            frame(place[0]) = black_ + lumaSpan_ * luma;
            if (isPacked422() && sharing == 1) frame(place[0] + 2) = frame(place[0]);
            frame(place[1]) +=
                (128 * unit_ + chromaSpan_ * (pixel[2 - red_] - luma) / (2 - 2 * kb_)) / sharing;
            frame(place[2]) +=
                (128 * unit_ + chromaSpan_ * (pixel[red_] - luma) / (2 - 2 * kr_)) / sharing;
        }
        return min(frame, top_);
    }

    Mat decode(const Mat& frame) const {
        const Mat_<double> levels = levelsOf(frame);
        const double white = params_.depth == CV_8U ? 255 : 65535;
        Mat picture(size_, CV_64FC(params_.order >= ORDER_BGRA ? 4 : 3), Scalar::all(white));
        for (int i = 0; i < size_.area(); ++i) {
            const Vec3i place = places({i % size_.width, i / size_.width});
            const double luma = std::max(levels(place[0]) - black_, 0.0) / lumaSpan_;
            const double blue =
                luma + (2 - 2 * kb_) * (levels(place[1]) - 128 * unit_) / chromaSpan_;
            const double red =
                luma + (2 - 2 * kr_) * (levels(place[2]) - 128 * unit_) / chromaSpan_;
            auto* const pixel = picture.ptr<double>(i / size_.width, i % size_.width);
            pixel[red_] = white * std::clamp(red, 0.0, 1.0);
            pixel[2 - red_] = white * std::clamp(blue, 0.0, 1.0);
            pixel[1] =
                white * std::clamp((luma - kr_ * red - kb_ * blue) / (1 - kr_ - kb_), 0.0, 1.0);
        }
        return picture;
    }

private:
    bool isPacked422() const { return params_.layout >= YUV_YUY2 && params_.layout <= YUV_YVYU; }

    YUVParams params_;
    Size size_, half_;
    double kr_, kb_, unit_, top_, black_, lumaSpan_, chromaSpan_;
    int red_;
};

testing::AssertionResult encodesRight(const Mat& frame, const Mat& src, const YUVParams& params) {
    const Standard standard(params, src.size());
    return matches(standard.levelsOf(frame), standard.encode(src), 0.52)
           << ", layout " << params.layout << " of " << src.size();
}

testing::AssertionResult decodesRight(const Mat& picture, const Mat& frame,
                                      const YUVParams& params) {
    Mat doubles;
    picture.convertTo(doubles, CV_64F);
    return matches(doubles, Standard(params, picture.size()).decode(frame), 0.6)
           << ", layout " << params.layout;
}

YUVParams variant(int index, int layout) {
    return {YUVLayout(layout),
            YUVMatrix(index % 3),
            YUVRange(index / 3 % 2),
            ChannelOrder(index / 2 % 4),
            {},
            layout == YUV_P010 && index % 5 < 2 ? CV_16U : CV_8U};
}

TEST_P(Video, FollowsTheStandardForAllTriples) {
    for (int top = 0; top < allColors().rows; top += 256) {
        const Mat part = allColors().rowRange(top, top + 256);
        ASSERT_TRUE(encodesRight(run(encoding(), part), part, {}));
        const YUVParams params = variant(top / 256, YUV_PACKED_444);
        ASSERT_TRUE(decodesRight(run(decoding(params), part), part, params));
    }
}

TEST_P(Video, FollowsTheStandardInEveryLayoutAndSize) {
    int index = 0;
    for (const Size size : awkwardSizes()) {
        for (int layout = YUV_I420; layout <= YUV_P010; ++layout) {
            YUVParams params = variant(++index + size.width, layout);
            const Mat src = randomMat(size, CV_MAKETYPE(params.depth, 3 + index / 7 % 2));
            Mat frame = run(encoding(params), src);
            ASSERT_TRUE(encodesRight(frame, src, params));

            frame = randomMat(frame.size(), frame.type());
            if (layout == YUV_P010) frame &= Scalar(0xffc0);
            if (size.width % 2 != 0 || size.height % 2 != 0) params.size = size;
            const Mat picture = run(decoding(params), frame);
            ASSERT_EQ(picture.size(), size);
            ASSERT_TRUE(decodesRight(picture, frame, params));
        }
    }
}

PIXELOPS_PROPERTY(Video, Encodings) {
    const int index = dice.whole(0, 119);
    const YUVParams params = variant(index, dice.whole(YUV_I420, YUV_P010));
    const int channels = dice.whole(3, 4);
    const Mat src = dice.mat(dice.size(), CV_MAKETYPE(params.depth, channels));
    return {encoding(params), {src}, [=](const auto& out) {
                EXPECT_TRUE(encodesRight(out[0], src, params));
            }};
}

PIXELOPS_PROPERTY(Video, Decodings) {
    const int index = dice.whole(0, 119);
    YUVParams params = variant(index, dice.whole(YUV_I420, YUV_P010));
    params.size = dice.size();
    Mat frame;
    pixelops::encodeYUV(Mat::zeros(params.size, CV_8UC3), frame, params);
    frame = dice.mat(frame.size(), frame.type());
    if (params.layout == YUV_P010) frame &= Scalar(0xffc0);
    return {decoding(params), {frame}, [=](const auto& out) {
                EXPECT_TRUE(decodesRight(out[0], frame, params));
            }};
}

TEST_P(Video, DecodesADecodersSurfaceAsWhenPacked) {
    const Mat frame = randomMat({1920, 1620}, CV_8U);
    Mat luma(1080, 2048, CV_8U, Scalar(1));
    Mat chroma(540, 1088, CV_8UC2, Scalar(2, 3));
    frame.rowRange(0, 1080).copyTo(luma.colRange(0, 1920));
    frame.rowRange(1080, 1620).reshape(2).copyTo(chroma.colRange(0, 960));
    Placed y(luma, Rect(0, 0, 1920, 1080), GetParam().memory);
    Placed uv(chroma, Rect(0, 0, 960, 540), GetParam().memory);
    Placed dst(Mat::zeros(1080, 1920, CV_8UC3), GetParam().memory);
    runOn(
        [](const Arrays& a, cuda::Stream* stream) {
            withList(a, 0, 2, [&](auto& planes) {
                PIXELOPS_CALL(decodeYUV, planes, a[2], YUVParams{YUV_NV12});
            });
        },
        {y.array(), uv.array(), dst.array()});
    EXPECT_TRUE(matches(dst.parent(), run(decoding({YUV_NV12}), frame)));
}

TEST_P(Video, TakesSeparatePlanesWithTheirOwnSteps) {
    for (const Size size : {Size(1920, 1080), Size(131, 7), Size(1, 1)}) {
        for (const auto& [layout, count] :
             {std::pair(YUV_YV12, 3), {YUV_NV12, 2}, {YUV_I444, 3}, {YUV_P010, 2}, {YUV_UYVY, 1}}) {
            const YUVParams params{layout, YUV_BT709, YUV_LIMITED, ORDER_BGR, size};
            const auto toPlanes = [&, count = count](const Arrays& a, cuda::Stream* stream) {
                withList(a, 1, count,
                         [&](auto& planes) { PIXELOPS_CALL(encodeYUV, a[0], planes, params); });
            };
            const auto fromPlanes = [&, count = count](const Arrays& a, cuda::Stream* stream) {
                withList(a, 0, count,
                         [&](auto& planes) { PIXELOPS_CALL(decodeYUV, planes, a[count], params); });
            };
            const Mat src = randomMat(size, CV_8UC3);
            std::vector<Mat> planes = runAll(toPlanes, {src}, count);
            std::vector<Mat> rows;
            for (const Mat& plane : planes) rows.push_back(plane.clone().reshape(1, 1));
            Mat joined;
            hconcat(rows, joined);
            const Mat frame = run(encoding(params), src);
            ASSERT_TRUE(matches(joined, frame.clone().reshape(1, 1)));

            const Mat picture = run(decoding(params), frame);
            EXPECT_TRUE(matches(run(decoding(params), joined), picture));
            EXPECT_TRUE(matches(runAll(fromPlanes, planes, 1)[0], picture));
            planes.back() = planes.back().reshape(1);
            EXPECT_TRUE(matches(runAll(fromPlanes, planes, 1)[0], picture));
        }
    }
}

TEST_P(Video, GivesKnownColors) {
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

    Mat blackAndWhite(2, 2, CV_8UC3, Scalar::all(0));
    blackAndWhite.col(1) = Scalar::all(255);
    EXPECT_TRUE(
        matches(run(decoding({YUV_NV21}), Mat(Matx<uint8_t, 3, 2>(16, 235, 16, 235, 128, 128))),
                blackAndWhite));
}

TEST(VideoPlanes, AreWrittenInPlaceWithPairsInOneChannel) {
    const Mat src = randomMat({8, 8}, CV_8UC3);
    const Mat surface(12, 8, CV_8UC1, Scalar(0));
    pixelops::encodeYUV(src, std::vector{surface.rowRange(0, 8), surface.rowRange(8, 12)},
                        {YUV_NV12});
    EXPECT_TRUE(encodesRight(surface, src, {YUV_NV12}));
}

#ifdef PIXELOPS_LIBYUV
TEST(VideoAgainstLibyuv, AgreesWithinItsPrecision) {
    const Mat src = randomMat({128, 64}, CV_8UC3);
    Mat ours;
    pixelops::encodeYUV(src, ours);
    Mat theirs(ours.size(), ours.type());
    const auto plane = [](Mat& frame, int index) {
        return frame.ptr(index == 0 ? 0 : 48 + 16 * index);
    };
    libyuv::RGB24ToI420(src.data, 384, plane(theirs, 0), 128, plane(theirs, 1), 64,
                        plane(theirs, 2), 64, 128, 64);
    EXPECT_TRUE(matches(ours, theirs, 2));

    Mat back;
    pixelops::decodeYUV(ours, back);
    Mat theirsBack(back.size(), back.type());
    libyuv::I420ToRGB24(plane(ours, 0), 128, plane(ours, 1), 64, plane(ours, 2), 64,
                        theirsBack.data, 384, 128, 64);
    EXPECT_TRUE(matches(back, theirsBack, 2));
}
#endif

TEST(VideoArguments, AreRefusedByName) {
    const Mat src(4, 6, CV_8UC3, Scalar::all(1));
    const Mat grey(6, 4, CV_8UC1);
    Mat dst;
    EXPECT_REFUSED(pixelops::encodeYUV(grey, dst), "src is CV_8UC1");
    EXPECT_REFUSED(pixelops::encodeYUV(Mat(4, 4, CV_16UC3), dst), "src is CV_16UC3");
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
    EXPECT_REFUSED(pixelops::encodeYUV(src, dst, {YUV_I420, YUVMatrix(3)}), "params.matrix is 3");
    EXPECT_REFUSED(pixelops::decodeYUV(Mat(1, 27, CV_8U), dst), "unless a size is given");
    EXPECT_REFUSED(pixelops::decodeYUV(Mat(1, 26, CV_8U), dst, {YUV_I420, {}, {}, {}, {5, 3}}),
                   "src is 26 samples; it must be the 27 of a 5x3 frame");
    EXPECT_REFUSED(pixelops::decodeYUV(grey, dst, {YUV_P010}),
                   "src is CV_8UC1; it must be CV_16UC1");
    EXPECT_REFUSED(pixelops::decodeYUV(grey, dst, {YUV_NV12, {}, {}, {}, {}, CV_16U}),
                   "params.depth is 2");
    EXPECT_REFUSED(pixelops::decodeYUV(std::vector{grey, grey}, dst), "the layout's 3 planes");
    EXPECT_REFUSED(pixelops::decodeYUV(std::vector{grey, grey}, dst, {YUV_NV12}),
                   "src[1] is 4x6; it must be 4x3");
    EXPECT_REFUSED(pixelops::encodeYUV(src, std::vector{Mat(4, 6, CV_8U), grey}, {YUV_NV12}),
                   "dst[1] is 4x6 CV_8UC1");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
