#ifndef OPENCV_PIXELOPS_ULTRASOUND_HPP
#define OPENCV_PIXELOPS_ULTRASOUND_HPP

#include <array>
#include <functional>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <optional>
#include <vector>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_ultrasound
//! @{

/** @brief A non-decreasing map from amplitudes to 8-bit levels. NaN, and 0 or less, give 0.

It holds the amplitudes at which the level steps up, so applying it is exact and gives the same
picture on every back end. Making one evaluates the function some ten thousand times; keep it across
frames.
*/
class CV_EXPORTS CompressionCurve {
public:
    //! What a curve's function is given.
    enum Reference {
        AMPLITUDE,     //!< The amplitude itself.
        FRAME_MAXIMUM  //!< The amplitude over the frame's largest finite one. A silent frame is
                       //!< black.
    };

    //! A placeholder to assign to. It gives 255 for every positive amplitude.
    CompressionCurve() = default;

    /** @brief A curve of your own.
    @param level Gives the level of a positive amplitude, which is rounded half up and clamped
    to [0, 255]. A function that is seen to fall, or gives NaN, between 1 and INT_MAX is refused
    (with FRAME_MAXIMUM, between 2^-30 and 1).
    @param reference What `level` is given. */
    explicit CompressionCurve(const std::function<double(double)>& level,
                              Reference reference = AMPLITUDE);

    /** @brief The logarithmic curve. An amplitude \f$a\f$ has the level
    \f[255 \left(1 + \frac{20 \log_{10}(a / \texttt{white}) + \texttt{gain}}
    {\texttt{dynamicRange}}\right)\f]
    @param white The amplitude that gives 255, or std::nullopt for the frame's maximum.
    @param dynamicRange How many decibels below white give 0.
    @param gain Decibels added to every amplitude. */
    static CompressionCurve decibels(std::optional<double> white, double dynamicRange = 60,
                                     double gain = 0);

    //! The curve \f$255\,(a / \texttt{white})^\texttt{exponent}\f$, with `white` as in decibels().
    static CompressionCurve power(std::optional<double> white, double exponent);

    //! What the limits are measured against.
    Reference reference() const { return reference_; }

    //! Element i is the largest whole amplitude whose level is at most i.
    const std::array<int, 255>& limits() const { return limits_; }

    //! The same among floats.
    const std::array<float, 255>& floatLimits() const { return floatLimits_; }

private:
    std::array<int, 255> limits_{};
    std::array<float, 255> floatLimits_{};
    Reference reference_ = AMPLITUDE;
};

//! A gain that changes with depth.
struct CV_EXPORTS DepthGain {
    //! Up to 32 points (depth, decibels), with straight lines between them and flat beyond. Depths
    //! rise, and count in lines: sample i of n lies at i / n. Without points there is no gain.
    std::vector<Point2d> points;

    /** @brief Makes up for the loss on the way out and back.
    @param dbPerCmMHz The tissue's attenuation, one way.
    @param frequency In hertz.
    @param lineLength In millimetres. */
    static DepthGain forAttenuation(double dbPerCmMHz, double frequency, double lineLength);
};

//! How envelope() detects. I/Q input always gives its magnitude.
enum EnvelopeMethod {
    ENVELOPE_HILBERT,     //!< The magnitude of the analytic signal. Gain 1, no delay.
    ENVELOPE_DEMODULATE,  //!< Mixed down by the centre frequency and low-passed. Gain 1, no delay.
    ENVELOPE_RECTIFY      //!< Rectified and low-passed. Gain 2/pi, no delay.
};

//! The signal, and what to keep of its envelope. Frequencies are in one unit, whichever it is.
struct CV_EXPORTS EnvelopeParams {
    //! Of the samples along a line.
    double samplingRate = 0;
    //! The carrier, below half the sampling rate.
    double centerFrequency = 0;
    //! The band's width between its -6 dB points. By default, 0.8 of the carrier's distance from 0
    //! or from half the sampling rate, whichever is less.
    double bandwidth = 0;
    //! How to detect.
    EnvelopeMethod method = ENVELOPE_HILBERT;
    //! For ENVELOPE_HILBERT: whether to keep that band alone.
    bool bandPass = true;
    //! The samples to keep of each line; by default, all.
    int length = 0;
    //! Each kept sample is the mean of this many detections, spread evenly over its cell.
    int averaging = 1;
    //! Applied to the kept samples; by default, none.
    DepthGain gain{};
    //! Your own filter, in the form that envelopeTaps() gives, of at most 383 taps. With it, the
    //! frequencies are not needed. An even number of taps delays by half a sample.
    Mat taps{};
};

/** @brief Designs the filter that envelope() uses, with a Kaiser window and 60 dB of rejection.

@return One row, by which the samples around a kept one are multiplied in order. For
ENVELOPE_RECTIFY it is a CV_32FC1 low-pass. Otherwise it is CV_32FC2: the band-pass, or a single 1
without it, and the Hilbert transform of that.
*/
CV_EXPORTS_W Mat envelopeTaps(const EnvelopeParams& params);

/** @brief Detects the envelope of each line, decimates it and applies the depth gain.

Output \f$i\f$ of \f$m\f$ is detected at sample \f$j = \operatorname{round}(i n / m)\f$ of \f$n\f$,
and only those are computed. With the taps \f$t_k\f$ of envelopeTaps() counted from their middle,
the depth gain \f$g\f$ as a factor, and no averaging,

\f[\texttt{dst}_i = g_i \cdot \begin{cases}
\left|\sum_k t_k\, x_{j+k}\right| & \text{for complex taps} \\
\sum_k t_k \left|x_{j+k}\right| & \text{for real taps} \\
\sqrt{I_j^2 + Q_j^2} & \text{for I/Q lines} \end{cases}\f]

Samples beyond a line count as 0. For \f$T\f$ taps the error is within \f$(T + 8)\,2^{-24}\f$ of the
sum of the products' magnitudes, for envelopes from 1e-18 to 1e19, and every back end gives the same
bits.

@param lines CV_16S, CV_32S or CV_32F, one line a row: RF in one channel, or I and Q in two.
@param dst CV_32FC1, with the rows of `lines`.
@param params For I/Q, only `length`, `averaging` and `gain` count.
*/
CV_EXPORTS_W void envelope(InputArray lines, OutputArray dst, const EnvelopeParams& params);

/** @brief Multiplies lines by a depth gain.

\f[\texttt{dst}_i = \texttt{src}_i \cdot 10^{\texttt{gain}(i / n) / 20}\f]

The factor is right to 1e-5 of itself, and placed along the line to a float's precision.

@param src CV_32FC1, one line of \f$n\f$ samples a row.
@param dst Of the same size and type.
@param gain Decibels against depth.
*/
CV_EXPORTS_W void applyDepthGain(InputArray src, OutputArray dst, const DepthGain& gain);

/** @brief Rectifies, low-passes and decimates each row on its own.

With \f$a\f$ the magnitudes of a row, \f$K\f$ half taps \f$h\f$, and \f$j = i \cdot
\texttt{step}\f$,

\f[\texttt{dst}_i = \begin{cases} a_j & \text{if } j < K \text{ or } j > \texttt{cols} - K \\
\frac{1}{\texttt{divisor}} \sum_{k < K} (a_{j+k} + a_{j-k-1})\, h_k & \text{otherwise}
\end{cases}\f]

For integers it is exact: the division is toward zero, nothing overflows, and the result saturates.
Only the kept samples are computed. The window is even, so it delays by half a sample, and a sine's
envelope comes out at 2/pi of its amplitude. If the lines or the taps are floats, so is the result,
and it is not truncated.

@param lines CV_16SC1, CV_32SC1 or CV_32FC1, one line of RF samples a row.
@param dst CV_32SC1 or CV_32FC1, with the rows of `lines` and `dcols` columns.
@param halfTaps From the centre outwards: a CV_8S, CV_16S or CV_32F vector in host memory. There may
be 512, or for a result in floats 383.
@param divisor Not 0. Twice the sum of the half taps gives a gain of 1.
@param step The decimation, at least 1.
@param dcols The samples to keep; (dcols - 1) * step must lie in the row.
*/
CV_EXPORTS_W void firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                              int step, int dcols);

/** @brief Maps amplitudes to 8-bit levels.

\f[\texttt{dst} = \min\left(\max\left(\left\lfloor \texttt{level}(a) + \tfrac12 \right\rfloor,
0\right), 255\right)\f]

Here \f$a\f$ is the amplitude, or its share of the frame's maximum. The result comes from
comparisons with the curve's limits, and is the same on every back end.

@param src CV_16UC1, CV_16SC1, CV_32SC1 or CV_32FC1.
@param dst CV_8UC1, of the same size.
@param curve CompressionCurve::decibels(), or a curve of your own.
*/
CV_EXPORTS_W void logCompress(InputArray src, OutputArray dst, const CompressionCurve& curve);

/** @brief firEnvelope() and logCompress() in one call, with the same result.

The parameters and their types are those of the two. `dst` is CV_8UC1.
*/
CV_EXPORTS_W void logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                              int step, int dcols, const CompressionCurve& curve);

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_ultrasound
//! @brief pixelops::firEnvelope on the GPU, queued on `stream`.
CV_EXPORTS void firEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                            int step, int dcols, Stream& stream = Stream::Null());

//! @ingroup pixelops_ultrasound
//! @brief pixelops::logCompress on the GPU, queued on `stream`.
CV_EXPORTS_W void logCompress(InputArray src, OutputArray dst,
                              const pixelops::CompressionCurve& curve,
                              Stream& stream = Stream::Null());

//! @ingroup pixelops_ultrasound
//! @brief pixelops::logEnvelope on the GPU, queued on `stream`.
CV_EXPORTS void logEnvelope(InputArray lines, OutputArray dst, InputArray halfTaps, int divisor,
                            int step, int dcols, const pixelops::CompressionCurve& curve,
                            Stream& stream = Stream::Null());

//! @ingroup pixelops_ultrasound
//! @brief pixelops::envelope on the GPU, queued on `stream`.
CV_EXPORTS_W void envelope(InputArray lines, OutputArray dst,
                           const pixelops::EnvelopeParams& params, Stream& stream = Stream::Null());

//! @ingroup pixelops_ultrasound
//! @brief pixelops::applyDepthGain on the GPU, queued on `stream`.
CV_EXPORTS_W void applyDepthGain(InputArray src, OutputArray dst, const pixelops::DepthGain& gain,
                                 Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
