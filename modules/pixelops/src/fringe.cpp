#include <numeric>

#include "fringe_plan.hpp"
#include "math/histogram.hpp"
#include "math/patterns.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr double kLeastPartPixels = 16384;
constexpr int kMostParts = 128;

void generateFringes(OutputArrayOfArrays patterns, Size size, const FringeSequence& sequence,
                     double gamma, const PhaseShifts& shifts, int depth, cuda::Stream* stream) {
    Call call("generateFringes", stream);
    call.requireSize("size", size);
    checkPeriods(call, sequence);
    if (sequence.range != 0) unwrappingOf(call, sequence);
    call.requireWithin("gamma", gamma, 0.1, 10);
    checkShifts(call, shifts);
    if (depth != CV_8U && depth != CV_16U) call.refuse("depth", text(depth), "CV_8U or CV_16U");

    const int periods = static_cast<int>(sequence.periods.size());
    const int length = sequence.horizontal ? size.height : size.width;
    PatternPlan plan{{},
                     fixedTurn(shifts.first / CV_2PI),
                     fixedTurn(1.0 * shifts.direction / sequence.steps),
                     // A pixel on a code's edge belongs to the half that it starts.
                     2 * (1 + 1e-12) / sequence.periods[0],
                     sequence.steps,
                     periods * sequence.steps,
                     framesOf(sequence, sequence.range != 0 ? sequence.range : length),
                     static_cast<float>(1 / gamma),
                     Depth(depth)};
    call.requireWithin("the number of frames", plan.frames, 3, kMaxFrames);
    for (int i = 0; i < periods; ++i) plan.turnsPerPixel[i] = fixedTurn(1 / sequence.periods[i]);
    call.resizeList("patterns", patterns, plan.frames);
    const Array& levels = call.temporary({length, plan.frames}, depth);
    call.uses(levels);
    call.stage(plan, {ceilDiv(length, PatternPlan::kRun), 3 * levels.pixels()});
    for (int i = 0; i < plan.frames; ++i)
        call.uses(call.output("patterns", patterns, i, size, depth));
    call.uses(levels);
    call.run(SpreadPlan{plan.frames, plan.depth, sequence.horizontal},
             {size.height, 0.04 * plan.frames * size.width * size.height});
}

void wrappedPhase(InputArrayOfArrays frames, OutputArray phase, const PhaseParams& params,
                  OutputArray brightness, OutputArray modulation, OutputArray mask,
                  cuda::Stream* stream) {
    FringeCall call("wrappedPhase", stream);
    call.fromOneFringe(frames, params);
    call.to(FringePlan::Wrapped, "phase", phase);
    call.uses(call.optionalOutput("brightness", brightness, call.size(), CV_32FC1));
    call.uses(call.optionalOutput("modulation", modulation, call.size(), CV_32FC1));
    call.uses(call.optionalOutput("mask", mask, call.size(), CV_8UC1));
    call.finish();
}

//! The true phase at a bin's edge is in proportion to the count below it.
Mat errorsFrom(const Mat& counts, int steps) {
    const int bins = counts.cols / steps;
    std::vector<double> folded(bins);
    for (int i = 0; i < counts.rows * steps; ++i) {
        for (int bin = 0; bin < bins; ++bin) folded[bin] += counts.ptr<int>()[i * bins + bin];
    }
    const double total = std::accumulate(folded.begin(), folded.end(), 0.0);
    if (total == 0)
        Checks("estimatePhaseError")
            .refuse("phase", "without a value from 0 to 2 pi", "a wrapped phase with some");

    std::vector<double> errors(bins);
    double error = 0;
    double mean = 0;
    for (int bin = 0; bin < bins; ++bin) {
        const double change = 1.0 / bins - folded[bin] / total;
        errors[bin] = error;
        mean += (error + change / 2) * folded[bin] / total;
        error += change;
    }
    Mat_<float> table(1, counts.cols);
    for (int i = 0; i < table.cols; ++i)
        table(i) = static_cast<float>((errors[i % bins] - mean) * CV_2PI / steps);
    return table;
}

void estimatePhaseError(InputArray phase, OutputArray table, int steps, cuda::Stream* stream) {
    Call call("estimatePhaseError", stream);
    const Array& in = call.input("phase", phase);
    if (in.type != CV_32FC1) call.refuseType(in, "CV_32FC1");
    if (!table.needed()) call.refuse("table", "noArray()", "an array");
    call.requireWithin("steps", steps, 3, kMaxSteps);
    const HistogramPlan plan{kMaxErrors / steps * steps,
                             std::clamp(cvRound(in.pixels() / kLeastPartPixels), 1,
                                        std::min(kMostParts, in.size.height))};
    Mat counts;
    const _OutputArray countsArray(counts);
    call.uses(in, RowMap::all());
    call.uses(call.output("counts", countsArray, {plan.bins, plan.parts}, CV_32SC1));
    call.run(plan, {plan.parts, 0.4 * in.pixels()});
    if (table.isGpuMat()) return table.getGpuMatRef().upload(errorsFrom(counts, steps));
    errorsFrom(counts, steps).copyTo(table);
}

void unwrapPhase(InputArrayOfArrays phases, OutputArray dst, const FringeSequence& sequence,
                 InputArrayOfArrays codeFrames, InputArray brightness, cuda::Stream* stream) {
    FringeCall call("unwrapPhase", stream);
    call.fromPhases(phases, sequence, codeFrames, brightness);
    call.to(FringePlan::Absolute, "dst", dst);
    call.finish();
}

void absolutePhase(InputArrayOfArrays frames, OutputArray dst, const FringeSequence& sequence,
                   const PhaseParams& params, cuda::Stream* stream) {
    FringeCall call("absolutePhase", stream);
    call.fromFrames(frames, sequence, params);
    call.to(FringePlan::Absolute, "dst", dst);
    call.finish();
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::generateFringes(OutputArrayOfArrays patterns, Size size,
                                   const FringeSequence& sequence, double gamma,
                                   const PhaseShifts& shifts, int depth) {
    detail::generateFringes(patterns, size, sequence, gamma, shifts, depth, nullptr);
}

void cv::cuda::generateFringes(OutputArrayOfArrays patterns, Size size,
                               const pixelops::FringeSequence& sequence, double gamma,
                               const pixelops::PhaseShifts& shifts, int depth, Stream& stream) {
    pixelops::detail::generateFringes(patterns, size, sequence, gamma, shifts, depth, &stream);
}

void cv::pixelops::wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                                const PhaseParams& params, OutputArray brightness,
                                OutputArray modulation, OutputArray mask) {
    detail::wrappedPhase(frames, phase, params, brightness, modulation, mask, nullptr);
}

void cv::cuda::wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                            const pixelops::PhaseParams& params, OutputArray brightness,
                            OutputArray modulation, OutputArray mask, Stream& stream) {
    pixelops::detail::wrappedPhase(frames, phase, params, brightness, modulation, mask, &stream);
}

void cv::pixelops::estimatePhaseError(InputArray phase, OutputArray table, int steps) {
    detail::estimatePhaseError(phase, table, steps, nullptr);
}

void cv::cuda::estimatePhaseError(InputArray phase, OutputArray table, int steps, Stream& stream) {
    pixelops::detail::estimatePhaseError(phase, table, steps, &stream);
}

void cv::pixelops::unwrapPhase(InputArrayOfArrays phases, OutputArray dst,
                               const FringeSequence& sequence, InputArrayOfArrays codeFrames,
                               InputArray brightness) {
    detail::unwrapPhase(phases, dst, sequence, codeFrames, brightness, nullptr);
}

void cv::cuda::unwrapPhase(InputArrayOfArrays phases, OutputArray dst,
                           const pixelops::FringeSequence& sequence, InputArrayOfArrays codeFrames,
                           InputArray brightness, Stream& stream) {
    pixelops::detail::unwrapPhase(phases, dst, sequence, codeFrames, brightness, &stream);
}

void cv::pixelops::absolutePhase(InputArrayOfArrays frames, OutputArray dst,
                                 const FringeSequence& sequence, const PhaseParams& params) {
    detail::absolutePhase(frames, dst, sequence, params, nullptr);
}

void cv::cuda::absolutePhase(InputArrayOfArrays frames, OutputArray dst,
                             const pixelops::FringeSequence& sequence,
                             const pixelops::PhaseParams& params, Stream& stream) {
    pixelops::detail::absolutePhase(frames, dst, sequence, params, &stream);
}
