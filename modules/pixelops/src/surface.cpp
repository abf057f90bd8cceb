#include <algorithm>

#include "opencv2/pixelops/surface.hpp"

#include "fringe_plan.hpp"
#include "lens.hpp"

namespace cv::pixelops::detail {
namespace {

void toHeight(FringeCall& call, InputArray reference, OutputArray height,
              const HeightParams& params) {
    const Array& model = call.input("reference", reference);
    if (model.type != CV_32FC1 && model.type != CV_32FC4)
        call.refuseType(model, "a phase as CV_32FC1, or coefficients as CV_32FC4");
    call.usesBeside(model, model.type);
    const bool isFitted = model.type == CV_32FC4;
    if (!isFitted) {
        call.requirePositive("standOff", params.standOff);
        call.requirePositive("the length of baseline", std::abs(params.baseline));
        call.requirePositive("frequency", params.frequency);
        call.plan().plane[0] =
            static_cast<float>(CV_2PI * params.frequency * params.baseline / params.standOff);
        call.plan().plane[1] = static_cast<float>(1 / params.standOff);
    }
    call.to(isFitted ? FringePlan::FittedHeight : FringePlan::HeightOverPlane, "height", height);
    call.finish();
}

void checkCalibration(const Checks& checks, const ScannerCalibration& rig) {
    for (const auto& [name, matrix] :
         {std::pair("cameraMatrix", rig.cameraMatrix), {"projectorMatrix", rig.projectorMatrix}}) {
        if (matrix(0, 0) > 0 && matrix(1, 1) > 0 && matrix(2, 2) == 1 && norm(matrix) < FLT_MAX)
            continue;
        checks.refuse(name,
                      format("of diagonal (%g, %g, %g)", matrix(0, 0), matrix(1, 1), matrix(2, 2)),
                      "finite, with two focal lengths and a 1 there");
    }
    if (!(norm(rig.rotation * rig.rotation.t() - Matx33d::eye()) < 0.01 &&
          determinant(rig.rotation) > 0))
        checks.refuse("rotation", "a mirror, or not orthonormal", "a rotation matrix");
    checks.requirePositive("the length of translation", norm(rig.translation));
}

void toPoints(FringeCall& call, OutputArray points, const FringeSequence& sequence,
              const ScannerCalibration& rig) {
    checkPeriods(call, sequence);
    checkCalibration(call, rig);
    Triangulation& plan = call.plan().triangulation;
    const Matx33d& camera = rig.cameraMatrix;
    for (int i = 0; i < 2; ++i) {
        plan.gain[i] = static_cast<float>(1 / camera(i, i));
        plan.offset[i] = static_cast<float>(-camera(i, 2) / camera(i, i));
    }
    const Rect2d frame(plan.offset[0], plan.offset[1], (call.size().width - 1) / camera(0, 0),
                       (call.size().height - 1) / camera(1, 1));
    plan.lens = lensOf(call, rig.cameraDistortion, frame, std::max(camera(0, 0), camera(1, 1)));

    const Matx33d turned = rig.projectorMatrix * rig.rotation;
    const Vec3d moved = rig.projectorMatrix * rig.translation;
    const int axis = sequence.horizontal ? 1 : 0;
    const double pixelsPerRadian = *std::ranges::min_element(sequence.periods) / CV_2PI;
    for (int i = 0; i < 4; ++i) {
        plan.fixed[i] = static_cast<float>(i < 3 ? turned(axis, i) : moved[axis]);
        plan.turning[i] = static_cast<float>(-pixelsPerRadian * (i < 3 ? turned(2, i) : moved[2]));
    }
    call.to(FringePlan::Points, "points", points);
    call.finish();
}

void phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                   const HeightParams& params, cuda::Stream* stream) {
    FringeCall call("phaseToHeight", stream);
    call.fromAbsolutePhase(phase);
    toHeight(call, reference, height, params);
}

void phaseToPoints(InputArray phase, OutputArray points, const FringeSequence& sequence,
                   const ScannerCalibration& calibration, cuda::Stream* stream) {
    FringeCall call("phaseToPoints", stream);
    call.fromAbsolutePhase(phase);
    toPoints(call, points, sequence, calibration);
}

void fringesToHeight(InputArrayOfArrays frames, InputArray reference, OutputArray height,
                     const FringeSequence& sequence, const HeightParams& geometry,
                     const PhaseParams& params, cuda::Stream* stream) {
    FringeCall call("fringesToHeight", stream);
    call.fromFrames(frames, sequence, params);
    toHeight(call, reference, height, geometry);
}

void fringesToPoints(InputArrayOfArrays frames, OutputArray points, const FringeSequence& sequence,
                     const ScannerCalibration& calibration, const PhaseParams& params,
                     cuda::Stream* stream) {
    FringeCall call("fringesToPoints", stream);
    call.fromFrames(frames, sequence, params);
    toPoints(call, points, sequence, calibration);
}

void fitHeightCoefficients(InputArrayOfArrays phases, const std::vector<double>& heights,
                           OutputArray coefficients, cuda::Stream* stream) {
    FringeCall call("fitHeightCoefficients", stream);
    const int planes = call.listLength("phases", phases);
    call.requireWithin("the number of phases", planes, 2, HeightFitPlan::kMaxPlanes);
    if (static_cast<int>(heights.size()) != planes) {
        call.refuse("heights", text(static_cast<double>(heights.size())) + " numbers",
                    "one for each of the " + text(planes) + " phases");
    }
    for (const double height : heights) {
        call.requireWithin("a height", height, -1e18, 1e18);
        if (std::count(heights.begin(), heights.end(), height) > 1)
            call.refuse("a height", text(height) + " twice", "unlike the others");
    }
    Scalar mean;
    Scalar deviation;
    meanStdDev(heights, mean, deviation);
    HeightFitPlan plan{{}, static_cast<float>(mean[0]), static_cast<float>(deviation[0]), planes};
    for (int i = 0; i < planes; ++i) {
        plan.levels[i] = static_cast<float>((heights[i] - mean[0]) / deviation[0]);
        call.usesBeside(call.input("phases", phases, i), CV_32FC1);
    }
    const Array& out = call.output("coefficients", coefficients, call.size(), CV_32FC4);
    call.uses(out);
    call.run(plan, Work::ofPoints(out.size.height, 0.3 * planes * out.pixels()));
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                                 const HeightParams& params) {
    detail::phaseToHeight(phase, reference, height, params, nullptr);
}

void cv::cuda::phaseToHeight(InputArray phase, InputArray reference, OutputArray height,
                             const pixelops::HeightParams& params, Stream& stream) {
    pixelops::detail::phaseToHeight(phase, reference, height, params, &stream);
}

void cv::pixelops::fitHeightCoefficients(InputArrayOfArrays phases,
                                         const std::vector<double>& heights,
                                         OutputArray coefficients) {
    detail::fitHeightCoefficients(phases, heights, coefficients, nullptr);
}

void cv::cuda::fitHeightCoefficients(InputArrayOfArrays phases, const std::vector<double>& heights,
                                     OutputArray coefficients, Stream& stream) {
    pixelops::detail::fitHeightCoefficients(phases, heights, coefficients, &stream);
}

void cv::pixelops::phaseToPoints(InputArray phase, OutputArray points,
                                 const FringeSequence& sequence,
                                 const ScannerCalibration& calibration) {
    detail::phaseToPoints(phase, points, sequence, calibration, nullptr);
}

void cv::cuda::phaseToPoints(InputArray phase, OutputArray points,
                             const pixelops::FringeSequence& sequence,
                             const pixelops::ScannerCalibration& calibration, Stream& stream) {
    pixelops::detail::phaseToPoints(phase, points, sequence, calibration, &stream);
}

void cv::pixelops::fringesToHeight(InputArrayOfArrays frames, InputArray reference,
                                   OutputArray height, const FringeSequence& sequence,
                                   const HeightParams& geometry, const PhaseParams& params) {
    detail::fringesToHeight(frames, reference, height, sequence, geometry, params, nullptr);
}

void cv::cuda::fringesToHeight(InputArrayOfArrays frames, InputArray reference, OutputArray height,
                               const pixelops::FringeSequence& sequence,
                               const pixelops::HeightParams& geometry,
                               const pixelops::PhaseParams& params, Stream& stream) {
    pixelops::detail::fringesToHeight(frames, reference, height, sequence, geometry, params,
                                      &stream);
}

void cv::pixelops::fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                                   const FringeSequence& sequence,
                                   const ScannerCalibration& calibration,
                                   const PhaseParams& params) {
    detail::fringesToPoints(frames, points, sequence, calibration, params, nullptr);
}

void cv::cuda::fringesToPoints(InputArrayOfArrays frames, OutputArray points,
                               const pixelops::FringeSequence& sequence,
                               const pixelops::ScannerCalibration& calibration,
                               const pixelops::PhaseParams& params, Stream& stream) {
    pixelops::detail::fringesToPoints(frames, points, sequence, calibration, params, &stream);
}
