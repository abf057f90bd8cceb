// What a sequence of periods can tell apart, and how.
#include <algorithm>

#include "fringe_plan.hpp"

namespace cv::pixelops::detail {
namespace {

//! Periods that were worked out to cover a range exactly still do after rounding.
constexpr double kCoverSlack = 1 + 1e-9;

//! A sum of the phases with whole weights, and its frequency in turns a pixel.
struct Beat {
    Vec3d weights;
    double frequency;
};

//! The slowest beat that is needed comes first, and one that halves the way from it to the shortest
//! period second.
std::array<Beat, 2> beatsOf(const std::vector<double>& periods, double range) {
    const auto beat = [&](Vec3d weights) {
        double frequency = 0;
        for (size_t i = 0; i < periods.size(); ++i)
            frequency += weights[static_cast<int>(i)] / periods[i];
        for (double& weight : weights.val) weight *= frequency < 0 ? -1 : 1;
        return Beat{weights, std::abs(frequency)};
    };
    if (periods.size() == 2) return {beat({-1, 1, 0}), beat({-1, 1, 0})};

    const std::array plain{beat({-1, 1, 0}), beat({0, -1, 1}), beat({-1, 0, 1})};
    Beat slowest = plain[0].frequency < plain[1].frequency ? plain[0] : plain[1];
    const Beat ofBeats = beat({1, -2, 1});
    if (slowest.frequency * range > kCoverSlack && ofBeats.frequency > 1e-6 * slowest.frequency &&
        ofBeats.frequency < slowest.frequency) {
        slowest = ofBeats;
    }
    const auto largerStep = [&](const Beat& middle) {
        return std::max(middle.frequency / slowest.frequency,
                        1 / (periods.back() * middle.frequency));
    };
    return {slowest, *std::ranges::min_element(plain, [&](const Beat& a, const Beat& b) {
                return largerStep(a) < largerStep(b);
            })};
}

int codeBitsOf(const FringeSequence& sequence, double range) {
    if (sequence.method != UNWRAP_GRAY_CODE) return 0;
    return std::ilogb(std::max(2 * (range - 1) / sequence.periods[0], 1.0)) + 1;
}

}  // namespace

void checkShifts(const Checks& checks, const PhaseShifts& shifts) {
    checks.requireWithin("shifts.first", shifts.first, -2 * CV_2PI, 2 * CV_2PI);
    if (shifts.direction != 1 && shifts.direction != -1)
        checks.refuse("shifts.direction", text(shifts.direction), "-1 or 1");
}

void checkPeriods(const Checks& checks, const FringeSequence& sequence) {
    checks.requireChoice("sequence.method", sequence.method, UNWRAP_GRAY_CODE + 1,
                         "UNWRAP_HIERARCHICAL, _HETERODYNE or _GRAY_CODE");
    checks.requireWithin("sequence.steps", sequence.steps, 3, kMaxSteps);
    const std::vector<double>& periods = sequence.periods;
    checks.requireWithin("the number of periods for this method",
                         static_cast<double>(periods.size()),
                         sequence.method == UNWRAP_HETERODYNE ? 2 : 1,
                         std::array{kMaxPeriods, 3, 1}[sequence.method]);
    for (const double period : periods) {
        checks.requireWithin("a period", period, 2, kMaxSide);
        if (std::count(periods.begin(), periods.end(), period) > 1)
            checks.refuse("a period", text(period) + " twice", "unlike the others");
    }
}

int framesOf(const FringeSequence& sequence, double range) {
    return static_cast<int>(sequence.periods.size()) * sequence.steps + codeBitsOf(sequence, range);
}

Unwrapping unwrappingOf(const Checks& checks, const FringeSequence& sequence) {
    checkPeriods(checks, sequence);
    checks.requireWithin("sequence.range", sequence.range, 1, kMaxSide);
    std::vector<double> periods = sequence.periods;
    std::ranges::sort(periods, std::greater());
    Unwrapping plan{Unwrapping::Method(sequence.method),
                    static_cast<int>(periods.size()),
                    codeBitsOf(sequence, sequence.range),
                    0,
                    {1},
                    {}};
    checks.requireWithin("the number of frames", framesOf(sequence, sequence.range), 3, kMaxFrames);
    if (plan.method == Unwrapping::GrayCode) return plan;

    double covered = periods[0];
    if (plan.method == Unwrapping::Heterodyne) {
        const std::array<Beat, 2> beats = beatsOf(periods, sequence.range);
        covered = 1 / beats[0].frequency;
        plan.ratios[0] = static_cast<float>(beats[1].frequency * covered);
        plan.ratios[1] = static_cast<float>(1 / (periods.back() * beats[1].frequency));
        for (int i = 0; i < 6; ++i)
            plan.beats[i / 3][i % 3] = static_cast<float>(beats[i / 3].weights[i % 3]);
    } else {
        for (int i = 1; i < plan.periods; ++i)
            plan.ratios[i] = static_cast<float>(periods[i - 1] / periods[i]);
    }
    if (sequence.range > covered * kCoverSlack) {
        checks.refuse("sequence.range", text(sequence.range),
                      format("at most the %.6g pixels that these periods cover", covered));
    }
    plan.middle = static_cast<float>((sequence.range - 1) / 2 / covered);
    return plan;
}

}  // namespace cv::pixelops::detail

int cv::pixelops::FringeSequence::frameCount() const {
    const detail::Checks checks("FringeSequence::frameCount");
    detail::checkPeriods(checks, *this);
    if (method == UNWRAP_GRAY_CODE)
        checks.requireWithin("sequence.range", range, 1, detail::kMaxSide);
    return detail::framesOf(*this, range);
}
