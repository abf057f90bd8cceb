#include "sampling_reference.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(WarpPolar);

struct Warp {
    Size dsize;
    Point2f center;
    double maxRadius;
    int flags;

    bool has(int flag) const { return (flags & flag) != 0; }

    void operator()(const Arrays& a, cuda::Stream* stream) const {
        PIXELOPS_CALL(warpPolar, a[0], a[1], dsize, center, maxRadius, flags);
    }

    Point2d sourceOf(Point at, Size src) const {
        const bool isLog = has(WARP_POLAR_LOG);
        if (!has(WARP_INVERSE_MAP)) {
            const double part = 1.0 * at.x / dsize.width;
            const double angle = CV_2PI * at.y / dsize.height;
            return Point2d(center) + (isLog ? std::pow(maxRadius, part) - 1 : part * maxRadius) *
                                         Point2d(std::cos(angle), std::sin(angle));
        }
        const Point2d offset = Point2d(at) - Point2d(center);
        return {src.width * (isLog ? std::log1p(norm(offset)) / std::log(maxRadius)
                                   : norm(offset) / maxRadius),
                src.height * std::atan2(offset.y, offset.x) / CV_2PI};
    }

    //! `before` is what dst held, in CV_64F.
    testing::AssertionResult gives(const Mat& result, const Mat& src, const Mat& before) const {
        const Mat image = inDoubles(src);
        const bool fills = has(WARP_FILL_OUTLIERS);
        const bool inverse = has(WARP_INVERSE_MAP);
        const EdgeRule outside = fills ? filledAround(src.size()) : clampedTo(src.size());
        const EdgeRule round = [&](Point at) {
            return outside({std::max(at.x, 0), (at.y % src.rows + src.rows) % src.rows});
        };
        return isSampled(result,
                         [&](Point at, Nudge nudge) {
                             const Point2d source = nudge(sourceOf(at, src.size()));
                             const bool isInside = source.x <= src.cols - 1 &&
                                                   (inverse || (source.x >= 0 && source.y >= 0 &&
                                                                source.y <= src.rows - 1));
                             if (!fills && !isInside)
                                 return sampleAt(before, at, INTER_NEAREST, clampedTo(dsize));
                             return sampleAt(image, source, flags & INTER_MAX,
                                             inverse ? round : outside);
                         })
               << ", flags " << flags << ", centre " << center << ", radius " << maxRadius
               << ", from " << src.size();
    }
};

Warp randomWarp(RNG& random, Size src, int flags) {
    const Size dsize(random.uniform(1, 90), random.uniform(1, 70));
    const Size picture = (flags & WARP_INVERSE_MAP) != 0 ? dsize : src;
    return {dsize,
            Point2d(random.uniform(-0.2, 1.2) * picture.width,
                    random.uniform(-0.2, 1.2) * picture.height),
            random.uniform(1.5, 70.0), flags};
}

TEST_P(WarpPolar, IsRightForEveryTypeAndFlag) {
    RNG random(6);
    for (const int depth : {CV_8U, CV_16U, CV_16S, CV_32F, CV_64F}) {
        for (int i = 0; i < 4 * 4 * 4; ++i) {
            const Mat src = randomMat({random.uniform(1, 120), random.uniform(1, 90)},
                                      CV_MAKETYPE(depth, 1 + i % 4), i);
            const int mode = (i / 16 % 2 == 0 ? 0 : WARP_INVERSE_MAP) +
                             (random.uniform(0, 2) == 0 ? 0 : WARP_POLAR_LOG);
            const Warp warp =
                randomWarp(random, src.size(),
                           kInterpolations[i / 4 % 4] + mode + (i < 32 ? WARP_FILL_OUTLIERS : 0));
            if (warp.has(WARP_FILL_OUTLIERS)) {
                ASSERT_TRUE(warp.gives(run(warp, src), src, Mat()));
                continue;
            }
            const Mat before = randomMat(warp.dsize, src.type(), 99);
            Placed dst(before, GetParam().memory);
            runOn(warp, {Placed(src, GetParam().memory).array(), dst.array()});
            ASSERT_TRUE(warp.gives(dst.parent(), src, inDoubles(before)));
        }
    }
}

PIXELOPS_PROPERTY(WarpPolar, Warps) {
    const Size size = dice.size();
    const Mat src = dice.mat(size, sampledType(dice));
    int flags = kInterpolations[dice.whole(0, 3)];
    for (const int flag : {+WARP_INVERSE_MAP, +WARP_POLAR_LOG, +WARP_FILL_OUTLIERS})
        flags += dice.oneIn(2) ? flag : 0;
    const Size dsize = dice.size(5000);
    const Size picture = (flags & WARP_INVERSE_MAP) != 0 ? dsize : size;
    const Warp warp{
        dsize, Point2d{dice.real(-0.2, 1.2) * picture.width, dice.real(-0.2, 1.2) * picture.height},
        dice.real(1.5, 2 + std::max(picture.width, picture.height)), flags};
    return {warp, {src}, [=](const auto& out) {
                EXPECT_TRUE(warp.gives(out[0], src, Mat::zeros(dsize, CV_64FC(src.channels()))));
            }};
}

TEST_P(WarpPolar, LeavesOutliersZeroInANewOutputAndAloneInAGivenOne) {
    const Mat src = randomMat({127, 127}, CV_32F);
    const Warp warp{{700, 900}, {63, 63}, 63.5, INTER_LINEAR};
    for (const Mat& before :
         {Mat(), randomMat(warp.dsize, CV_32F, 2), Mat(3, 3, CV_32F, Scalar(7))}) {
        const detail::Buffers buffers({src, before}, GetParam().memory);
        runOn(warp, buffers.arrays());
        EXPECT_TRUE(warp.gives(
            buffers.toHost(1), src,
            before.size() == warp.dsize ? inDoubles(before) : Mat::zeros(warp.dsize, CV_64F)));
    }
}

TEST_P(WarpPolar, HasNoSeam) {
    for (const int interpolation : kInterpolations) {
        const Warp warp{
            {101, 101}, {50.3F, 49.6F}, 90, interpolation + WARP_INVERSE_MAP + WARP_FILL_OUTLIERS};
        EXPECT_TRUE(
            matches(run(warp, Mat(37, 90, CV_8U, Scalar(200))), Mat(101, 101, CV_8U, Scalar(200))));
    }
}

TEST_P(WarpPolar, StaysPreciseAtLargeSizes) {
    constexpr int kFlags = INTER_LINEAR + WARP_FILL_OUTLIERS;
    for (const auto& [size, warp] :
         {std::pair(Size(150, 140), Warp{{64, 40000}, {70.2F, 71}, 80, kFlags}),
          {{40000, 9}, {{9000, 2}, {3.7F, 4.2F}, 39000, kFlags + WARP_POLAR_LOG}},
          {{64, 40000}, {{150, 140}, {70.2F, 71}, 80, kFlags + WARP_INVERSE_MAP}},
          {{40000, 16}, {{150, 140}, {70.2F, 71}, 80, kFlags + WARP_INVERSE_MAP + WARP_POLAR_LOG}},
          {{6000, 800}, {{6000, 40}, {1.2F, 21.7F}, 6000, kFlags + WARP_INVERSE_MAP}},
          {{5400, 8},
           {{6000, 40}, {1.2F, 21.7F}, 6000, kFlags + WARP_INVERSE_MAP + WARP_POLAR_LOG}},
          {{8, 8192}, {{400, 400}, {201.3F, 199.1F}, 300, kFlags + WARP_INVERSE_MAP}}}) {
        const Mat src = randomMat(size, CV_32F);
        EXPECT_TRUE(warp.gives(run(warp, src), src, Mat()));
    }
}

TEST_P(WarpPolar, DoesNotRoundPositionsToThirtySeconds) {
    const Warp warp{{1, 1}, {0.01F, 0}, 1, INTER_LINEAR + WARP_FILL_OUTLIERS};
    EXPECT_NEAR(run(warp, Mat(Matx12f(0, 255))).at<float>(0), 2.55, 1);
}

TEST(WarpPolarAgainstOpenCV, AgreesOnASmoothPicture) {
    RNG random(7);
    for (int i = 0; i < 96; ++i) {
        Mat src;
        resize(randomMat({6, 5}, CV_8UC(1 + i % 4), i), src, {600, 500}, 0, 0, INTER_CUBIC);
        const bool inverse = i / 4 % 2 != 0;
        const int flags = kInterpolations[1 + i % 3] + WARP_FILL_OUTLIERS +
                          (inverse ? WARP_INVERSE_MAP : 0) + (i / 8 % 2 != 0 ? WARP_POLAR_LOG : 0);
        const Size dsize = std::array{Size(), Size(150, 0), Size(210, 190)}[i / 16 % 3];
        const Point2f center =
            inverse ? Point2f(-9, -8)
                    : Point2f(random.uniform(280.F, 320.F), random.uniform(240.F, 260.F));
        const double maxRadius = inverse && dsize.width > 0 ? 900 : random.uniform(20.0, 200.0);
        Mat ours;
        Mat theirs;
        pixelops::warpPolar(src, ours, dsize, center, maxRadius, flags);
        cv::warpPolar(src, theirs, dsize, center, maxRadius, flags);
        ASSERT_EQ(ours.size(), theirs.size());
        // At a default size the inverse reaches the rim, where OpenCV's coarser positions show.
        const Rect part = inverse && dsize.empty() ? Rect(0, 0, ours.cols / 4, ours.cols / 4)
                                                   : Rect(Point(), ours.size());
        if (inverse && dsize.width == 0 && maxRadius < 40) continue;
        ASSERT_TRUE(matches(ours(part), theirs(part), 1)) << i;
    }
}

TEST(WarpPolarArguments, AreRefusedByName) {
    const Mat src(40, 40, CV_8UC1, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {}, {NAN, 0}, 9, 0), "center is (nan, 0)");
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {}, {}, -1, 0), "maxRadius is -1");
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {}, {}, 1, WARP_POLAR_LOG), "above 1");
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {0, 9}, {}, 9, 0), "dsize is 0x9");
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {}, {}, 500000, 0), "2^33 pixels");
    EXPECT_REFUSED(pixelops::warpPolar(src, dst, {}, {}, 9, INTER_LINEAR_EXACT),
                   "interpolation in flags is 5");
    EXPECT_REFUSED(pixelops::warpPolar(Mat(4, 4, CV_32S), dst, {}, {}, 9, 0), "src is CV_32SC1");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
