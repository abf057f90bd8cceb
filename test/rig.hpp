// Runs an operation in every place and layout, so that a test need only state what is right.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <opencv2/pixelops.hpp>
#include <optional>

#include "measure/buffers.hpp"
#include "workloads.hpp"

namespace cv::pixelops::test {

using detail::Arrays;
using detail::Memory;
using detail::Runner;
using detail::withList;

//! Skips the test without a GPU, or fails it if PIXELOPS_REQUIRE_GPU is set. Call it from SetUp().
void needGpu();

class Gpu : public testing::Test {
protected:
    void SetUp() override { needGpu(); }
};

//! Covers the whole range of an integer type, and [0, 1) of a float type.
Mat randomMat(Size size, int type, uint64_t seed = 1);

//! All 2^24 triples of bytes, as 4096x4096 CV_8UC3.
const Mat& allColors();

//! Same size and type, and nowhere further apart than `tolerance`. NaN matches only NaN.
testing::AssertionResult matches(const Mat& actual, const Mat& expected, double tolerance = 0);

//! From 1x1, through every edge of a register or a warp, to enough for several threads and strips.
const std::vector<Size>& awkwardSizes();

//! The path of a file in the folder that PIXELOPS_TEST_DATA names, or "" if it is not there.
std::string realData(const std::string& name);

//! A matrix from a file's bytes, after a header.
Mat readRaw(const std::string& path, int headerBytes, Size size, int type);

//! The message of the cv::Exception that `call` throws, or "" if there is none.
std::string refusalOf(const std::function<void()>& call);

//! Forks. The result is 0 if `succeeds` returns true in the child within a minute.
int statusOfChild(const std::function<bool()>& succeeds);

//! The side on which pageable memory touches a page that nothing may access.
enum class Guard { Before, After };

//! A view into a copy of `parent` in some kind of memory.
class Placed {
public:
    Placed(const Mat& parent, Rect view, Memory memory, Guard guard = Guard::After);
    Placed(const Mat& whole, Memory memory) : Placed(whole, Rect(Point(), whole.size()), memory) {}

    _InputOutputArray array();
    Mat parent() const;

private:
    std::shared_ptr<void> mapping_;
    cuda::HostMem pinned_;
    Mat hostParent_;
    Mat hostView_;
    cuda::GpuMat deviceParent_;
    cuda::GpuMat deviceView_;
};

struct Place {
    const char* name;
    Backend backend;
    Memory memory;
    int threads;
    bool withStream;

    size_t index() const;

    //! Runs once here, and checks that it ran here.
    void run(const Runner& runner, const Arrays& arrays) const;
};

void PrintTo(const Place& place, std::ostream* out);  // NOLINT(readability-identifier-naming)

const std::vector<Place>& places();

//! Calls `body` with a part of an array, on whichever side that is.
template <class Body>
void withView(InputArray array, Rect part, const Body& body) {
    if (array.isGpuMat()) return body(array.getGpuMat()(part));
    body(array.getMat()(part));
}

//! A workload's inputs as the same `part` of one array, each a column left of the one before: equal
//! frames would have no phase.
template <class Matrix>
std::vector<Matrix> staggered(const Matrix& array, Rect part, int count) {
    std::vector<Matrix> views;
    views.reserve(count);
    for (int i = 0; i < count; ++i) views.push_back(array(part - Point(i, 0)));
    return views;
}

class Everywhere : public testing::TestWithParam<Place> {
protected:
    void SetUp() override;

    static void runOn(const Runner& runner, const Arrays& arrays) {
        GetParam().run(runner, arrays);
    }

    //! Runs on whole arrays and on unaligned views, checks that both agree with each other and with
    //! the CPU, and that nothing outside the outputs changed. Returns the outputs.
    static std::vector<Mat> runAll(const Runner& runner, const std::vector<Mat>& inputs,
                                   int outputs, double floatTolerance = 0);

    static Mat run(const Runner& runner, const Mat& input) { return runAll(runner, {input}, 1)[0]; }
};

}  // namespace cv::pixelops::test

//! Declares a suite whose tests run in every place.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define PIXELOPS_SUITE(Name)                     \
    using Name = cv::pixelops::test::Everywhere; \
    INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(places()), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

#define EXPECT_REFUSED(call, words) EXPECT_THAT(refusalOf([&] { call; }), testing::HasSubstr(words))
