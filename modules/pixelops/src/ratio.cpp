#include "math/ratio.hpp"

#include "fringe_plan.hpp"

namespace cv::pixelops::detail {
namespace {

void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                    OutputArray sector, OutputArray sorted, cuda::Stream* stream) {
    Call call("threeStepRatio", stream);
    const Array& first = call.input("i1", i1);
    checkFrameType(call, first);
    call.uses(first);
    for (const Array* frame : {&call.input("i2", i2), &call.input("i3", i3)}) {
        call.requireShape(*frame, first.size, first.type, "like i1");
        call.uses(*frame);
    }
    call.uses(call.output("phase", phase, first.size, CV_32FC1));
    call.uses(call.optionalOutput("sector", sector, first.size, CV_8UC1));
    call.uses(call.optionalOutput("sorted", sorted, first.size, CV_MAKETYPE(first.depth(), 3)));

    const int bytes =
        3 * first.pixelBytes() * (sorted.needed() ? 2 : 1) + (sector.needed() ? 5 : 4);
    call.run(RatioPlan{Depth(first.depth())},
             Work::ofPoints(first.size.height, 0.04 * bytes * first.pixels()));
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                                  OutputArray sector, OutputArray sorted) {
    detail::threeStepRatio(i1, i2, i3, phase, sector, sorted, nullptr);
}

void cv::cuda::threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                              OutputArray sector, OutputArray sorted, Stream& stream) {
    pixelops::detail::threeStepRatio(i1, i2, i3, phase, sector, sorted, &stream);
}
