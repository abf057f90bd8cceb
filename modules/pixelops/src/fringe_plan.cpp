#include "fringe_plan.hpp"

#include <algorithm>
#include <numeric>

namespace cv::pixelops::detail {
namespace {

//! The indices of the periods, from the longest to the shortest.
std::vector<int> longestFirst(const std::vector<double>& periods) {
    std::vector<int> order(periods.size());
    // NOLINTNEXTLINE(modernize-use-ranges): the libstdc++ of Debian for Arm lacks ranges::iota.
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](int a, int b) { return periods[a] > periods[b]; });
    return order;
}

void takeErrorTable(const Checks& checks, const Mat& table, Decoding& decoding) {
    if (table.empty()) return;
    decoding.errorCount = table.checkVector(1, CV_32F, false);
    if (decoding.errorCount < 1 || decoding.errorCount > kMaxErrors) {
        checks.refuse("params.errorTable",
                      text(Size(table.cols, table.rows)) + " " + typeToString(table.type()),
                      "up to " + text(kMaxErrors) + " of CV_32FC1 in a row");
    }
    for (int i = 0; i <= decoding.errorCount; ++i) {
        const float error = table.at<float>(i % decoding.errorCount);
        checks.requireWithin("an entry of params.errorTable", error, -CV_2PI, CV_2PI);
        decoding.errors[i] = static_cast<float>(error / CV_2PI);
    }
}

}  // namespace

void checkFrameType(const Arguments& arguments, const Array& frame) {
    if (frame.type != CV_8UC1 && frame.type != CV_16UC1 && frame.type != CV_32FC1)
        arguments.refuseType(frame, "CV_8UC1, CV_16UC1 or CV_32FC1");
}

void FringeCall::requireLength(const char* name, InputArrayOfArrays list, int length) const {
    const int given = listLength(name, list);
    if (given != length)
        refuse(name, "a list of " + text(given), "of the sequence's " + text(length));
}

void FringeCall::usesBeside(const Array& array, int type) {
    if (first_ == nullptr) first_ = &array;
    if (array.type != type) refuseType(array, typeToString(type));
    if (array.size != size())
        refuse(array.label(), text(array.size), text(size()) + ", like " + first_->label());
    uses(array);
    ++plan_.output;
}

void FringeCall::usesFrame(const Array& frame) {
    if (firstFrame_ == nullptr) {
        checkFrameType(*this, frame);
        firstFrame_ = &frame;
        plan_.depth = Depth(frame.depth());
    }
    usesBeside(frame, firstFrame_->type);
}

void FringeCall::setDecoding(int steps, const PhaseParams& params) {
    checkShifts(*this, params.shifts);
    requireWithin("params.whiteLevel", params.whiteLevel, 0, 1e18);
    requireWithin("params.minModulation", params.minModulation, 0, 1);
    const bool isFloat = plan_.depth == Depth::F32;
    const double white = params.whiteLevel > 0 ? params.whiteLevel : whiteOf(firstFrame_->depth());

    Decoding& decoding = plan_.decoding;
    takeErrorTable(*this, params.errorTable, decoding);
    for (int k = 1; k < steps && steps != kPairedSteps; ++k) {
        const double shift = params.shifts.first + params.shifts.direction * CV_2PI * k / steps;
        decoding.cosines[k] = static_cast<float>(2 * std::cos(shift) / steps);
        decoding.sines[k] = static_cast<float>(-2 * std::sin(shift) / steps);
    }
    decoding.steps = steps;
    decoding.usesRatio = steps == 3 && params.useRatio;
    decoding.shiftSign = static_cast<float>(-params.shifts.direction);
    decoding.shiftOffset = static_cast<float>(std::remainder(-params.shifts.first / CV_2PI, 1));
    // A modulation that is exactly the least stays valid, however the sums round.
    const double least = params.minModulation * white * (1 - 1e-6);
    decoding.leastSquaredModulation = std::max(static_cast<float>(least * least), FLT_MIN);
    decoding.white = isFloat && params.whiteLevel == 0 ? INFINITY : static_cast<float>(white);
}

void FringeCall::fromOneFringe(InputArrayOfArrays frames, const PhaseParams& params) {
    const int steps = listLength("frames", frames);
    requireWithin("the number of frames", steps, 3, kMaxSteps);
    for (int k = 0; k < steps; ++k) usesFrame(input("frames", frames, k));
    setDecoding(steps, params);
}

void FringeCall::fromFrames(InputArrayOfArrays frames, const FringeSequence& sequence,
                            const PhaseParams& params) {
    plan_.unwrapping = unwrappingOf(*this, sequence);
    const int fringeFrames = plan_.unwrapping.periods * sequence.steps;
    requireLength("frames", frames, framesOf(sequence, sequence.range));
    for (const int period : longestFirst(sequence.periods)) {
        for (int k = 0; k < sequence.steps; ++k)
            usesFrame(input("frames", frames, period * sequence.steps + k));
    }
    for (int bit = 0; bit < plan_.unwrapping.codeBits; ++bit)
        usesFrame(input("frames", frames, fringeFrames + bit));
    setDecoding(sequence.steps, params);
}

void FringeCall::fromPhases(InputArrayOfArrays phases, const FringeSequence& sequence,
                            InputArrayOfArrays codeFrames, InputArray brightness) {
    plan_.from = FringePlan::WrappedPhases;
    plan_.unwrapping = unwrappingOf(*this, sequence);
    requireLength("phases", phases, plan_.unwrapping.periods);
    for (const int period : longestFirst(sequence.periods))
        usesBeside(input("phases", phases, period), CV_32FC1);
    if (plan_.unwrapping.codeBits == 0) return;
    requireLength("codeFrames", codeFrames, plan_.unwrapping.codeBits);
    for (int bit = 0; bit < plan_.unwrapping.codeBits; ++bit)
        usesFrame(input("codeFrames", codeFrames, bit));
    usesBeside(input("brightness", brightness), CV_32FC1);
}

void FringeCall::fromAbsolutePhase(InputArray phase) {
    plan_.from = FringePlan::AbsolutePhase;
    usesBeside(input("phase", phase), CV_32FC1);
}

void FringeCall::to(FringePlan::Output kind, const char* name, OutputArray dst) {
    plan_.to = kind;
    uses(output(name, dst, size(), kind == FringePlan::Points ? CV_32FC3 : CV_32FC1));
}

void FringeCall::finish() {
    const int fringes =
        plan_.from == FringePlan::Frames ? std::max(plan_.unwrapping.periods, 1) : 0;
    const bool needsPlaces = plan_.to == FringePlan::Points;
    const double perPixel = 0.1 + 0.06 * plan_.output + 0.25 * fringes +
                            (needsPlaces ? 0.4 + 0.3 * plan_.triangulation.lens.iterations : 0);
    run(plan_, {size().height, perPixel * first_->pixels(), 1, 1, !needsPlaces});
}

}  // namespace cv::pixelops::detail
