#include <cmath>

#include "math/trig.hpp"
#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

PIXELOPS_SUITE(Panorama);

Runner unwrapping(const PanoramaParams& params) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        PIXELOPS_CALL(unwrapPanorama, a[0], a[1], params);
    };
}

double valueAt(const Mat& src, int x, int y, int channel) {
    return Rect(Point(), src.size()).contains({x, y}) ? src.ptr(y, x)[channel] : 0;
}

double bilinear(const Mat& src, Point2d at, int channel) {
    const int x = cvFloor(at.x);
    const int y = cvFloor(at.y);
    const auto across = [&](int row) {
        return valueAt(src, x, row, channel) * (x + 1 - at.x) +
               valueAt(src, x + 1, row, channel) * (at.x - x);
    };
    return across(y) * (y + 1 - at.y) + across(y + 1) * (at.y - y);
}

//! In CV_64F, unrounded.
Mat referencePanorama(const Mat& src, const PanoramaParams& params) {
    const Point middle(src.cols / 2, src.rows / 2);
    const Point2d center = params.center.value_or(middle);
    const double outer = params.outerRadius.value_or(middle.y);
    Mat panorama(cvCeil(outer - params.innerRadius), cvFloor(2 * CV_PI * outer),
                 CV_64FC(src.channels()));
    for (int x = 0; x < panorama.cols; ++x) {
        const Point2d direction(std::cos(x / outer), std::sin(x / outer));
        for (int i = 0; i < panorama.rows; ++i) {
            const Point2d at = center + (params.innerRadius + i) * direction;
            for (int c = 0; c < src.channels(); ++c) {
                panorama.ptr<double>(panorama.rows - 1 - i, x)[c] =
                    params.interpolation == INTER_LINEAR
                        ? bilinear(src, at, c)
                        : valueAt(src, cvFloor(at.x + 0.5), cvFloor(at.y + 0.5), c);
            }
        }
    }
    return panorama;
}

void expectTheFormula(const Mat& panorama, const Mat& src, const PanoramaParams& params) {
    const Mat expected = referencePanorama(src, params);
    ASSERT_EQ(panorama.type(), src.type());
    ASSERT_EQ(panorama.size(), expected.size());
    Mat actual;
    panorama.convertTo(actual, CV_64F);
    if (params.interpolation == INTER_LINEAR) {
        // Half a level of rounding, and 1/512 pixel each way on a slope of at most 255.
        EXPECT_TRUE(matches(actual, expected, 1.5));
    } else {
        EXPECT_LE(countNonZero(actual.reshape(1) != expected.reshape(1)),
                  0.0002 * static_cast<double>(actual.total()) * src.channels())
            << src.size();
    }
}

TEST_P(Panorama, FollowsTheFormulaByDefault) {
    for (const Size size : awkwardSizes()) {
        if (size.height < 2) continue;
        for (int channels = 1; channels <= 4; ++channels) {
            const Mat src = randomMat(size, CV_8UC(channels));
            for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
                const PanoramaParams params{{}, 0, {}, interpolation};
                expectTheFormula(run(unwrapping(params), src), src, params);
            }
        }
    }
}

TEST_P(Panorama, FollowsTheFormulaAt4K) {
    const Mat src = randomMat({3840, 2160}, CV_8UC1);
    expectTheFormula(run(unwrapping({}), src), src, {});
}

TEST_P(Panorama, TakesAnyRing) {
    const Mat src = randomMat({301, 203}, CV_8UC3);
    for (PanoramaParams params : {PanoramaParams{Point2d(150.3, 99.9), 23.5, 90.25},
                                  PanoramaParams{Point2d(140, 100), 60, 190},
                                  PanoramaParams{Point2d(-20.4, 250.1), 0.75, 120},
                                  PanoramaParams{Point2d(9000, 9000), 0, 10},
                                  PanoramaParams{Point2d(-29850.2, 100.3), 29998.5, 30000}}) {
        for (const int interpolation : {INTER_NEAREST, INTER_LINEAR}) {
            params.interpolation = interpolation;
            expectTheFormula(run(unwrapping(params), src), src, params);
        }
    }
}

TEST_P(Panorama, PlacesLinearSamplesToA256thOfAPixel) {
    // Between a column of 0 and one of 255, a level is 1/255 pixel.
    Mat stripes(200, 200, CV_8UC1, Scalar(0));
    for (int x = 1; x < stripes.cols; x += 2) stripes.col(x) = 255;
    const PanoramaParams params{Point2d(100.2, 99.7), 0, 90, INTER_LINEAR};
    EXPECT_TRUE(matches(Mat_<double>(run(unwrapping(params), stripes)),
                        referencePanorama(stripes, params), 1));
}

TEST(Direction, IsWithinItsBoundAllRound) {
    RNG random(1);
    double worst = 0;
    for (uint64_t i = 0; i < 1000000; ++i) {
        const uint64_t turn = i < 64 ? i << 58 : uint64_t{random.next()} << 32 | random.next();
        const double angle = std::ldexp(static_cast<double>(turn), -64) * 2 * CV_PI;
        const detail::Direction direction = detail::directionAt(turn);
        worst = std::max({worst, std::abs(direction.x - std::ldexp(std::cos(angle), 30)),
                          std::abs(direction.y - std::ldexp(std::sin(angle), 30))});
    }
    EXPECT_LE(worst, 2);
}

TEST(PanoramaArguments, AreRefusedByName) {
    const Mat src(40, 40, CV_8UC1, Scalar(1));
    Mat dst;
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {Point2d(NAN, 0), 0, {}}),
                   "params.center is (nan, 0)");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 20, {}}), "params.innerRadius is 20");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 0, 1e9}),
                   "params.outerRadius is 1000000000");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src.row(0), dst), "half the rows of src");
    EXPECT_REFUSED(pixelops::unwrapPanorama(src, dst, {{}, 0, {}, INTER_AREA}),
                   "params.interpolation is 3");
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::pixelops::test
