#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <opencv2/core/utils/logger.hpp>
#include <thread>

#include "measure/bench.hpp"
#include "rig.hpp"
#include "runtime/machine.hpp"
#include "runtime/profile_in_use.hpp"

namespace cv::pixelops::test {
namespace {

namespace fs = std::filesystem;
using detail::Profile;
using testing::HasSubstr;

// A file as format 1 writes it. It must stay readable, so never edit it.
constexpr const char* kVersion1 = R"(%YAML:1.0
---
format_version: 1
cpu: "Some CPU, 4 cores, AVX2"
gpu: Some GPU
threads: [ 1, 4 ]
curve_count: 1
curves:
   -
      operation: blur
      intensity: 3.5e-02
      bytes: [ 1000., 1001000. ]
      resident: [ 1.0e-05, 1.1e-05 ]
      pinned: [ 2.0e-05, 4.0e-05 ]
      cpu:
         - [ 1.0e-06, 1.01e-04 ]
         - [ 1.0e-06, 2.6e-05 ]
      pageable:
         - [ 3.0e-05, 2.3e-04 ]
         - [ 3.0e-05, 8.0e-05 ]
)";

class Choice : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder_); }

    void TearDown() override {
        fs::remove_all(folder_);
        detail::adoptProfile(std::nullopt);
    }

    const fs::path& folder() const { return folder_; }

    std::string saved(const std::string& text) const {
        const fs::path path = folder_ / "profile.yml";
        std::ofstream(path, std::ios::binary) << text;
        return path;
    }

    static std::string ofThisCpu() {
        std::string text = kVersion1;
        const std::string other = "Some CPU, 4 cores, AVX2";
        return text.replace(text.find(other), other.size(), detail::cpuName());
    }

    static Decision blurring(Size size) {
        Mat dst;
        pixelops::blur(randomMat(size, CV_8U), dst, {3, 3});
        return lastDecision();
    }

private:
    fs::path folder_ = fs::temp_directory_path() / ("pixelops_test_" + std::to_string(getpid()));
};

TEST_F(Choice, IsTheCpuWithoutAProfile) {
    const Decision decision = blurring({640, 480});
    EXPECT_EQ(decision.backend, Backend::CPU);
    EXPECT_STREQ(decision.reason, "there is no profile");
}

TEST_F(Choice, ScopesNestAndBelongToOneThread) {
    const BackendScope outer(Backend::CPU);
    {
        const BackendScope inner(Backend::Auto);
        EXPECT_STREQ(blurring({8, 8}).reason, "there is no profile");
    }
    EXPECT_STREQ(blurring({8, 8}).reason, "a BackendScope asks for it");
    std::thread([] { EXPECT_STREQ(blurring({8, 8}).reason, "there is no profile"); }).join();
}

TEST_F(Choice, FollowsTheEnvironment) {
    // The variable is read once, so each value needs a process of its own.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto reasonWith = [](const char* value) {
        setenv("PIXELOPS_BACKEND", value, 1);
        std::cerr << refusalOf([] { std::cerr << blurring({8, 8}).reason; });
        std::exit(0);
    };
    EXPECT_EXIT(reasonWith("CPU"), testing::ExitedWithCode(0), "PIXELOPS_BACKEND asks for it");
    EXPECT_EXIT(reasonWith("gpu"), testing::ExitedWithCode(0),
                "is 'gpu'; it must be auto, cpu or cuda");
}

TEST_F(Choice, PredictsBetweenAndBeyondTheMeasurements) {
    const Profile profile = detail::readProfile(saved(kVersion1));
    const auto predict = [&](size_t bytes, double intensity, int threads) {
        return profile.predict({"blur", bytes, 0, intensity * static_cast<double>(bytes)}, threads)
            .value();
    };
    EXPECT_NEAR(predict(501000, 0.035, 1).cpu, 51e-6, 1e-12);
    EXPECT_NEAR(predict(1001000, 0.035, 2).cpu, 51e-6, 1e-12);
    EXPECT_NEAR(predict(1001000, 0.035, 64).pageable, 80e-6, 1e-12);
    EXPECT_NEAR(predict(3003000, 0.035, 4).pinned, 120e-6, 1e-12);
    EXPECT_NEAR(predict(50100, 0.35, 1).cpu, 51e-6, 1e-12);
    EXPECT_NEAR(predict(1001000, 0.35, 4).cpu, 260e-6, 1e-12);
    EXPECT_NEAR(predict(1001000, 0.35, 4).pinned, 40e-6, 1e-12);
    EXPECT_NEAR(predict(1001000, 3.5, 4).pinned, 110e-6, 1e-12);
    EXPECT_FALSE(profile.predict({"other", 1, 1, 1}, 1));
}

TEST_F(Choice, AProfileSurvivesSavingAndAFailedSave) {
    const Profile profile = detail::readProfile(saved(kVersion1));
    const fs::path path = folder() / "new" / "copy.yml";
    detail::writeProfile(profile, path);
    const Profile copy = detail::readProfile(path);
    EXPECT_EQ(std::tie(copy.cpu, copy.gpu, copy.threads),
              std::tie(profile.cpu, profile.gpu, profile.threads));
    const auto fields = [](const detail::Curves& c) {
        return std::tie(c.operation, c.intensity, c.bytes, c.resident, c.pinned, c.cpu, c.pageable);
    };
    EXPECT_EQ(fields(copy.curves.at(0)), fields(profile.curves.at(0)));

    EXPECT_REFUSED(detail::writeProfile(profile, path.parent_path()), "cannot write the profile");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 2);
    EXPECT_EQ(detail::readProfile(path).gpu, "Some GPU");
}

TEST_F(Choice, IgnoresADamagedOrForeignProfileInOneLine) {
    const std::string whole = ofThisCpu();
    const auto edited = [&](const std::string& from, const std::string& to) {
        return std::string(whole).replace(whole.find(from), from.size(), to);
    };
    std::vector<std::string> texts{kVersion1,
                                   "\x7f\x01 not a profile",
                                   edited("version: 1", "version: 2"),
                                   edited("2.0e-05", "-1"),
                                   edited("2.0e-05", ".nan"),
                                   edited("[ 1, 4 ]", "[ 4, 1 ]"),
                                   edited("1000., ", "")};
    for (size_t length = 0; length < whole.size() - 2; length += 7)
        texts.push_back(whole.substr(0, length));
    for (const std::string& text : texts) {
        ASSERT_TRUE(loadProfile(saved(whole)));
        testing::internal::CaptureStderr();
        const bool loaded = loadProfile(saved(text));
        const std::string log = testing::internal::GetCapturedStderr();
        ASSERT_FALSE(loaded) << text;
        EXPECT_THAT(log, HasSubstr("ignoring the profile"));
        EXPECT_EQ(std::count(log.begin(), log.end(), '\n'), 1) << log;
        EXPECT_STREQ(blurring({8, 8}).reason, "there is no profile");
    }
}

TEST_F(Choice, StaysOnTheCpuWhereItIsFasterOrTheDeviceIsAnother) {
    const detail::ThreadCount one(1);
    ASSERT_TRUE(loadProfile(saved(ofThisCpu())));
    const Decision small = blurring({32, 32});
    EXPECT_THAT(small.reason, HasSubstr("the CPU is faster"));
    EXPECT_LT(small.cpuSeconds, small.gpuSeconds);
    EXPECT_THAT(blurring({1920, 1080}).reason, HasSubstr("another GPU"));
}

}  // namespace
}  // namespace cv::pixelops::test
