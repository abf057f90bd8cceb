#include "loops.hpp"
#include "sampling_reference.hpp"

namespace cv::pixelops::test {
namespace {

using testing::HasSubstr;
using testing::Not;

PIXELOPS_SUITE(OwnLoop);

template <class Out, class At>
Mat tabulated(Size size, const At& at) {
    Mat_<Out> table(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) table(y, x) = at(Point(x, y));
    }
    return table;
}

TEST_P(OwnLoop, MapsOneToFourInputs) {
    for (const Size size : awkwardSizes()) {
        const Mat grey = randomMat(size, CV_8U);
        EXPECT_TRUE(matches(run(inverting(), grey), ~grey));

        const Mat_<Vec3b> color = randomMat(size, CV_8UC3);
        const Mat_<float> amount = randomMat(size, CV_32F);
        EXPECT_TRUE(matches(
            runAll(tinting({1.7F}), {color, amount}, 1)[0], tabulated<Vec3b>(size, [&](Point at) {
                const float green = 1.7F * amount(at) * static_cast<float>(color(at)[1]) - 9.5F;
                return Vec3b(color(at)[2], saturate_cast<uchar>(green), color(at)[0]);
            })));

        const Mat_<schar> a = randomMat(size, CV_8S);
        const Mat_<ushort> b = randomMat(size, CV_16U);
        const Mat_<Vec2f> c = randomMat(size, CV_32FC2);
        const Mat_<Vec3s> d = randomMat(size, CV_16SC3);
        EXPECT_TRUE(
            matches(runAll(mixing(), {a, b, c, d}, 1)[0], tabulated<double>(size, [&](Point at) {
                        return a(at) * 0.5 + b(at) * static_cast<double>(c(at)[1]) - d(at)[2];
                    })));
    }
}

TEST_P(OwnLoop, KnowsItsLocationAndWorksInPlace) {
    for (const Size size :
         {Size(5, 3), Size(33, 2), Size(1030, 13), Size(1920, 1080), Size(1, 600000)}) {
        const Mat_<int> values = randomMat(size, CV_32S) / 2;
        const Mat expected =
            tabulated<int>(size, [&](Point at) { return values(at) / 2 + 1000 * at.y + at.x; });
        EXPECT_TRUE(matches(run(ramping(), values), expected));

        Placed placed(values, GetParam().memory);
        runOn(ramping(), {placed.array(), placed.array()});
        EXPECT_TRUE(matches(placed.parent(), expected));
    }
}

TEST_P(OwnLoop, ReplacesAnInputOfAnotherType) {
    const Mat color = randomMat({640, 480}, CV_8UC3);
    const Mat amount = randomMat(color.size(), CV_32F);
    const detail::Buffers buffers({color, amount}, GetParam().memory);
    const Arrays& arrays = buffers.arrays();
    runOn(tinting({2}), {arrays[0], arrays[1], arrays[1]});
    EXPECT_TRUE(matches(buffers.toHost(1), runAll(tinting({2}), {color, amount}, 1)[0]));
}

TEST_P(OwnLoop, SaturatesAsOpenCVDoes) {
    Mat_<float> values = (randomMat({4000, 1}, CV_32F) - 0.5) * 150000;
    for (int i = 0; i < 1200; ++i) values(i) = static_cast<float>(i - 100) / 4;
    EXPECT_TRUE(matches(run(narrowing(), values), tabulated<Vec4i>(values.size(), [&](Point at) {
                            const float v = values(at);
                            return Vec4i(saturate_cast<uchar>(v), saturate_cast<short>(v),
                                         saturate_cast<int>(v), saturate_cast<ushort>(v));
                        })));
    const Vec4i high(255, SHRT_MAX, INT_MAX, USHRT_MAX);
    const Vec4i low(0, SHRT_MIN, INT_MIN, 0);
    EXPECT_TRUE(matches(
        run(narrowing(),
            Mat(std::vector<float>{NAN, -NAN, 3e9F, INFINITY, -3e9F, -1e30F, -INFINITY}, true)),
        Mat(std::vector<Vec4i>{{}, {}, high, high, low, low, low}, true)));
}

Mat weighed(const Mat_<uchar>& image, Rect view, Size radius, int border) {
    return tabulated<Vec2i>(view.size(), [&](Point at) {
        const auto value = [&](Point offset) {
            const Point from = view.tl() + at + offset;
            const int rule = border == BORDER_EXCLUDE ? BORDER_CONSTANT : border;
            const int x = borderInterpolate(from.x, image.cols, rule);
            const int y = borderInterpolate(from.y, image.rows, rule);
            return x < 0 || y < 0 ? 0 : image(y, x);
        };
        int sum = value({radius.width, 0}) + at.x - at.y;
        for (int dy = -radius.height; dy <= radius.height; ++dy) {
            for (int dx = -radius.width; dx <= radius.width; ++dx)
                sum += value({dx, dy}) * (100 + 11 * dy + dx);
        }
        const Rect window(view.tl() + at - Point(radius), radius * 2 + Size(1, 1));
        return Vec2i(sum, (window & Rect(Point(), image.size())).area());
    });
}

TEST_P(OwnLoop, ReadsWindowsByEachBorderRule) {
    for (const int border : std::array<int, 6>{BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT,
                                               BORDER_WRAP, BORDER_REFLECT_101, BORDER_EXCLUDE}) {
        for (const bool wide : {false, true}) {
            const Size radius = wide ? Size(10, 3) : Size(1, 1);
            for (const Size size :
                 {Size(1, 1), Size(2, 2), Size(17, 7), Size(65, 9), Size(242, 162)}) {
                const Mat image = randomMat(size, CV_8U);
                ASSERT_TRUE(matches(run(weighing(wide, border | BORDER_ISOLATED), image),
                                    weighed(image, Rect(Point(), size), radius, border)))
                    << border;
            }
            const Mat parent = randomMat({150, 60}, CV_8U);
            const Rect view(4, 9, 120, 50);
            Placed src(parent, view, GetParam().memory);
            Placed dst(Mat(view.size(), CV_32SC2, Scalar()), GetParam().memory);
            runOn(weighing(wide, border), {src.array(), dst.array()});
            EXPECT_TRUE(matches(dst.parent(), weighed(parent, view, radius, border))) << border;
        }
    }
}

PIXELOPS_PROPERTY(OwnLoop, Pixels) {
    const Mat grey = dice.mat(dice.size(), CV_8U);
    return {inverting(), {grey}, [=](const auto& out) { EXPECT_TRUE(matches(out[0], ~grey)); }};
}

PIXELOPS_PROPERTY(OwnLoop, Windows) {
    const Mat image = dice.mat(dice.size(4000), CV_8U);
    const bool wide = dice.oneIn(2);
    const int border = dice.pick({0, 1, 2, 3, 4, BORDER_EXCLUDE});
    return {weighing(wide, border), {image}, [=](const auto& out) {
                EXPECT_TRUE(matches(out[0], weighed(image, Rect(Point(), image.size()),
                                                    wide ? Size(10, 3) : Size(1, 1), border)));
            }};
}

PIXELOPS_PROPERTY(OwnLoop, WindowsOfOtherTypes) {
    const int border = dice.pick({BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT_101});
    const std::vector<Tilting> all = tiltings(border);
    const Tilting& tilt = all[dice.whole(0, static_cast<int>(all.size()) - 1)];
    const int wholeDepth = CV_MAT_DEPTH(tilt.type) == CV_8U ? CV_8U : CV_16S;
    Mat image = dice.mat(dice.size(), CV_MAKETYPE(wholeDepth, CV_MAT_CN(tilt.type)));
    image.convertTo(image, tilt.type);
    const Mat kernel = tabulated<double>(tilt.radius * 2 + Size(1, 1), [&](Point at) {
        return tiltAt(at.x - tilt.radius.width, at.y - tilt.radius.height);
    });
    return {tilt.run, {image}, [=](const auto& out) {
                Mat expected;
                filter2D(inDoubles(image), expected, -1, kernel, {-1, -1}, 0, border);
                expected.convertTo(expected, tilt.outDepth);
                EXPECT_TRUE(matches(out[0], expected)) << border;
            }};
}

PIXELOPS_PROPERTY(OwnLoop, Coordinates) {
    const Size size = dice.size();
    const Mat src = dice.mat(size, sampledType(dice));
    const auto upTo = [&](double most) { return static_cast<float>(dice.real(-most, most)); };
    const Affine map{upTo(1.5), upTo(0.5), upTo(size.width),
                     upTo(0.5), upTo(1.5), upTo(size.height)};
    const int interpolation = kInterpolations[dice.whole(0, 3)];
    const int border = dice.whole(BORDER_CONSTANT, BORDER_REFLECT_101);
    const Scalar fill(1, 0, 1, 1);
    const EdgeRule edges = [=](Point at) {
        const Point from(borderInterpolate(at.x, size.width, border),
                         borderInterpolate(at.y, size.height, border));
        return from.x < 0 || from.y < 0 ? std::nullopt : std::optional(from);
    };
    return {
        warping(map, dice.size(3000), interpolation, border, fill), {src}, [=](const auto& out) {
            const Mat image = inDoubles(src);
            EXPECT_TRUE(isSampled(out[0],
                                  [&](Point at, Nudge nudge) {
                                      const Coordinates from = map({at.x, at.y});
                                      return sampleAt(image, nudge({from.x, from.y}), interpolation,
                                                      edges, fill);
                                  }))
                << interpolation << " " << border;
        }};
}

TEST_P(OwnLoop, CopiesByTheIdentityAndFillsWhatIsNowhere) {
    const Mat large = randomMat({3001, 1700}, CV_8UC1);
    EXPECT_TRUE(
        matches(run(warping({1, 0, 0, 0, 1, 0}, {}, INTER_LINEAR, BORDER_WRAP, {}), large), large));
    for (const int type : {CV_8UC1, CV_64FC1}) {
        const Mat small = randomMat({40, 30}, type);
        for (const float nowhere : {NAN, INFINITY, -1e30F, 5e6F}) {
            EXPECT_TRUE(matches(
                run(warping({1, 0, nowhere, 0, 1, 0}, {}, INTER_NEAREST, BORDER_REPLICATE, 77),
                    small),
                Mat(small.size(), type, 77)));
        }
    }
}

// On a GPU, doubles take two kernels and the other types one. run() holds integers to the CPU's.
TEST_P(OwnLoop, SamplesEveryTypeAsItDoesDoubles) {
    const Affine map{1.1F, 0.2F, -90.25F, -0.1F, 0.9F, 7.5F};
    int turn = 0;
    for (const int depth : {CV_8U, CV_16U, CV_16S, CV_32F}) {
        for (int channels = 1; channels <= 4; ++channels) {
            const Mat src = randomMat({500, 400}, CV_MAKETYPE(depth, channels));
            for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
                const int border = turn++ % (BORDER_REFLECT_101 + 1);
                const Runner warp = warping(map, {610, 351}, interpolation, border, {1, 0, 0, 1});
                EXPECT_TRUE(matches(inDoubles(run(warp, src)), run(warp, inDoubles(src)),
                                    depth == CV_32F ? 1e-6 : 0.52));
            }
        }
    }
}

TEST(OwnLoopArguments, AreRefusedByName) {
    const Mat color(8, 8, CV_8UC3);
    const Mat amount(8, 8, CV_32F);
    Mat dst;
    EXPECT_REFUSED(mapPixels(color, dst, Tint{1}), "the number of inputs is 1; it must be 2");
    EXPECT_REFUSED(mapPixels({color, color}, dst, Tint{1}),
                   "src[1] is CV_8UC3; it must be CV_32FC1");
    EXPECT_REFUSED(mapPixels({color, amount.row(0)}, dst, Tint{1}),
                   "src[1] is 8x1; it must be 8x8");
    EXPECT_REFUSED(mapPixels(Mat(), dst, Invert()), "src is empty");
    EXPECT_REFUSED(mapWindows(color, dst, (Weigh<1, 1>())), "src is CV_8UC3; it must be CV_8UC1");
    EXPECT_REFUSED(mapWindows(Mat(8, 8, CV_8U), dst, (Weigh<1, 1>()), 5), "borderType is 5");
    EXPECT_REFUSED(mapCoordinates(color, dst, {-1, 4}, Affine{}), "dsize is -1x4");
    EXPECT_REFUSED(mapCoordinates(color, dst, {}, Affine{}, 9), "interpolation is 9");
    EXPECT_REFUSED(crossoverOfTint({"tint", {}, NAN}), "budget is nan");
    EXPECT_REFUSED(crossoverOfTint({"tint", {color}}), "the number of examples is 1");
    EXPECT_REFUSED(crossoverOfTint({"tint", {color, color}}), "src[1] is CV_8UC3");
    EXPECT_TRUE(dst.empty());
}

TEST(OwnLoopOnCpu, TakesALambdaAndPassesOnWhatItThrows) {
    Mat_<float> image(500, 500, 2.0F);
    mapPixels(image, image, [gain = 3.0F](float value) { return gain * value; });
    EXPECT_TRUE(matches(image, Mat_<float>(500, 500, 6.0F)));
    const auto failing = [](float value, Location at) {
        if (at.y == 499) CV_Error(Error::StsError, "from the loop");
        return value;
    };
    EXPECT_REFUSED(mapPixels(image, image, failing), "from the loop");
}

TEST(OwnLoopOnCpu, NeverCopiesAFunctionThatOwnsMemory) {
    const auto table = std::make_shared<std::vector<int>>(256, 5);
    Mat dst;
    mapPixels(randomMat({100, 100}, CV_8U), dst, [table](uchar value, Location /*at*/) {
        return (*table)[value] + static_cast<int>(table.use_count());
    });
    EXPECT_TRUE(matches(dst, Mat_<int>(100, 100, 5 + 2)));
}

TEST(OwnLoopReport, HasTheCpusTimesAndKeepsTheNameAsText) {
    const CrossoverReport report = measureCrossover(Invert(), {"<b>&", {}, 1e-4, 128});
    EXPECT_THAT(report.verdict, HasSubstr("no crossover was measured"));
    EXPECT_THAT(report.text, HasSubstr("| <b>&     | 128x128 | 1 thread"));
    EXPECT_THAT(report.html, testing::AllOf(HasSubstr("<svg"), HasSubstr("&#60;b&#62;&#38;"),
                                            Not(HasSubstr("<b>&"))));
}

TEST_F(Gpu, ReportsTheCrossoverOfAUsersLoop) {
    const CrossoverReport report = crossoverOfTint({"tint", {}, 1e-3, 640});
    EXPECT_THAT(report.verdict,
                testing::AllOf(HasSubstr("with pinned memory"), HasSubstr("on the device")));
    EXPECT_THAT(report.text, HasSubstr("4 calls an upload"));
}

TEST_F(Gpu, RefusesALoopThatNvccDidNotCompile) {
    const cuda::GpuMat src(8, 8, CV_8U);
    cuda::GpuMat dst;
    EXPECT_REFUSED(pixelops::mapPixels(src, dst, Invert()), "in a file that nvcc compiles");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
