// The stages from lines to levels, which the ultrasound calls combine.
#pragma once

#include <cstring>

#include "math/compress.hpp"
#include "math/detect.hpp"
#include "opencv2/pixelops/ultrasound.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxAveraging = 4096;

//! In cycles a sample.
struct Band {
    double center;
    double width;
};

Band bandOf(const Checks& checks, const EnvelopeParams& params);

//! Valid until the calling thread's next design.
Mat designedTaps(const Checks& checks, const EnvelopeParams& params);

const Array& linesOf(Call& call, InputArray lines, int mostChannels);

GainCurve gainCurve(const Checks& checks, const DepthGain& gain, int length);

//! The samples in a line of the envelope.
inline int envelopeLength(const Array& in, const EnvelopeParams& params) {
    return params.length > 0 ? params.length : in.size.width;
}

DetectPlan detectionPlan(const Call& call, const Array& in, const EnvelopeParams& params);

Work detectionWork(const DetectPlan& plan, const Array& in, const Array& out);

template <class Limit>
LevelTree treeOf(const std::array<Limit, 255>& limits) {
    LevelTree tree{};
    for (int depth = 0; depth < kLevelBits; ++depth) {
        const int levelsBelow = 1 << (kLevelBits - depth);
        for (int i = 0; i < 1 << depth; ++i) {
            std::memcpy(&tree.limits[(1 << depth) + i],
                        &limits[i * levelsBelow + levelsBelow / 2 - 1], sizeof(int));
        }
    }
    return tree;
}

//! Holds the plans of compression, and of the search for the frame's peak if the curve needs it.
class CompressStages {
public:
    void add(Call& call, const Array& amplitudes, const Array& levels,
             const CompressionCurve& curve);

private:
    PeakPlan peak_{};
    CompressPlan compress_{};
};

}  // namespace cv::pixelops::detail
