// Turns captures of projected fringes into a phase, a height picture and a point cloud.
#include <algorithm>
#include <iostream>

#include "files.hpp"
#include "options.hpp"
#include "output.hpp"
#include "relief.hpp"

namespace {

namespace pixelops = cv::pixelops;

const std::string kOptions =
    "{@captures   |<none>      | a folder of captures, or any number of files}"
    "{out         |scan        | writes OUT_phase.png, OUT_height.png and OUT.ply}"
    "{periods     |            | in projector pixels, with commas between (default: one unknown "
    "period)}"
    "{steps       |            | frames for each period (default: 4, or with no periods, all)}"
    "{range       |            | the projector's columns or rows, which periods need}"
    "{method      |hierarchical| hierarchical, heterodyne or gray}"
    "{horizontal  |            | the fringes lie along the rows}"
    "{shift       |0           | the first frame's shift, in degrees}"
    "{direction   |-1          | -1 or 1: whether the shifts fall or rise}"
    "{white       |0           | the saturated level, such as 4095 (default: the depth's)}"
    "{modulation  |8           | the least modulation, in 255ths of white}"
    "{linear      |            | do not estimate and remove the projector's gamma}"
    "{calibration |            | a cv::FileStorage file, for points in its units}" +
    sample::kBackendOption;

pixelops::FringeSequence sequenceOf(const sample::Options& options) {
    return {options.numbers("periods"), options.get<int>("steps", 4), options.get<double>("range"),
            options.choice<pixelops::UnwrapMethod>("method",
                                                   {{"hierarchical", pixelops::UNWRAP_HIERARCHICAL},
                                                    {"heterodyne", pixelops::UNWRAP_HETERODYNE},
                                                    {"gray", pixelops::UNWRAP_GRAY_CODE}}),
            options.flag("horizontal")};
}

void scan(const sample::Options& options) {
    const std::vector<std::string> paths = fringe::capturesIn(options.arguments());
    const bool isAbsolute = options.has("periods");
    if (!isAbsolute) options.refuse({"range", "method", "horizontal", "calibration"}, "--periods");
    const int count = static_cast<int>(paths.size());
    const pixelops::FringeSequence sequence =
        isAbsolute ? sequenceOf(options)
                   : pixelops::FringeSequence{{2}, options.get<int>("steps", std::max(count, 3))};
    const std::vector<cv::Mat> frames = fringe::loadCaptures(paths, sequence.frameCount());

    pixelops::PhaseParams params{
        {options.get<double>("shift") * CV_PI / 180, options.get<int>("direction")},
        options.get<double>("white"),
        options.get<double>("modulation") / 255};
    const auto shortest = std::ranges::min_element(sequence.periods) - sequence.periods.begin();
    const std::vector finest(frames.begin() + shortest * sequence.steps,
                             frames.begin() + (shortest + 1) * sequence.steps);
    cv::Mat wrapped;
    cv::Mat mask;
    pixelops::wrappedPhase(finest, wrapped, params, cv::noArray(), cv::noArray(), mask);
    if (cv::countNonZero(mask) == 0)
        throw std::runtime_error("no pixel shows a fringe; try a lower --modulation, or --white");
    if (!options.flag("linear")) {
        pixelops::estimatePhaseError(wrapped, params.errorTable, sequence.steps);
        pixelops::wrappedPhase(finest, wrapped, params);
    }

    cv::Mat points;
    if (options.has("calibration")) {
        pixelops::fringesToPoints(frames, points, sequence,
                                  fringe::loadCalibration(options.get<std::string>("calibration")),
                                  params);
    } else {
        cv::Mat unwrapped;
        if (isAbsolute) pixelops::absolutePhase(frames, unwrapped, sequence, params);
        points =
            fringe::relativePoints(isAbsolute ? unwrapped : fringe::unwrapSpatially(wrapped, mask));
    }

    const auto out = options.get<std::string>("out");
    sample::saveImage(out + "_height.png", fringe::heightPicture(points));
    sample::saveImage(out + "_phase.png", fringe::phasePicture(wrapped));
    std::cout << fringe::saveCloud(out + ".ply", points) << " points\n";
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Measures a surface from captures of fringes.", kOptions, scan);
}
