// The module's operations as workloads, and the means to make them with other parameters.
#pragma once

#include "measure/workload.hpp"
#include "opencv2/pixelops.hpp"

namespace cv::pixelops::detail {

//! Every operation of the module. Benchmarks, the crossover report, calibration and the tests of
//! the runtime all work from this list.
const std::vector<Workload>& workloads();

//! "8UC3" and the like.
std::string typeName(int type);

//! The polar form is that of the largest circle in the picture, at a pixel a step.
Size polarSize(Size picture);
Workload panoramaWorkload(int type, int interpolation);
Workload polarWorkload(int type, int flags);

Workload boxWorkload(int type, int side, int ddepth = -1, bool normalize = true,
                     int border = BORDER_DEFAULT);

//! With `rowsOfThree` 2, the input is a 4:2:0 frame.
Workload conversionWorkload(const std::string& name, int type, int code, int rowsOfThree = 3);
Workload encodeWorkload(const std::string& name, int type, YUVLayout layout);
Workload decodeWorkload(const std::string& name, YUVLayout layout, int depth = CV_8U);

//! The half taps and the divisor of the reference envelope job.
const std::vector<int16_t>& referenceHalfTaps();
constexpr int kReferenceDivisor = 128;
constexpr int kFineStep = 8;
constexpr int kReferenceStep = 30;

Workload firWorkload(int type, int step, bool compress);
Workload compressWorkload(int type, bool toMaximum = false);

//! For a picture of w x h there are h/3 lines of 4w samples.
EnvelopeParams referenceDetection(int samples, EnvelopeMethod method = ENVELOPE_HILBERT);
BModeParams referenceScanner(Size picture);
Workload envelopeWorkload(const std::string& name, int type, EnvelopeMethod method);
Workload bModeWorkload(const std::string& name, int type);

//! Three periods of four steps, seen through a lens with distortion.
const FringeSequence& referenceSequence();
ScannerCalibration referenceCalibration(Size picture);
constexpr HeightParams kReferenceGeometry{1000, 200, 0.1};

Workload ratioWorkload(int type);
Workload phaseWorkload(int type, int steps, bool useRatio = true);

}  // namespace cv::pixelops::detail
