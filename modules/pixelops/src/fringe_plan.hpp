// The parts of a fringe call: each checks its arguments, declares its views and fills in its plan.
#pragma once

#include "math/fringe.hpp"
#include "opencv2/pixelops/fringe.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {

void checkFrameType(const Arguments& arguments, const Array& frame);

void checkShifts(const Checks& checks, const PhaseShifts& shifts);

//! Checks all but the range.
void checkPeriods(const Checks& checks, const FringeSequence& sequence);

//! Refuses periods that do not cover the range.
Unwrapping unwrappingOf(const Checks& checks, const FringeSequence& sequence);

//! The sequence's frames, with those of any Gray code that covers `range`.
int framesOf(const FringeSequence& sequence, double range);

class FringeCall : public Call {
public:
    using Call::Call;

    //! One of these gives the input.
    void fromOneFringe(InputArrayOfArrays frames, const PhaseParams& params);
    void fromFrames(InputArrayOfArrays frames, const FringeSequence& sequence,
                    const PhaseParams& params);
    void fromPhases(InputArrayOfArrays phases, const FringeSequence& sequence,
                    InputArrayOfArrays codeFrames, InputArray brightness);
    void fromAbsolutePhase(InputArray phase);

    //! Declares another input, of the same size as the first.
    void usesBeside(const Array& array, int type);

    //! Declares the first output.
    void to(FringePlan::Output kind, const char* name, OutputArray dst);

    void finish();

    Size size() const { return first_->size; }
    FringePlan& plan() { return plan_; }

private:
    void usesFrame(const Array& frame);
    void requireLength(const char* name, InputArrayOfArrays list, int length) const;
    void setDecoding(int steps, const PhaseParams& params);

    FringePlan plan_{};
    const Array* first_ = nullptr;
    const Array* firstFrame_ = nullptr;
};

}  // namespace cv::pixelops::detail
