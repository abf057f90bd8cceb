#include <unistd.h>

#include <atomic>
#include <thread>

#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

class Threads : public testing::Test {
protected:
    void SetUp() override {
        setNumThreads(1);
        pixelops::blur(src_, expected_, {3, 3});
        setNumThreads(4);
    }

    bool blursRight() const {
        Mat dst(src_.size(), src_.type(), Scalar::all(0));
        pixelops::blur(src_, dst, {3, 3});
        return matches(dst, expected_);
    }

private:
    Mat src_ = randomMat({640, 480}, CV_8UC3);
    Mat expected_;
};

TEST_F(Threads, FollowOpenCVsSettingAndTheWork) {
    EXPECT_TRUE(blursRight());
    EXPECT_EQ(lastDecision().threads, getNumThreads());
    Mat dst;
    pixelops::blur(randomMat({32, 32}, CV_8U), dst, {3, 3});
    EXPECT_EQ(lastDecision().threads, 1);
}

TEST_F(Threads, WorkAgainInAForkedChild) {
    ASSERT_TRUE(blursRight());
    EXPECT_EQ(statusOfChild([&] { return blursRight() && blursRight(); }), 0);
}

TEST_F(Threads, WorkInAChildThatWasForkedDuringOtherCalls) {
    const std::jthread busy([&](const std::stop_token& token) {
        while (!token.stop_requested()) EXPECT_TRUE(blursRight());
    });
    for (int i = 0; i < 20; ++i) EXPECT_EQ(statusOfChild([&] { return blursRight(); }), 0);
}

TEST_F(Threads, ServeCallsWhileTheProcessEnds) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto exitDuringCalls = [] {
        alarm(60);
        static const auto scan = [] {
            Mat dst;
            pixelops::bMode(Mat(300, 900, CV_16S, Scalar(5)), dst, {Probe::phased(1, 100), 0.2, 1});
            return dst;
        };
        static const Mat expected = scan();
        std::thread([] {
            while (true) scan();
        }).detach();
        // By then this thread's own storage is gone.
        std::atexit([] {
            if (!matches(scan(), expected)) _exit(1);
        });
        std::exit(0);
    };
    EXPECT_EXIT(exitDuringCalls(), testing::ExitedWithCode(0), "");
}

TEST_F(Threads, WakeAfterSleeping) {
    for (int pause = 0; pause < 600; pause += 10) {
        std::this_thread::sleep_for(std::chrono::microseconds(pause));
        ASSERT_TRUE(blursRight());
    }
}

TEST_F(Threads, ServeManyCallersAtOnce) {
    std::atomic<int> right{0};
    const auto call = [&] {
        for (int i = 0; i < 50; ++i) right += blursRight() ? 1 : 0;
    };
    std::array<std::thread, 4> callers;
    for (std::thread& caller : callers) caller = std::thread(call);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; ++i) call();
    parallel_for_(Range(0, 2), [&](const Range& range) {
        for (int i = 0; i < range.size(); ++i) call();
    });
    for (std::thread& caller : callers) caller.join();
    EXPECT_EQ(right, 8 * 50);
}

}  // namespace
}  // namespace cv::pixelops::test
