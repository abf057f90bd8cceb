// A user's own function as an operation. Its kernels were compiled in the user's program.
#include "opencv2/pixelops/loop.hpp"

#include <chrono>

#include "neighbourhood.hpp"
#include "warp.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr float kGuessedNanoseconds = 1;
constexpr double kLeastTimedNanoseconds = 1000;

struct LoopPlan {
    const Loop& loop;
    Neighbourhood around{};

    LoopViews on(const View* views) const {
        return {views, {views[0], -around.read.x, -around.read.y, around.border}};
    }
};

//! Nothing tells what a user's function costs but timing it.
void computeOnCpu(const void* erased, Tier tier, const View* views, Rows rows) {
    const auto& plan = *static_cast<const LoopPlan*>(erased);
    const Loop& loop = plan.loop;
    const auto compute = tier == Tier::Baseline ? loop.baseline : loop.avx2;
    const double pixels = 1.0 * rows.count() * views[loop.inputs].cols;
    const float known = loop.nanosecondsPerPixel->load(std::memory_order_relaxed);
    if (known > 0 && known * pixels < kLeastTimedNanoseconds)
        return compute(loop.function, plan.on(views), rows);
    const auto start = std::chrono::steady_clock::now();
    compute(loop.function, plan.on(views), rows);
    const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
    const auto cost = static_cast<float>(spent.count() / pixels);
    // Threads share the figure, so it is written only when it is well out.
    if (cost > 2 * known || cost < known / 2)
        loop.nanosecondsPerPixel->store(cost, std::memory_order_relaxed);
}

void queueOnGpu(const void* erased, const View* views, Rows rows, CudaStream stream) {
    const auto& plan = *static_cast<const LoopPlan*>(erased);
    plan.loop.cuda(plan.loop.function, plan.on(views), rows, stream);
}

void queueSampling(const void* erased, const PlainSampling& sampling, const View& dst, Rows rows,
                   CudaStream stream) {
    const Loop& loop = static_cast<const LoopPlan*>(erased)->loop;
    loop.samplePlainly(loop.function, sampling, dst, rows, stream);
}

double nanosecondsPerPixel(const Loop& loop) {
    const float known = loop.nanosecondsPerPixel->load(std::memory_order_relaxed);
    return known > 0 ? known : kGuessedNanoseconds;
}

void requireKernel(const Call& call, const Loop& loop) {
    if (kHasCuda && loop.cuda == nullptr && call.isBoundForGpu())
        call.refuse("function", "compiled for the CPU alone", "in a file that nvcc compiles");
}

void run(Call& call, const LoopPlan& plan, OutputArray dst, Size size, Work work) {
    const Array& out = call.output("dst", dst, size, plan.loop.outputType);
    call.uses(out);
    requireKernel(call, plan.loop);
    work.rows = size.height;
    work.nanoseconds = nanosecondsPerPixel(plan.loop) * out.pixels();
    call.stage({&plan, computeOnCpu, queueOnGpu}, work);
    call.run();
}

}  // namespace

void runPixelLoop(const Loop& loop, const LoopInputs& src, OutputArray dst, cuda::Stream* stream) {
    Call call("mapPixels", stream);
    if (src.count != loop.inputs)
        call.refuse("the number of inputs", text(src.count),
                    text(loop.inputs) + ", as the function takes");
    Size size;
    for (int i = 0; i < src.count; ++i) {
        const Array& in = call.input(
            src.count == 1 ? "src" : std::array{"src[0]", "src[1]", "src[2]", "src[3]"}[i],
            src.arrays[i]);
        if (i == 0) size = in.size;
        call.requireShape(in, in.size, loop.inputTypes[i], "as the function takes");
        call.requireShape(in, size, in.type, "like src[0]");
        call.uses(in);
    }
    Work work;
    work.pointwise = !loop.readsLocation;
    work.worksInPlace = true;
    run(call, {loop}, dst, size, work);
}

void runWindowLoop(const Loop& loop, InputArray src, OutputArray dst, int borderType,
                   cuda::Stream* stream) {
    Call call("mapWindows", stream);
    const Array& in = call.input("src", src);
    call.requireShape(in, in.size, loop.inputTypes[0], "as the function's Window has");
    Work work;
    work.readsInPieces = true;
    run(call, {loop, usesNeighbourhood(call, in, loop.radius, borderType)}, dst, in.size, work);
}

void runCoordinateLoop(const Loop& loop, InputArray src, OutputArray dst, Size dsize,
                       int interpolation, int borderType, const Scalar& borderValue,
                       cuda::Stream* stream) {
    Call call("mapCoordinates", stream);
    const Array& in = call.input("src", src);
    const Sampling sampling = samplingFor(call, in, "interpolation", interpolation, borderValue);
    call.requireChoice("borderType", borderType, BORDER_REFLECT_101 + 1,
                       "BORDER_CONSTANT, _REPLICATE, _REFLECT, _REFLECT_101 or _WRAP");
    if (dsize == Size()) dsize = in.size;
    call.requireSize("dsize", dsize);
    const Array& out = call.output("dst", dst, dsize, in.type);
    requireKernel(call, loop);
    const LoopPlan plan{loop};
    sampleAt(call, in, out, {{&plan, computeOnCpu, queueOnGpu}, queueSampling},
             nanosecondsPerPixel(loop), sampling, static_cast<Border>(borderType));
}

}  // namespace cv::pixelops::detail
