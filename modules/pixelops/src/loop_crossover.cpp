// The crossover report for a user's own function.
#include "opencv2/pixelops/loop.hpp"
#include "report/crossover.hpp"
#include "report/page.hpp"
#include "report/tables.hpp"
#include "runtime/arguments.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"

namespace cv::pixelops::detail {
namespace {

Workload workloadOf(const Loop& loop, const CrossoverParams& params) {
    const int inputs = std::max(loop.inputs, 1);
    Workload workload{params.name, 0, {}, inputs};
    workload.examples = params.examples;
    workload.shapeOf = [&loop](int input, Size size) {
        return Shape{size, loop.kind == Loop::kCoordinates ? CV_8UC3 : loop.inputTypes[input]};
    };
    workload.run = [&loop, inputs](const Arrays& arrays, cuda::Stream* stream) {
        if (loop.kind == Loop::kWindows)
            return runWindowLoop(loop, arrays[0], arrays[1], BORDER_DEFAULT, stream);
        if (loop.kind == Loop::kCoordinates) {
            return runCoordinateLoop(loop, arrays[0], arrays[1], {}, INTER_LINEAR, BORDER_CONSTANT,
                                     {}, stream);
        }
        LoopInputs src;
        std::copy_n(arrays.begin(), inputs, src.arrays);
        src.count = inputs;
        runPixelLoop(loop, src, arrays[inputs], stream);
    };
    return workload;
}

void checkParams(const CrossoverParams& params, int inputs) {
    Arguments arguments("measureCrossover");
    arguments.requireWithin("budget", params.budget, 1e-6, 60);
    arguments.requireWithin("widest", params.widest, ladderOfSizes().front().width, INT_MAX);
    if (params.name.empty()) arguments.refuse("name", "empty", "what the report is to call it");
    if (params.examples.empty()) return;
    if (const int count = static_cast<int>(params.examples.size()); count != inputs)
        arguments.refuse("the number of examples", text(count), "0 or " + text(inputs));
    for (int i = 0; i < inputs; ++i) arguments.input("examples", params.examples, i);
}

}  // namespace

CrossoverReport measureLoop(const Loop& loop, const CrossoverParams& params) {
    const Workload workload = workloadOf(loop, params);
    checkParams(params, workload.inputs);
    Results results;
    results.cpu = cpuName();
    results.opencv = getVersionString();
    if (loop.cuda != nullptr) {
        results.gpu = gpu::deviceName();
    } else if (!gpu::deviceName().empty()) {
        results.withoutGpu = "nvcc did not compile the function, so no crossover was measured.";
    }
    const bool hasGpu = !results.gpu.empty();

    Size headline;
    for (const Size size : ladderOfSizes()) {
        if (size.width > params.widest) break;
        if (size.width <= 1920) headline = size;
        Bench bench(workload, size, params.budget);
        for (const auto& [mode, threads] : crossoverModes(size, hasGpu))
            results.crossover.add(
                {params.name, nameOf(mode), "", size, threads, bench.time(mode, threads)});
    }
    Bench bench(workload, headline, params.budget);
    const auto addSpeed = [&](std::initializer_list<Mode> modes, int threads) {
        for (const Mode mode : modes)
            results.speed.add(
                {params.name, nameOf(mode), "", headline, threads, bench.time(mode, threads)});
    };
    for (const int threads : ladderOfThreads()) addSpeed({Mode::Cpu, Mode::CpuFloor}, threads);
    if (hasGpu) addSpeed({Mode::Kernel, Mode::KernelFloor}, 1);

    std::string lines = hasGpu ? "" : results.withoutGpu + "\n";
    for (const std::string& line : verdicts(results.crossover, params.name)) lines += line + "\n";
    return {lines, textReport(results), htmlReport(results)};
}

}  // namespace cv::pixelops::detail
