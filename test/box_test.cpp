#include <cmath>
#include <opencv2/imgproc.hpp>

#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Box);

constexpr std::array<int, 6> kBorders{BORDER_CONSTANT,    BORDER_REPLICATE, BORDER_REFLECT,
                                      BORDER_REFLECT_101, BORDER_WRAP,      BORDER_EXCLUDE};
constexpr std::array<int, 6> kDepths{CV_8U, CV_16U, CV_16S, CV_32S, CV_32F, CV_64F};

struct Filter {
    Size window;
    int border = BORDER_DEFAULT | BORDER_ISOLATED;
    Point anchor{-1, -1};
    int ddepth = -1;
    bool normalize = true;

    void operator()(const Arrays& a, cuda::Stream* stream) const {
        PIXELOPS_CALL(boxFilter, a[0], a[1], ddepth, window, anchor, normalize, border);
    }
};

std::ostream& operator<<(std::ostream& out, const Filter& filter) {
    return out << filter.window << ", border " << filter.border << ", anchor " << filter.anchor
               << ", ddepth " << filter.ddepth << ", normalize " << filter.normalize;
}

//! Sums down the columns, into the rows of the transpose.
Mat_<double> sumAndTurn(const Mat_<double>& values, int first, int count, int window, int border) {
    Mat_<double> sums(values.cols, count, 0.0);
    for (int y = 0; y < count; ++y) {
        for (int tap = 0; tap < window; ++tap) {
            const int row = borderInterpolate(first + y + tap, values.rows, border);
            for (int x = 0; row >= 0 && x < values.cols; ++x) sums(x, y) += values(row, x);
        }
    }
    return sums;
}

//! Exact for integers; for a float output, in CV_64F.
Mat reference(const Mat& image, Rect view, const Filter& filter) {
    const int border = filter.border & ~BORDER_ISOLATED;
    const Point first =
        view.tl() - (filter.anchor.x < 0 ? Point(filter.window / 2) : filter.anchor);
    const auto sums = [&](const Mat_<double>& values) {
        const int outside = border == BORDER_EXCLUDE ? BORDER_CONSTANT : border;
        return sumAndTurn(sumAndTurn(values, first.y, view.height, filter.window.height, outside),
                          first.x, view.width, filter.window.width, outside);
    };
    const Mat_<double> counts =
        filter.normalize && border == BORDER_EXCLUDE
            ? sums(Mat_<double>(image.size(), 1))
            : Mat_<double>(view.size(), filter.normalize ? filter.window.area() : 1);
    const int depth = filter.ddepth < 0 ? image.depth() : filter.ddepth;
    std::vector<Mat> channels;
    split(image, channels);
    for (Mat& channel : channels) {
        Mat_<double> values = channel;
        // On NEON, OpenCV converts these by way of floats.
        if (channel.depth() == CV_32S) std::copy_n(channel.ptr<int>(), values.total(), values[0]);
        Mat_<double> result = sums(values);
        for (int i = 0; i < view.area(); ++i) {
            result(i) /= counts(i);
            if (depth < CV_32F)
                result(i) = std::clamp<double>(std::floor(result(i) + 0.5), INT_MIN, INT_MAX);
        }
        result.convertTo(channel, depth < CV_32F ? depth : CV_64F);
    }
    Mat merged;
    merge(channels, merged);
    return merged;
}

//! The header's bound, for inputs of the size that randomMat() gives.
double boundFor(const Mat& src, const Filter& filter) {
    const int depth = filter.ddepth < 0 ? src.depth() : filter.ddepth;
    if (depth < CV_32F) return 0;
    const double largest = norm(src, NORM_INF) * (filter.normalize ? 1 : filter.window.area());
    const int roundings =
        src.depth() == depth || depth == CV_64F ? filter.window.width + filter.window.height : 2;
    return largest * roundings * (depth == CV_32F ? 0x1p-24 : 0x1p-53);
}

testing::AssertionResult isRight(Mat result, const Mat& image, Rect view, const Filter& filter) {
    if (result.depth() == CV_32F) result.convertTo(result, CV_64F);
    return matches(result, reference(image, view, filter), boundFor(image, filter))
           << " from " << typeToString(image.type()) << " by " << filter;
}

#define ASSERT_RIGHT(src, filter)                                                    \
    ASSERT_TRUE(isRight(runAll(filter, {src}, 1, 2 * boundFor(src, filter))[0], src, \
                        Rect(Point(), (src).size()), filter))

TEST_P(Box, ThreeByThreeIsTheExactMeanAtEverySizeAndBorder) {
    for (const Size size : awkwardSizes()) {
        for (int channels = 1; channels <= 4; ++channels) {
            const Mat src = randomMat(size, CV_8UC(channels));
            for (const int border : kBorders) {
                const Filter filter{{3, 3}, border | BORDER_ISOLATED};
                ASSERT_RIGHT(src, filter);
            }
        }
    }
}

PIXELOPS_PROPERTY(Box, Filters) {
    const int depth = dice.oneIn(3) ? CV_8U : kDepths[dice.whole(0, 5)];
    const int channels = dice.whole(1, 4);
    Mat image = dice.mat(dice.size(30000), CV_MAKETYPE(depth, channels));
    const int side = dice.pick({3, 3, 5, 7, 15});
    const Size window = dice.oneIn(3) ? Size(side, side) : Size{dice.upTo(130), dice.upTo(60)};
    const Filter filter{window,
                        kBorders[dice.whole(0, 5)],
                        {dice.whole(0, window.width - 1), dice.whole(0, window.height - 1)},
                        dice.oneIn(2) ? -1 : kDepths[dice.whole(0, 5)],
                        !dice.oneIn(5)};
    // Whole floats keep their sums exact, and so their rounding certain.
    if (depth >= CV_32F && filter.ddepth >= 0 && filter.ddepth < CV_32F)
        dice.mat(image.size(), CV_16SC(channels)).convertTo(image, depth);
    Rect view(Point(), image.size());
    if (dice.oneIn(3)) {
        const Point corner{dice.upTo(image.cols) - 1, dice.upTo(image.rows) - 1};
        view = {corner,
                Size{dice.whole(1, image.cols - corner.x), dice.whole(1, image.rows - corner.y)}};
    }
    const auto onView = [=](const Arrays& a, cuda::Stream* stream) {
        withView(a[0], view, [&](auto part) { filter({part, a[1]}, stream); });
    };
    return {onView,
            {image},
            [=](const auto& out) { EXPECT_TRUE(isRight(out[0], image, view, filter)); },
            1,
            2 * boundFor(image, filter)};
}

TEST_P(Box, TakesWindowsLargerThanTheImage) {
    for (const auto& [type, window] : {std::pair(CV_8UC4, Size(1023, 1023)),
                                       {CV_32SC3, {1023, 1023}},
                                       {CV_16UC1, {8191, 3}},
                                       {CV_32FC2, {2, 8191}},
                                       {CV_32FC4, {4001, 30}}}) {
        for (const int border : {+BORDER_REFLECT, BORDER_EXCLUDE}) {
            const Mat src = randomMat({211, 37}, type);
            const Filter filter{window, border | BORDER_ISOLATED};
            ASSERT_RIGHT(src, filter);
        }
    }
}

// The CPU keeps fewer such rows than the window has.
TEST_P(Box, TakesTallWindowsOnLongRowsOfFloats) {
    const Mat src = randomMat({12000, 50}, CV_32FC4);
    const Filter filter{{1, 25}};
    ASSERT_RIGHT(src, filter);
}

TEST_P(Box, IsRightAcrossStripsAndThreads) {
    for (const int type : {CV_8UC1, CV_16UC3, CV_32FC1}) {
        const Mat src = randomMat({1500, 700}, type);
        for (const Filter& filter :
             {Filter{{15, 15}}, Filter{{31, 41}, BORDER_EXCLUDE | BORDER_ISOLATED}})
            ASSERT_RIGHT(src, filter);
    }
}

TEST_P(Box, TakesEveryAnchorAndReadsAViewsParent) {
    const Mat parent = randomMat({190, 11}, CV_8UC3);
    for (const Rect view :
         {Rect(0, 0, 190, 11), Rect(1, 1, 188, 9), Rect(0, 10, 189, 1), Rect(189, 0, 1, 4),
          Rect(16, 3, 96, 5), Rect(0, 0, 1, 1), Rect(5, 0, 171, 11)}) {
        Placed src(parent, view, GetParam().memory);
        Placed dst(randomMat(view.size(), CV_8UC3, 2), GetParam().memory);
        for (const int border : kBorders) {
            for (int i = 0; i < 18; ++i) {
                const int scale = i < 9 ? 1 : 4;
                const Filter filter{
                    {2 * scale + 1, 2 * scale + 1}, border, scale * Point(i % 3, i / 3 % 3)};
                runOn(filter, {src.array(), dst.array()});
                ASSERT_TRUE(isRight(dst.parent(), parent, view, filter)) << view;
            }
        }
    }
}

TEST_P(Box, RoundsHalfUpOnBothSidesOfEveryTie) {
    // A window of n x 1 in a row that is k higher in its first m pixels has every sum near k n.
    for (const auto& [depth, levels] : {std::pair(CV_8U, std::vector{0, 127, 253, 254}),
                                        {CV_16U, {0, 65534}},
                                        {CV_16S, {-32768, -1, 32766}},
                                        {CV_32S, {INT_MIN, INT_MAX - 1}}}) {
        for (int count = 2; count < 260; count += depth == CV_8U ? 1 : 31) {
            Mat src(static_cast<int>(levels.size()), 2 * count, depth);
            for (int y = 0; y < src.rows; ++y) {
                src.row(y) = levels[y];
                src.row(y).colRange(0, count) = levels[y] + 1;
            }
            const Filter filter{{count, 1}, BORDER_REPLICATE | BORDER_ISOLATED};
            ASSERT_RIGHT(src, filter);
        }
    }
    Mat_<uint8_t> ramp(255 * 9 + 3, 96);
    ramp.forEach([](uint8_t& level, const int* at) {
        level = saturate_cast<uint8_t>((at[0] + at[1] % 3 * 3 - 2) / 9 +
                                       (at[1] >= 48 && at[1] % 3 == 0 ? at[0] % 2 : 0));
    });
    const Filter filter{{3, 3}, BORDER_EXCLUDE | BORDER_ISOLATED};
    ASSERT_RIGHT(ramp, filter);
}

TEST_P(Box, ExcludingAveragesWhatIsThere) {
    const Mat_<float> means = run(Filter{{3, 3}, BORDER_EXCLUDE | BORDER_ISOLATED},
                                  Mat(Matx33f(1, 2, 3, 4, 5, 6, 7, 8, 9)));
    EXPECT_THAT((std::array{means(0, 0), means(0, 1), means(1, 1)}),
                testing::ElementsAre(3, 3.5, 5));
}

TEST_P(Box, SumsAViewWithOrWithoutItsParent) {
    Placed src(Mat::ones(3, 4, CV_32F), Rect(1, 0, 3, 3), GetParam().memory);
    Placed dst(Mat::zeros(3, 3, CV_32F), GetParam().memory);
    for (const auto& [border, first] :
         {std::pair(+BORDER_CONSTANT, 3.0F), {BORDER_CONSTANT | BORDER_ISOLATED, 2.0F}}) {
        runOn(Filter{{3, 1}, border, {-1, -1}, -1, false}, {src.array(), dst.array()});
        EXPECT_TRUE(matches(dst.parent().row(1), Mat(Matx13f(first, 3, 2))));
    }
}

TEST_P(Box, KeepsAnExtremeValueToTheWindowsThatHoldIt) {
    for (const int depth : {CV_32F, CV_64F}) {
        for (const int side : {5, 15, 41}) {
            for (const double extreme : {double{NAN}, double{INFINITY}, 3e38}) {
                Mat src(151, 151, depth, Scalar(0.25));
                src(Rect(70, 75, 1, 1)) = extreme;
                const Mat means = runAll(Filter{{side, side}}, {src}, 1, 1e32)[0];
                EXPECT_EQ(countNonZero(means == 0.25), src.size().area() - side * side)
                    << side << " " << extreme;
            }
        }
    }
    Mat small(51, 51, CV_32F, Scalar(1));
    small.at<float>(25, 25) = NAN;
    EXPECT_EQ(countNonZero(run(Filter{{5, 5}}, small) == 1), 51 * 51 - 25);
    const Mat largest(9, 9, CV_32F, Scalar(0x1p127));
    EXPECT_TRUE(matches(run(Filter{{5, 5}}, largest), largest));
}

TEST_P(Box, GivesNothingNegativeBesideRunsOfZeros) {
    Mat src = randomMat({300, 200}, CV_32FC3);
    for (int i = 0; i < 200; i += 20) src(Rect(i, i, 90, 9)) = 0;
    double least = -1;
    minMaxLoc(runAll(Filter{{3, 3}}, {src}, 1, 1e-6)[0].reshape(1), &least);
    EXPECT_EQ(least, 0);
}

TEST(BoxAgainstOpenCV, AgreesForRandomParameters) {
    RNG random(5);
    for (int i = 0; i < 300; ++i) {
        const int depth = std::array{CV_8U, CV_16U, CV_16S, CV_32F, CV_64F}[i % 5];
        const Mat view = randomMat({200, 60}, CV_MAKETYPE(depth, random.uniform(1, 5)),
                                   i)(Rect(random.uniform(0, 9), random.uniform(0, 9), 191, 51));
        const Size window(random.uniform(1, 30), random.uniform(1, 30));
        const Point anchor(random.uniform(-1, window.width), random.uniform(-1, window.height));
        const int border = kBorders[random.uniform(0, 4)] | (i % 3 == 0 ? BORDER_ISOLATED : 0);
        const int ddepth = i % 4 == 0 ? CV_32F : -1;
        Mat ours;
        Mat theirs;
        pixelops::boxFilter(view, ours, ddepth, window, anchor, i % 7 != 0, border);
        cv::boxFilter(view, theirs, ddepth, window, anchor, i % 7 != 0, border);
        ASSERT_TRUE(
            matches(ours, theirs, ours.depth() < CV_32F ? 1 : 1e-6 * norm(theirs, NORM_INF)))
            << i;
    }
    const Mat view = randomMat({200, 50}, CV_8UC3)(Rect(0, 5, 190, 45));
    Mat ours;
    Mat theirs;
    pixelops::blur(view, ours, {4, 7});
    cv::blur(view, theirs, {4, 7});
    EXPECT_TRUE(matches(ours, theirs, 1));
}

TEST(BoxArguments, AreRefusedByName) {
    const Mat src(4, 4, CV_8UC1, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::blur(src, dst, {0, 5}), "ksize is 0x5; it must be from 1 to 8191");
    EXPECT_REFUSED(pixelops::blur(src, dst, {3, 8192}), "ksize is 3x8192");
    EXPECT_REFUSED(pixelops::blur(Mat(4, 4, CV_32SC1), dst, {1024, 1024}), "under 2^20 pixels");
    EXPECT_REFUSED(pixelops::blur(src, dst, {3, 3}, {3, 0}), "anchor is (3, 0)");
    EXPECT_REFUSED(pixelops::blur(src, dst, {3, 3}, {-1, -1}, BORDER_TRANSPARENT),
                   "borderType is 5");
    EXPECT_REFUSED(pixelops::blur(Mat(4, 4, CV_8SC1), dst, {3, 3}), "src is CV_8SC1");
    EXPECT_REFUSED(pixelops::boxFilter(src, dst, CV_8S, {3, 3}), "ddepth is 1");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
