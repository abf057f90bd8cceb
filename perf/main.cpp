// Runs the benchmarks. pixelops_report turns their XML into tables and a page.
#include <gtest/gtest.h>

#include <iostream>
#include <opencv2/core/utility.hpp>

#include "cases.hpp"
#include "options.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"

namespace cv::pixelops::perf {
namespace {

constexpr const char* kAbout =
    "Suites for --gtest_filter: Speed_*, Crossover_* (these two by default), Matrix_*, Shapes_*, "
    "Choice.*, Overhead.*";

constexpr const char* kOptions =
    "{budget  | 0.03 | the most seconds for one timing, unless a few calls take longer}"
    "{widest  | 7680 | the crossover leaves out sizes wider than this}"
    "{verbose |      | print every timing}";

class Progress : public testing::EmptyTestEventListener {
public:
    explicit Progress(bool verbose) : verbose_(verbose) {}

    void OnTestSuiteStart(const testing::TestSuite& suite) override {
        const int all = testing::UnitTest::GetInstance()->test_to_run_count();
        if (!verbose_) std::cerr << format("[%3d%%] %s\n", 100 * done_ / all, suite.name());
    }

    void OnTestPartResult(const testing::TestPartResult& result) override {
        if (result.failed()) std::cerr << result.message() << "\n";
    }

    void OnTestEnd(const testing::TestInfo& test) override {
        ++done_;
        const testing::TestResult& result = *test.result();
        for (int i = 0; verbose_ && i < result.test_property_count(); ++i) {
            const testing::TestProperty& property = result.GetTestProperty(i);
            if (property.key() != std::string("median")) continue;
            std::cout << format("%s.%s %s %.2f us\n", test.test_suite_name(), test.name(),
                                test.value_param(), std::stod(property.value()) / 1e6);
        }
    }

private:
    bool verbose_;
    int done_ = 0;
};

void describeMachine(const Settings& settings) {
    testing::Test::RecordProperty("cpu", cpuName());
    testing::Test::RecordProperty("opencv", getVersionString());
    if (!settings.hasGpu) return;
    TickMeter context;
    context.start();
    cuda::Stream::Null().waitForCompletion();
    context.stop();
    testing::Test::RecordProperty("contextSeconds", format("%.6f", context.getTimeSec()));
    testing::Test::RecordProperty("gpu", gpu::deviceName());
}

int run(const sample::Options& options) {
    const Settings settings{options.get<double>("budget"), options.get<int>("widest"),
                            cuda::getCudaEnabledDeviceCount() > 0};
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Progress(options.flag("verbose")));

    describeMachine(settings);
    addSpeedCases(settings);
    addCrossoverCases(settings);
    addChoiceCases(settings);
    addOverheadCases(settings);
    const int status = RUN_ALL_TESTS();
    releaseArrays();
    if (testing::UnitTest::GetInstance()->test_to_run_count() > 0) return status;
    std::cerr << "no benchmark matches; the workloads are:\n";
    for (const Workload& workload : workloads()) std::cerr << "  " << workload.name << "\n";
    return 2;
}

}  // namespace
}  // namespace cv::pixelops::perf

int main(int argc, char** argv) {
    namespace perf = cv::pixelops::perf;
    testing::GTEST_FLAG(filter) = "Speed_*:Crossover_*";
    testing::InitGoogleTest(&argc, argv);
    int status = 0;
    const int refusal = sample::run(argc, argv, perf::kAbout, perf::kOptions,
                                    [&](const auto& options) { status = perf::run(options); });
    return refusal != 0 ? refusal : status;
}
