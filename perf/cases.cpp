#include "cases.hpp"

#include <gtest/gtest.h>

#include <iostream>

#include "report/tables.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::perf {
namespace {

// Making random arrays takes longer than most timings, so neighbouring cases share them.
std::unique_ptr<Bench> sharedBench;

class Case : public testing::Test {
public:
    explicit Case(std::function<void()> body) : body_(std::move(body)) {}

private:
    void TestBody() override { body_(); }

    std::function<void()> body_;
};

Bench& benchFor(const Workload& workload, Size size, double budget) {
    static Size sharedSize;
    static std::string sharedName;
    if (!sharedBench || size != sharedSize || workload.name != sharedName) {
        sharedBench.reset();
        sharedBench = std::make_unique<Bench>(workload, size, budget);
        sharedSize = size;
        sharedName = workload.name;
    }
    return *sharedBench;
}

void record(const Measurement& label, const Timing& timing, const Load& load) {
    const auto put = [](const char* key, const std::string& value) {
        Case::RecordProperty(key, value);
    };
    // OpenCV's tools want whole ticks, so a tick is a picosecond.
    put("frequency", "1000000000000");
    for (const auto& [key, seconds] : {std::pair("min", timing.min),
                                       {"median", timing.median},
                                       {"mean", timing.mean},
                                       {"gmean", timing.gmean},
                                       {"stddev", timing.stddev}}) {
        put(key, format("%.0f", seconds * 1e12));
    }
    put("gstddev", format("%.6f", timing.gstddev));
    put("samples", text(timing.samples));
    put("outliers", text(timing.outliers));
    put("bytesIn", std::to_string(load.bytesIn));
    put("bytesOut", std::to_string(load.bytesOut));

    put("workload", label.workload);
    put("mode", label.mode);
    put("peer", label.peer);
    put("width", text(label.size.width));
    put("height", text(label.size.height));
    put("threads", text(label.threads));
    put("targetOverPeer", text(label.targetOverPeer));
    put("targetOverFloor", text(label.targetOverFloor));
}

// The analyzer cannot see that GoogleTest keeps what it is given here, and would report a leak.
void add([[maybe_unused]] const std::string& suite, [[maybe_unused]] const std::string& name,
         [[maybe_unused]] const char* parameters,
         [[maybe_unused]] const std::function<void()>& body) {
#ifndef __clang_analyzer__
    testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, parameters, __FILE__, __LINE__,
                          [=]() -> Case* { return new Case(body); });
#endif
}

}  // namespace

void addCase(const std::string& suite, const Workload& workload, const Measurement& label,
             double budget, const std::function<Timing(Bench&)>& measure) {
    static int number = 0;
    const std::string who = label.peer.empty() ? "pixelops" : label.peer;
    const std::string parameters =
        format("(%s, %d, %s)", text(label.size).c_str(), label.threads, who.c_str());
    add(suite + "_" + workload.name,
        label.mode + (label.peer.empty() ? "/" : "_peer/") + text(number++), parameters.c_str(),
        [=] {
            Bench& bench = benchFor(workload, label.size, budget);
            try {
                record(label, measure(bench), bench.load());
            } catch (const Exception& refusal) {
                if (label.peer.empty()) throw;
                std::cerr << label.peer << " refuses " << workload.name << ": " << refusal.err
                          << "\n";
            }
        });
}

void addCase(const std::string& suite, const Workload& workload, Size size, Mode mode, int threads,
             double budget) {
    addCase(suite, workload, {workload.name, nameOf(mode), "", size, threads, {}}, budget,
            [=](Bench& bench) { return bench.time(mode, threads); });
}

void releaseArrays() {
    sharedBench.reset();
}

void addStudy(const std::string& suite, const std::string& name,
              const std::function<void()>& body) {
    add(suite, name, nullptr, body);
}

void report(const std::string& key, const std::string& finding) {
    testing::Test::RecordProperty(key, finding);
    std::cout << key << ": " << finding << "\n" << std::flush;
}

}  // namespace cv::pixelops::perf
