// The stated limits, and memory over time. The tests that are disabled take minutes or tens of
// gigabytes; --gtest_also_run_disabled_tests runs them.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "trials.hpp"

namespace cv::pixelops::test {
namespace {

using detail::Workload;

PIXELOPS_SUITE(Limits);

//! What threeStepRatio's header states. It applies to floats alone.
constexpr double kPhaseBound = 2e-6;

//! An array in the test's kind of memory, of which only `part` is ever written by the test.
class Vast {
public:
    Vast(Size size, int type, Memory memory) {
        if (memory == Memory::Device) {
            onDevice_.create(size, type);
        } else {
            onHost_.create(size, type);
        }
    }

    _InputOutputArray array() {
        return onHost_.empty() ? _InputOutputArray(onDevice_) : _InputOutputArray(onHost_);
    }

    void put(Point corner, const Mat& part) {
        if (onHost_.empty()) return onDevice_(Rect(corner, part.size())).upload(part);
        part.copyTo(onHost_(Rect(corner, part.size())));
    }

    Mat get(Rect part) const { return onHost_.empty() ? Mat(onDevice_(part)) : onHost_(part); }

    //! Runs from staggered() views of `part`, which must have two columns to its left.
    void feed(const Place& place, const Workload& workload, Rect part, InputOutputArray dst) {
        const auto runFrom = [&](auto views) {
            Arrays arrays(views.begin(), views.end());
            arrays.push_back(dst);
            place.run(workload.run, arrays);
        };
        if (onHost_.empty()) return runFrom(staggered(onDevice_, part, workload.inputs));
        runFrom(staggered(onHost_, part, workload.inputs));
    }

private:
    Mat onHost_;
    cuda::GpuMat onDevice_;
};

TEST_P(Limits, ANarrowViewOfAVastMatrixIsAsItsClone) {
    const Rect view(49900, 0, 100, 50000);
    const Mat clone = randomMat(view.size() + Size(2, 0), CV_16U);
    Vast parent({50000, 50000}, CV_16U, GetParam().memory);
    parent.put(view.tl() - Point(2, 0), clone);
    for (const Workload& workload :
         {detail::boxWorkload(CV_16U, 5), detail::compressWorkload(CV_16U, true),
          detail::ratioWorkload(CV_16U),
          Workload{"polar", CV_16U, [](const Arrays& a, cuda::Stream* stream) {
                       PIXELOPS_CALL(warpPolar, a[0], a[1], Size(3000, 400), Point2f(50, 25000),
                                     25000, INTER_LINEAR + WARP_FILL_OUTLIERS);
                   }}}) {
        Mat result;
        parent.feed(GetParam(), workload, view, result);
        const auto inputs = staggered(clone, {Point(2, 0), view.size()}, workload.inputs);
        EXPECT_TRUE(matches(result, runAll(workload.run, inputs, 1, kPhaseBound)[0]))
            << workload.name;
    }
}

TEST_P(Limits, OneRowOrColumnMayBeVeryLong) {
    for (const Size size :
         {Size(600000, 1), Size(1, 600000), Size((1 << 20) + 1, 1), Size(1, (1 << 20) + 1)}) {
        for (const Workload& workload :
             {detail::boxWorkload(CV_8UC3, 3), detail::boxWorkload(CV_16UC1, 9),
              detail::ratioWorkload(CV_8UC1), detail::encodeWorkload("encode", CV_8UC3, YUV_NV12),
              detail::firWorkload(CV_16SC1, 1, true), detail::compressWorkload(CV_32FC1, true),
              detail::phaseWorkload(CV_8UC1, 4)}) {
            SCOPED_TRACE(workload.name);
            std::vector<Mat> inputs = detail::randomArrays(workload, size);
            inputs.resize(workload.inputs);
            EXPECT_GE(runAll(workload.run, inputs, 1, kPhaseBound)[0].total(), size.area());
        }
    }
}

TEST_P(Limits, DISABLED_FourBillionPixelsEndAsASmallImageDoes) {
    if (GetParam().memory == Memory::Pinned) GTEST_SKIP() << "this much is not pinned";
    const Size size(65600, 65540);
    const Rect corner(size.width - 640, size.height - 80, 640, 80);
    const Point inset(16, 16);
    for (const Workload& workload :
         {detail::boxWorkload(CV_8UC1, 3), detail::boxWorkload(CV_8UC1, 15),
          detail::ratioWorkload(CV_8UC1), detail::compressWorkload(CV_16UC1),
          detail::phaseWorkload(CV_8UC1, 3),
          detail::conversionWorkload("yuy2", CV_8UC2, COLOR_YUV2BGR_YUY2)}) {
        const Mat part = randomMat(corner.size() + Size(2, 0), workload.inputType);
        const Mat expected =
            runAll(workload.run, staggered(part, {Point(2, 0), corner.size()}, workload.inputs), 1,
                   kPhaseBound)[0];
        Vast src(size + Size(2, 0), part.type(), GetParam().memory);
        Vast dst(size, expected.type(), GetParam().memory);
        src.put(corner.tl(), part);
        src.feed(GetParam(), workload, {Point(2, 0), size}, dst.array());
        EXPECT_TRUE(matches(dst.get({corner.tl() + inset, corner.br()}),
                            expected({inset, Point(corner.size())})))
            << workload.name;
    }
    const Mat ring = randomMat({80, 80}, CV_8U);
    Vast src(size, CV_8U, GetParam().memory);
    src.put(Point(size) - Point(80, 80), ring);
    const auto unwrapping = [](Point2d center, Size panorama) -> Runner {
        return [=](const Arrays& a, cuda::Stream* stream) {
            PIXELOPS_CALL(
                unwrapPanorama, a[0], a[1],
                PanoramaParams{center, 0, 38.0, INTER_LINEAR, 0, CV_2PI, true, true, panorama});
        };
    };
    Vast dst(size, CV_8U, GetParam().memory);
    runOn(unwrapping(Point(size) - Point(40, 40), size), {src.array(), dst.array()});
    // The last row is the innermost: the centre, all the way round.
    EXPECT_TRUE(matches(dst.get({0, size.height - 1, size.width, 1}),
                        Mat(1, size.width, CV_8U, ring.at<uchar>(40, 40))));
}

size_t bytesInStatm(int field) {
    std::ifstream file("/proc/self/statm");
    size_t pages = 0;
    for (int i = 0; i <= field; ++i) file >> pages;
    return pages * getpagesize();
}

TEST(PastTheLimits, TheRefusalNeedsNoMemory) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto refuseAll = [] {
        const Mat small = randomMat({8, 8}, CV_8U);
        const Mat claimed(100000, 100000, CV_8U, small.data);
        const rlimit cap{bytesInStatm(0) + (32 << 20), RLIM_INFINITY};
        setrlimit(RLIMIT_AS, &cap);
        Mat dst;
        std::vector<Mat> list;
        for (const auto& call : std::vector<std::function<void()>>{
                 [&] { pixelops::blur(claimed, dst, {3, 3}); },
                 [&] { pixelops::blur(small, dst, {8192, 8192}); },
                 [&] { pixelops::warpPolar(small, dst, {100000, 100000}, {}, 4, 0); },
                 [&] { pixelops::unwrapPanorama(small, dst, {{}, 0, 500000.0}); },
                 [&] { pixelops::scanConvert(small, dst, Probe::phased(1, 100), {{}, 3e-4}); },
                 [&] { pixelops::generateFringes(list, {1 << 24, 1 << 24}, {{16}}); }}) {
            if (!refusalOf(call).contains("it must be")) _exit(1);
        }
        _exit(0);
    };
    EXPECT_EXIT(refuseAll(), testing::ExitedWithCode(0), "");
}

//! The heap, all resident memory (which includes what is pinned), and the device's.
Vec3d bytesInUse(bool withDevice) {
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<double>(heap.uordblks + heap.hblkhd), static_cast<double>(bytesInStatm(1)),
            withDevice ? static_cast<double>(cuda::DeviceInfo().totalMemory() -
                                             cuda::DeviceInfo().freeMemory())
                       : 0};
}

void expectFlatMemory(const Place& place, int calls) {
    const auto bytes = [&](Size size, int type) {
        return Placed(randomMat(size, type), place.memory);
    };
    Placed colors = bytes({300, 200}, CV_8UC3);
    Placed lines = bytes({300, 200}, CV_16SC1);
    Placed floats = bytes({300, 200}, CV_32FC1);
    Dice dice(1);
    Mat dst;
    const auto callAny = [&](const Arrays& a, cuda::Stream* stream) {
        const int kind = dice.whole(0, 5);
        const Rect view{0, 0, dice.upTo(300), 1 + dice.upTo(199)};
        withView(a[kind / 2], view, [&](const auto& src) {
            BModeParams scanner{Probe::phased(1, 100), dice.real(0.1, 0.4), 1};
            scanner.picture.size = view.size();
            if (kind == 0)
                PIXELOPS_CALL(warpPolar, src, dst, view.size(), Point2f(9, 9), dice.real(2, 99),
                              dice.whole(0, 4));
            if (kind == 1)
                PIXELOPS_CALL(encodeYUV, src, dst, YUVParams{YUVLayout(dice.whole(0, 9))});
            if (kind == 2) PIXELOPS_CALL(bMode, src, dst, scanner);
            if (kind == 3 || kind == 4)
                PIXELOPS_CALL(blur, src, dst, Size(dice.upTo(40), 3), Point(-1, -1),
                              BORDER_DEFAULT);
            if (kind == 5)
                PIXELOPS_CALL(phaseToPoints, src, dst, FringeSequence{{dice.real(9, 99)}},
                              detail::referenceCalibration(view.size()));
        });
    };
    const auto afterCalls = [&](int count) {
        place.run(
            [&](const Arrays& a, cuda::Stream* stream) {
                for (int i = 0; i < count; ++i) callAny(a, stream);
            },
            {colors.array(), lines.array(), floats.array()});
        dst.release();
        return bytesInUse(place.backend == Backend::CUDA);
    };
    const Vec3d warm = afterCalls(std::max(calls / 10, 3000));
    const Vec3d growth = afterCalls(calls) - warm;
    testing::Test::RecordProperty("growth",
                                  format("%.0f %.0f %.0f", growth[0], growth[1], growth[2]));
    // The smallest block that malloc can leak has 32 bytes.
    EXPECT_LT(growth[0], 256e3);
    if (calls < 1000000) return;
    EXPECT_LT(growth[1], 8e6);
    EXPECT_LE(growth[2], 0);
}

TEST_P(Limits, ManyCallsLeaveTheHeapFlat) {
    expectFlatMemory(GetParam(), 30000);
}

TEST_P(Limits, DISABLED_AMillionCallsLeaveAllMemoryFlat) {
    expectFlatMemory(GetParam(), 1000000);
}

}  // namespace
}  // namespace cv::pixelops::test
