#ifndef OPENCV_PIXELOPS_ULTRASOUND_HPP
#define OPENCV_PIXELOPS_ULTRASOUND_HPP

#include <array>
#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops
//! @{

/** @brief A non-decreasing map from amplitudes to 8-bit levels. Amplitudes of 0 or less give 0.

It holds the amplitudes at which the level steps up, so applying it is exact and gives the same
picture on every back end. Making one evaluates the function a few thousand times; keep it across
frames.
*/
class CV_EXPORTS CompressionCurve {
public:
    /** @param level Gives the level of an amplitude from 1 to INT_MAX. Its result is rounded half
    up and clamped to [0, 255]. A function that is seen to fall, or gives NaN, is refused. */
    explicit CompressionCurve(const std::function<double(double)>& level);

    /** @brief The curve 255 (1 + 20 log10(amplitude / white) / dynamicRange).
    @param white The amplitude that gives 255.
    @param dynamicRange How many decibels below `white` give 0. */
    static CompressionCurve decibels(double white, double dynamicRange = 60);

    //! Element i is the largest amplitude whose level is at most i.
    const std::array<int, 255>& limits() const { return limits_; }

private:
    std::array<int, 255> limits_{};
};

/** @brief Rectifies, low-passes and decimates each row on its own.

With a = |row|, K half taps h and j = i * step, `dst[i]` is a[j] where j < K or j > cols - K, and
otherwise

    sum over k < K of (a[j + k] + a[j - k - 1]) h[k]

divided by `divisor` toward zero. Nothing overflows, and the result saturates. Only the kept samples
are computed.

@param lines CV_16SC1 or CV_32SC1, one line of RF samples a row.
@param dst CV_32SC1, with the rows of `lines` and `dcols` columns.
@param halfTaps 1 to 512 taps from the centre outwards: a CV_8S or CV_16S vector in host memory.
@param divisor Not 0. Twice the sum of the half taps gives a gain of 1.
@param step The decimation, at least 1.
@param dcols The samples to keep; (dcols - 1) * step must lie in the row.
*/
CV_EXPORTS_W void firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                              int step, int dcols);

/** @brief Maps amplitudes to 8-bit levels.

@param src CV_16UC1, CV_16SC1 or CV_32SC1.
@param dst CV_8UC1, of the same size.
@param curve CompressionCurve::decibels(), or a curve of your own.
*/
CV_EXPORTS void logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve);

//! @brief firEnvelope() and logCompress() in one pass, with the same result. `dst` is CV_8UC1.
CV_EXPORTS void logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                            int step, int dcols, const CompressionCurve& curve);

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::firEnvelope on the GPU, queued on `stream`.
CV_EXPORTS_W void firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                              int step, int dcols, Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::logCompress on the GPU, queued on `stream`.
CV_EXPORTS void logCompress(InputArray src, OutputArray dst,
                            const pixelops::CompressionCurve& curve,
                            Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::logEnvelope on the GPU, queued on `stream`.
CV_EXPORTS void logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                            int step, int dcols, const pixelops::CompressionCurve& curve,
                            Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
