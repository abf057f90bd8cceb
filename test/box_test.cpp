#include <opencv2/imgproc.hpp>

#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Blur);

constexpr std::array<int, 6> kBorders{BORDER_CONSTANT,    BORDER_REPLICATE, BORDER_REFLECT,
                                      BORDER_REFLECT_101, BORDER_WRAP,      BORDER_EXCLUDE};

Mat referenceMean(const Mat& image, Rect view, Point anchor, int border) {
    Mat means(view.size(), image.type());
    const int channels = image.channels();
    const int outside = border == BORDER_EXCLUDE ? BORDER_CONSTANT : border;
    for (int y = 0; y < view.height; ++y) {
        for (int i = 0; i < view.width * channels; ++i) {
            int sum = 0;
            int count = 0;
            for (int tap = 0; tap < 9; ++tap) {
                const Point at = view.tl() + Point(i / channels + tap % 3, y + tap / 3) - anchor;
                const int row = borderInterpolate(at.y, image.rows, outside);
                const int column = borderInterpolate(at.x, image.cols, outside);
                const bool exists = row >= 0 && column >= 0;
                sum += exists ? image.ptr(row)[column * channels + i % channels] : 0;
                count += exists || border != BORDER_EXCLUDE ? 1 : 0;
            }
            means.ptr(y)[i] = static_cast<uint8_t>((2 * sum + count) / (2 * count));
        }
    }
    return means;
}

Runner mean(Point anchor, int border) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(blur, a[0], a[1], Size(3, 3), anchor, border);
    };
}

TEST_P(Blur, IsTheExactMeanAtEverySizeAndBorder) {
    for (const Size size : awkwardSizes()) {
        for (int channels = 1; channels <= 4; ++channels) {
            const Mat src = randomMat(size, CV_8UC(channels));
            for (const int border : kBorders) {
                ASSERT_TRUE(matches(run(mean({-1, -1}, border | BORDER_ISOLATED), src),
                                    referenceMean(src, Rect(Point(), size), {1, 1}, border)))
                    << "border " << border;
            }
        }
    }
}

TEST_P(Blur, TakesEveryAnchorAndReadsAViewsParent) {
    const Mat parent = randomMat({150, 11}, CV_8UC3);
    for (const Rect view : {Rect(0, 0, 150, 11), Rect(1, 1, 148, 9), Rect(0, 10, 149, 1),
                            Rect(149, 0, 1, 4), Rect(16, 3, 96, 5), Rect(0, 0, 1, 1)}) {
        Placed src(parent, view, GetParam().memory);
        Placed dst(randomMat(view.size(), CV_8UC3, 2), GetParam().memory);
        for (const int border : kBorders) {
            for (int i = 0; i < 9; ++i) {
                const Point anchor(i % 3, i / 3);
                runOn(mean(anchor, border), {src.array(), dst.array()});
                ASSERT_TRUE(matches(dst.parent(), referenceMean(parent, view, anchor, border)))
                    << view << ", anchor " << anchor << ", border " << border;
            }
        }
    }
}

TEST_P(Blur, RoundsEverySumHalfUp) {
    // Down the rows, a window's sum passes through every value from 0 to 9 x 255.
    Mat_<uint8_t> ramp(255 * 9 + 3, 96);
    for (int y = 0; y < ramp.rows; ++y) {
        for (int x = 0; x < ramp.cols; ++x) {
            ramp(y, x) = saturate_cast<uint8_t>((y + x % 3 * 3 - 2) / 9 +
                                                (x >= 48 && x % 3 == 0 ? y % 2 : 0));
        }
    }
    EXPECT_TRUE(matches(run(mean({1, 1}, BORDER_EXCLUDE | BORDER_ISOLATED), ramp),
                        referenceMean(ramp, Rect(Point(), ramp.size()), {1, 1}, BORDER_EXCLUDE)));
}

TEST(BlurArguments, DefaultsAreOpenCVs) {
    const Mat view = randomMat({200, 50}, CV_8UC3)(Rect(0, 5, 190, 45));
    Mat ours;
    Mat theirs;
    pixelops::blur(view, ours, {3, 3});
    cv::blur(view, theirs, {3, 3});
    EXPECT_TRUE(matches(ours, theirs, 1));
}

TEST(BlurArguments, AreRefusedByName) {
    const Mat src(4, 4, CV_8UC1, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::blur(src, dst, {5, 5}), "ksize is 5x5; it must be 3x3");
    EXPECT_REFUSED(pixelops::blur(src, dst, {3, 3}, {3, 0}), "anchor is (3, 0)");
    EXPECT_REFUSED(pixelops::blur(src, dst, {3, 3}, {-1, -1}, BORDER_TRANSPARENT),
                   "borderType is 5");
    EXPECT_REFUSED(pixelops::blur(Mat(4, 4, CV_32FC1), dst, {3, 3}), "src is CV_32FC1");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
