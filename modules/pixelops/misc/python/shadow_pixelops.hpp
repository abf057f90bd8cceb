// What Python sees where the public headers' own annotations would not do. OpenCV's generator reads
// this file, and no compiler does.
//
// The types are here because the generator knows neither std::optional nor brace initialisers. An
// optional is declared as its value, and pyopencv_pixelops.hpp converts it.
#error This file is for the Python generator only

namespace cv {
namespace pixelops {

enum { BORDER_EXCLUDE = 8 };

struct CV_EXPORTS_W_SIMPLE Decision {
    CV_WRAP Decision();
    CV_PROP Backend backend;
    CV_PROP String reason;
    CV_PROP String instructionSet;
    CV_PROP int threads;
    CV_PROP double cpuSeconds;
    CV_PROP double gpuSeconds;
};

struct CV_EXPORTS_W_SIMPLE PanoramaParams {
    CV_WRAP PanoramaParams();
    CV_PROP_RW Point2d center;
    CV_PROP_RW double innerRadius;
    CV_PROP_RW double outerRadius;
    CV_PROP_RW int interpolation;
    CV_PROP_RW double startAngle;
    CV_PROP_RW double span;
    CV_PROP_RW bool clockwise;
    CV_PROP_RW bool outerOnTop;
    CV_PROP_RW Size size;
    CV_PROP_RW Scalar fill;
};

struct CV_EXPORTS_W_SIMPLE YUVParams {
    CV_WRAP YUVParams();
    CV_PROP_RW YUVLayout layout;
    CV_PROP_RW YUVMatrix matrix;
    CV_PROP_RW YUVRange range;
    CV_PROP_RW ChannelOrder order;
    CV_PROP_RW Size size;
    CV_PROP_RW int depth;
};

class CV_EXPORTS_W_SIMPLE CompressionCurve {
public:
    CV_WRAP CompressionCurve();
    // A Ptr is the generator's way to a value that may be None.
    CV_WRAP_PHANTOM(static CompressionCurve decibels(Ptr<double> white, double dynamicRange = 60,
                                                     double gain = 0));
    CV_WRAP_PHANTOM(static CompressionCurve power(Ptr<double> white, double exponent));
    CV_WRAP int reference() const;
    CV_WRAP_PHANTOM(std::vector<int> limits());
    CV_WRAP_PHANTOM(std::vector<float> floatLimits());
};

struct CV_EXPORTS_W_SIMPLE DepthGain {
    CV_WRAP DepthGain();
    CV_PROP_RW std::vector<Point2d> points;
    CV_WRAP static DepthGain forAttenuation(double dbPerCmMHz, double frequency, double lineLength);
};

struct CV_EXPORTS_W_SIMPLE EnvelopeParams {
    CV_WRAP EnvelopeParams();
    CV_PROP_RW double samplingRate;
    CV_PROP_RW double centerFrequency;
    CV_PROP_RW double bandwidth;
    CV_PROP_RW EnvelopeMethod method;
    CV_PROP_RW bool bandPass;
    CV_PROP_RW int length;
    CV_PROP_RW int averaging;
    CV_PROP_RW DepthGain gain;
    CV_PROP_RW Mat taps;
};

struct CV_EXPORTS_W_SIMPLE Probe {
    CV_WRAP Probe();
    CV_PROP_RW double start;
    CV_PROP_RW double end;
    CV_PROP_RW double firstAngle;
    CV_PROP_RW double lastAngle;
    CV_PROP_RW double width;
    CV_WRAP static Probe phased(double angle, double depth);
    CV_WRAP static Probe convex(double radius, double angle, double depth);
    CV_WRAP static Probe linear(double width, double depth, double steering = 0);
};

struct CV_EXPORTS_W_SIMPLE ScanParams {
    CV_WRAP ScanParams();
    CV_PROP_RW Size size;
    CV_PROP_RW double pixelSpacing;
    CV_PROP_RW Point2d origin;
    CV_PROP_RW Scalar fill;
};

struct CV_EXPORTS_W_SIMPLE ScanLayout {
    CV_WRAP ScanLayout();
    CV_PROP_RW Size size;
    CV_PROP_RW double pixelSpacing;
    CV_PROP_RW Point2d origin;
    CV_WRAP Point2d toMillimetres(Point2d pixel) const;
    CV_WRAP Point2d toPixel(Point2d millimetres) const;
};

struct CV_EXPORTS_W_SIMPLE BModeParams {
    CV_WRAP BModeParams();
    CV_PROP_RW Probe probe;
    CV_PROP_RW double centerFrequency;
    CV_PROP_RW double samplingRate;
    CV_PROP_RW double bandwidth;
    CV_PROP_RW EnvelopeMethod method;
    CV_PROP_RW bool bandPass;
    CV_PROP_RW DepthGain gain;
    CV_PROP_RW CompressionCurve curve;
    CV_PROP_RW bool smooth;
    CV_PROP_RW ScanParams picture;
};

struct CV_EXPORTS_W_SIMPLE PhaseShifts {
    CV_WRAP PhaseShifts();
    CV_PROP_RW double first;
    CV_PROP_RW int direction;
};

struct CV_EXPORTS_W_SIMPLE PhaseParams {
    CV_WRAP PhaseParams();
    CV_PROP_RW PhaseShifts shifts;
    CV_PROP_RW double whiteLevel;
    CV_PROP_RW double minModulation;
    CV_PROP_RW Mat errorTable;
    CV_PROP_RW bool useRatio;
};

struct CV_EXPORTS_W_SIMPLE FringeSequence {
    CV_WRAP FringeSequence();
    CV_PROP_RW std::vector<double> periods;
    CV_PROP_RW int steps;
    CV_PROP_RW double range;
    CV_PROP_RW UnwrapMethod method;
    CV_PROP_RW bool horizontal;
    CV_WRAP int frameCount() const;
};

struct CV_EXPORTS_W_SIMPLE HeightParams {
    CV_WRAP HeightParams();
    CV_PROP_RW double standOff;
    CV_PROP_RW double baseline;
    CV_PROP_RW double frequency;
};

struct CV_EXPORTS_W_SIMPLE ScannerCalibration {
    CV_WRAP ScannerCalibration();
    CV_PROP_RW Matx33d cameraMatrix;
    CV_PROP_RW std::vector<double> cameraDistortion;
    CV_PROP_RW Matx33d projectorMatrix;
    CV_PROP_RW Matx33d rotation;
    CV_PROP_RW Vec3d translation;
};

/** @brief encodeYUV(), to one array a plane. */
CV_EXPORTS_AS(encodeYUVPlanes)
void encodeYUV(InputArray src, OutputArrayOfArrays dst, const YUVParams& params = YUVParams());

/** @brief decodeYUV(), from one array a plane. */
CV_EXPORTS_AS(decodeYUVPlanes)
void decodeYUV(InputArrayOfArrays src, OutputArray dst, const YUVParams& params = YUVParams());

// Python asks for every output that a signature has, so these two leave out the optional ones.

/** @brief The phase of threeStepRatioExtended(), and nothing else. */
CV_EXPORTS_W void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase);

/** @brief The phase of wrappedPhaseExtended(), and nothing else. */
CV_EXPORTS_W void wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                               const PhaseParams& params = PhaseParams());

}  // namespace pixelops

namespace cuda {

CV_EXPORTS_W void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                                 Stream& stream = Stream::Null());

CV_EXPORTS_W void wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                               const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                               Stream& stream = Stream::Null());

CV_EXPORTS_AS(decodeYUVPlanes)
void decodeYUV(InputArrayOfArrays src, OutputArray dst,
               const pixelops::YUVParams& params = pixelops::YUVParams(),
               Stream& stream = Stream::Null());

// The generator lets the caller supply a list of GpuMats only if it is spelled out.

CV_EXPORTS_AS(encodeYUVPlanes)
void encodeYUV(const GpuMat& src, CV_OUT std::vector<GpuMat>& dst,
               const pixelops::YUVParams& params = pixelops::YUVParams(),
               Stream& stream = Stream::Null());

CV_EXPORTS_W void generateFringes(CV_OUT std::vector<GpuMat>& patterns, Size size,
                                  const pixelops::FringeSequence& sequence, double gamma = 1,
                                  const pixelops::PhaseShifts& shifts = pixelops::PhaseShifts(),
                                  int depth = CV_8U, Stream& stream = Stream::Null());

// The taps stay on the host when the lines are on the device.

CV_EXPORTS_W void firEnvelope(InputArray lines, OutputArray dst, const Mat& halfTaps, int divisor,
                              int step, int dcols, Stream& stream = Stream::Null());

CV_EXPORTS_W void logEnvelope(InputArray lines, OutputArray dst, const Mat& halfTaps, int divisor,
                              int step, int dcols, const pixelops::CompressionCurve& curve,
                              Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv
