// Benchmarks as GoogleTest cases, whose XML OpenCV's perf tools read.
#pragma once

#include "report/results.hpp"
#include "workloads.hpp"

namespace cv::pixelops::perf {

using namespace detail;  // NOLINT(google-build-using-namespace): the benchmarks are built on it

struct Settings {
    double budget = 0;  //!< Seconds for one timing.
    int widest = 0;     //!< Of the crossover's sizes.
    bool hasGpu = false;
};

//! Registers the case `<suite>_<workload>.<mode>/<n>`. `label` says what it times.
void addCase(const std::string& suite, const Workload& workload, const Measurement& label,
             double budget, const std::function<Timing(Bench&)>& measure);

//! The same, for one of Bench's own modes.
void addCase(const std::string& suite, const Workload& workload, Size size, Mode mode, int threads,
             double budget);

//! Frees what the last case left for the next, before CUDA shuts down.
void releaseArrays();

//! Registers a case that reports its findings itself.
void addStudy(const std::string& suite, const std::string& name, const std::function<void()>& body);

//! Prints a finding of a study, and records it.
void report(const std::string& key, const std::string& finding);

void addSpeedCases(const Settings& settings);
void addCrossoverCases(const Settings& settings);
void addChoiceCases(const Settings& settings);
void addOverheadCases(const Settings& settings);

}  // namespace cv::pixelops::perf
