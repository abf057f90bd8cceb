#ifndef OPENCV_PIXELOPS_FRINGE_HPP
#define OPENCV_PIXELOPS_FRINGE_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <vector>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_fringe
//! @{

/** @brief Three-step phase shifting by intensity ratio (Huang and Zhang, 2006).

The order of a pixel's three values gives its sector N:

| first test | then | N |
| --- | --- | --- |
| i1 >= i2 | i2 >= i3; else i1 >= i3; else | 1; 6; 5 |
| i1 < i2 | i2 <= i3; else i1 >= i3; else | 4; 2; 3 |

\f[\texttt{phase} = 2 \left\lfloor \frac{N}{2} \right\rfloor - (-1)^N \,
\frac{\text{median} - \text{min}}{\text{max} - \text{min}}\f]

It is within 2e-6 of that value wherever max - min is finite. Three equal values, or a NaN among
them, give NaN: there is no phase there.

@param i1,i2,i3 Frames of one size and type: CV_8UC1, CV_16UC1 or CV_32FC1.
@param phase CV_32FC1, from 0 to 6 over one period.
@param sector Optional CV_8UC1: N.
@param sorted Optional, of the frames' depth with three channels: min, median, max.
*/
CV_EXPORTS_AS(threeStepRatioExtended)
void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                    OutputArray sector = noArray(), OutputArray sorted = noArray());

/** @brief The shifts of a fringe's frames.

Frame \f$k\f$ of \f$N\f$ is

\f[I_k = A + B \cos(\varphi + \delta_k), \qquad
\delta_k = \texttt{first} + \texttt{direction} \cdot 2\pi k / N\f]

For -120, 0 and +120 degrees, `first` is \f$-2\pi / 3\f$ and `direction` is 1.
*/
struct CV_EXPORTS PhaseShifts {
    double first = 0;    //!< In radians.
    int direction = -1;  //!< -1 or 1.
};

//! How captures give a phase, and where they give none.
struct CV_EXPORTS PhaseParams {
    //! As the frames were projected.
    PhaseShifts shifts{};
    //! A pixel that reaches this in any frame is saturated. By default it is 255 or 65535; floats
    //! then count as 0 to 1, but never as saturated.
    double whiteLevel = 0;
    //! The least modulation B, as a part of the white level.
    double minModulation = 8.0 / 255;
    //! From estimatePhaseError(): up to 256 CV_32F errors, in radians, at evenly spaced measured
    //! phases.
    Mat errorTable{};
    //! Whether three steps use the corrected intensity ratio, which is as exact as the arctangent.
    bool useRatio = true;
};

//! How several fringes tell one period from another.
enum UnwrapMethod {
    UNWRAP_HIERARCHICAL,  //!< Each period by a longer one. The longest must cover the range.
    UNWRAP_HETERODYNE,    //!< Two or three close periods, whose beat must cover the range.
    UNWRAP_GRAY_CODE  //!< One period, and a Gray code of its halves, so that no edge makes a jump.
};

/** @brief What the projector shows.

The frames are `steps` shifts of each period in turn, then any Gray code from its highest bit.
Projector column (or row) x has the phase 2 pi x / period.
*/
struct CV_EXPORTS FringeSequence {
    std::vector<double> periods;  //!< Up to 8, in projector pixels, in any order.
    int steps = 4;                //!< From 3 to 64. A sequence has at most 104 frames.
    //! The projector's columns, or rows. Periods that cover a little more than this keep noise at
    //! one end from being taken for the other.
    double range = 0;
    UnwrapMethod method = UNWRAP_HIERARCHICAL;  //!< How the periods are told apart.
    bool horizontal = false;  //!< Whether the fringes lie along the rows, and so encode the row.

    //! The frames of the whole sequence, with any Gray code's.
    int frameCount() const;
};

/** @brief Makes the frames to project.

With the shifts \f$\delta_k\f$ of PhaseShifts, column (or row) \f$x\f$ of a fringe's frame \f$k\f$
is

\f[W \left(\frac{1 + \cos(2\pi x / \texttt{period} + \delta_k)}{2}\right)^{1 / \texttt{gamma}}\f]

within 0.501 of a level at 8 bits, and 0.75 at 16. \f$W\f$ is one level below white, so that the
frames decode as they are.

@param patterns A std::vector of Mat or GpuMat.
@param size The projector's.
@param sequence What to show. Its range may be left 0, for no check that the periods cover it; a
Gray code then covers `size`.
@param gamma The projector's, which the patterns undo.
@param shifts As the decoder will be given them.
@param depth CV_8U or CV_16U.
*/
CV_EXPORTS_W void generateFringes(OutputArrayOfArrays patterns, Size size,
                                  const FringeSequence& sequence, double gamma = 1,
                                  const PhaseShifts& shifts = PhaseShifts(), int depth = CV_8U);

/** @brief The phase of one fringe, in one pass over its frames.

With the frames \f$I_k\f$ and shifts \f$\delta_k\f$ of PhaseShifts,

\f[Z = \frac{2}{N} \sum_k I_k\, e^{-i \delta_k}, \qquad \varphi = \arg Z, \quad B = |Z|, \quad
A = \frac{1}{N} \sum_k I_k\f]

Wherever B is at least 5% of a pixel's range over the frames, the phase is within 1e-5 of double
precision, modulo 2 pi. A pixel that is saturated, flat, under the least modulation or not finite
gives NaN, which every later step passes on and none spreads.

@param frames A std::vector of 3 to 64 Mat or GpuMat of one size and type: CV_8UC1, 16UC1 or 32FC1.
@param phase CV_32FC1, in radians from 0 up to 2 pi.
@param params The shifts, and what is valid.
@param brightness Optional CV_32FC1: A.
@param modulation Optional CV_32FC1: B.
@param mask Optional CV_8UC1: 255 where there is a phase, and 0 elsewhere.
*/
CV_EXPORTS_AS(wrappedPhaseExtended)
void wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                  const PhaseParams& params = PhaseParams(), OutputArray brightness = noArray(),
                  OutputArray modulation = noArray(), OutputArray mask = noArray());

/** @brief Estimates the ripple that a projector's gamma leaves, from the histogram of a phase.

A scene that spans many periods shows every true phase about equally often, so what is uneven in the
histogram is error.

\f[\texttt{table}(\varphi) = \varphi - 2\pi F(\varphi) - c\f]

\f$F\f$ is the share of pixels whose phase is below \f$\varphi\f$, once the histogram is averaged
over its `steps` repeats, and \f$c\f$ makes the pixels' mean error 0. The table is as good as the
scene's phases are even, and so has no fixed bound.

@param phase CV_32FC1, from wrappedPhase() without a table, for the shortest period.
@param table For PhaseParams::errorTable: one row of CV_32F.
@param steps The number of frames behind `phase`. The error repeats that many times in a period.
*/
CV_EXPORTS_W void estimatePhaseError(InputArray phase, OutputArray table, int steps);

/** @brief From the wrapped phases of a sequence to the absolute phase of its shortest period.

The shortest period's phase \f$\varphi\f$ gains the whole turns that bring it nearest to an estimate
\f$E\f$, which the longer periods, their beats or the Gray code give:

\f[\texttt{dst} = \varphi + 2\pi \operatorname{round}\left(\frac{E - \varphi}{2\pi}\right)\f]

That is exact but for a few roundings of a float, while the estimate is within half a turn.

@param phases A std::vector of CV_32FC1 arrays, one for each period.
@param dst CV_32FC1: 2 pi x / period, where x is the projector's column or row.
@param sequence What was shown.
@param codeFrames For UNWRAP_GRAY_CODE: the captures of the code.
@param brightness For UNWRAP_GRAY_CODE: from wrappedPhase(). It tells a bit's light from its dark.
*/
CV_EXPORTS_W void unwrapPhase(InputArrayOfArrays phases, OutputArray dst,
                              const FringeSequence& sequence,
                              InputArrayOfArrays codeFrames = noArray(),
                              InputArray brightness = noArray());

/** @brief wrappedPhase() for each period and unwrapPhase(), in one pass over all the captures.

@param frames A std::vector with a capture of each frame of the sequence, of a type that
wrappedPhase() takes.
@param dst CV_32FC1, as unwrapPhase() gives it.
@param sequence What was shown.
@param params The shifts, and what is valid.
*/
CV_EXPORTS_W void absolutePhase(InputArrayOfArrays frames, OutputArray dst,
                                const FringeSequence& sequence,
                                const PhaseParams& params = PhaseParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_fringe
//! @brief pixelops::threeStepRatio on the GPU, queued on `stream`.
CV_EXPORTS_AS(threeStepRatioExtended)
void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                    OutputArray sector = noArray(), OutputArray sorted = noArray(),
                    Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::generateFringes on the GPU, queued on `stream`.
CV_EXPORTS void generateFringes(OutputArrayOfArrays patterns, Size size,
                                const pixelops::FringeSequence& sequence, double gamma = 1,
                                const pixelops::PhaseShifts& shifts = pixelops::PhaseShifts(),
                                int depth = CV_8U, Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::wrappedPhase on the GPU, queued on `stream`.
CV_EXPORTS_AS(wrappedPhaseExtended)
void wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                  const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                  OutputArray brightness = noArray(), OutputArray modulation = noArray(),
                  OutputArray mask = noArray(), Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::estimatePhaseError on the GPU. The table is made on the host, so this waits for
//! `stream`.
CV_EXPORTS_W void estimatePhaseError(InputArray phase, OutputArray table, int steps,
                                     Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::unwrapPhase on the GPU, queued on `stream`.
CV_EXPORTS_W void unwrapPhase(InputArrayOfArrays phases, OutputArray dst,
                              const pixelops::FringeSequence& sequence,
                              InputArrayOfArrays codeFrames = noArray(),
                              InputArray brightness = noArray(), Stream& stream = Stream::Null());

//! @ingroup pixelops_fringe
//! @brief pixelops::absolutePhase on the GPU, queued on `stream`.
CV_EXPORTS_W void absolutePhase(InputArrayOfArrays frames, OutputArray dst,
                                const pixelops::FringeSequence& sequence,
                                const pixelops::PhaseParams& params = pixelops::PhaseParams(),
                                Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
