#ifndef OPENCV_PIXELOPS_YUV_HPP
#define OPENCV_PIXELOPS_YUV_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_yuv
//! @{

/** @brief cv::cvtColor for its YUV and YCrCb codes: its layouts, and its values within 1 level.

Like OpenCV, it means analogue YUV by COLOR_BGR2YUV, takes 4:2:0 chroma from each block's top-left
pixel, refuses odd sizes where chroma is halved, and clamps luma below black before decoding. For
video, use encodeYUV() and decodeYUV().

For the YUV and YCrCb codes, with \f$\delta\f$ the middle of the depth's range,

\f[Y = 0.299 R + 0.587 G + 0.114 B, \quad U = k_U (B - Y) + \delta, \quad
V = k_V (R - Y) + \delta\f]

where \f$(k_U, k_V)\f$ is (0.492, 0.877) for YUV and (0.564, 0.713) for YCrCb. The codes that halve
chroma use the formula of encodeYUV(), for BT.601 in the limited range.

| codes | colour | frame |
| --- | --- | --- |
| YUV, YCrCb | CV_8U, 16U or 32F | the same depth, 3 channels |
| I420, YV12; from NV12, NV21 | CV_8U | CV_8UC1, with half as many rows again |
| YUY2, UYVY, YVYU | CV_8U | CV_8UC2 |

Floats are within 1e-6 of OpenCV's for inputs from 0 to 1.

@param src A colour picture of 3 or 4 channels, whose alpha is ignored; or a frame.
@param dst A frame; a colour picture, with opaque alpha if any; or for COLOR_YUV2GRAY_*, the luma.
@param code Any such code of OpenCV 4.10, whichever OpenCV is in use.
@param dcn 0 for the channels that `code` gives. A colour picture may have 3 or 4.
*/
CV_EXPORTS_W void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn = 0);

/** @brief How the samples of a frame of w x h lie in memory.

Halved sizes are rounded up. In one buffer the planes follow one another without gaps. It has the
shape below, except that a 4:2:0 frame with an odd side is a single row, of under 2^31 samples.
*/
enum YUVLayout {
    YUV_I420,        //!< Planes Y, U, V, with chroma halved both ways: CV_8UC1, w x 3h/2.
    YUV_YV12,        //!< The same, with V before U.
    YUV_NV12,        //!< A plane of Y, then one of U, V pairs halved both ways: CV_8UC1, w x 3h/2.
    YUV_NV21,        //!< The same, with V before U.
    YUV_YUY2,        //!< Y, U, Y, V for every two pixels: CV_8UC2, with w rounded up to even.
    YUV_UYVY,        //!< The same, as U, Y, V, Y.
    YUV_YVYU,        //!< The same, as Y, V, Y, U.
    YUV_I444,        //!< Planes Y, U, V of full size: CV_8UC1, w x 3h.
    YUV_PACKED_444,  //!< Y, U, V for every pixel: CV_8UC3.
    YUV_P010         //!< Like NV12, with ten bits at the top of each sample: CV_16UC1.
};

//! The standard that weighs red, green and blue.
enum YUVMatrix {
    YUV_BT601,  //!< \f$K_R = 0.299,\; K_B = 0.114\f$
    YUV_BT709,  //!< \f$K_R = 0.2126,\; K_B = 0.0722\f$
    YUV_BT2020  //!< \f$K_R = 0.2627,\; K_B = 0.0593\f$
};

//! The span of the samples; at ten bits, the limited one is four times this.
enum YUVRange {
    YUV_LIMITED,  //!< Luma 16 to 235, chroma 16 to 240.
    YUV_FULL      //!< All that the bits can hold.
};

//! The channels of a colour picture. Encoding takes 3 or 4 with any of these.
enum ChannelOrder {
    ORDER_BGR,   //!< Blue first, as elsewhere in OpenCV.
    ORDER_RGB,   //!< Red first.
    ORDER_BGRA,  //!< Blue first, then alpha last.
    ORDER_RGBA   //!< Red first, then alpha last.
};

//! The two sides of a conversion between a colour picture and a video frame.
struct CV_EXPORTS YUVParams {
    YUVLayout layout = YUV_I420;     //!< Of the frame.
    YUVMatrix matrix = YUV_BT601;    //!< Of the frame.
    YUVRange range = YUV_LIMITED;    //!< Of the frame.
    ChannelOrder order = ORDER_BGR;  //!< Of the picture.
    //! For decoding: the picture's size, where the frame's shape does not give it.
    Size size{};
    //! For decoding: the picture's depth. CV_8U, or from YUV_P010 also CV_16U.
    int depth = CV_8U;
};

/** @brief Converts a picture of any size to a video frame.

With colours from 0 to 1, the weights of #YUVMatrix, and \f$L = K_R R + (1 - K_R - K_B) G + K_B
B\f$,

\f[Y = Y_0 + S_Y L, \quad U = C_0 + S_C \frac{B - L}{2 (1 - K_B)}, \quad
V = C_0 + S_C \frac{R - L}{2 (1 - K_R)}\f]

| range | \f$Y_0\f$ | \f$S_Y\f$ | \f$C_0\f$ | \f$S_C\f$ |
| --- | --- | --- | --- | --- |
| limited, 8 bits | 16 | 219 | 128 | 224 |
| full, 8 bits | 0 | 255 | 128 | 255 |
| limited, 10 bits | 64 | 876 | 512 | 896 |
| full, 10 bits | 0 | 1023 | 512 | 1023 |

Halved chroma is that of the mean colour of its block, or of the part that lies in the picture.
Every sample is within 0.52 of the standard's formula, clamped to its bits.

@param src CV_8UC3 or CV_8UC4, whose alpha is ignored; for YUV_P010, also CV_16U.
@param dst One buffer, as #YUVLayout describes. Or a std::vector of Mat or GpuMat, for one array a
plane, in the layout's order; pairs of chroma have two channels, or come with one and twice the
columns. Planes that come with the right size and type are written in place, whatever their steps.
@param params By default BGR to I420, BT.601, limited range.
*/
CV_EXPORTS_W void encodeYUV(InputArray src, OutputArray dst, const YUVParams& params = YUVParams());

/** @brief Converts a video frame to a picture.

With the constants of encodeYUV(), and \f$L = \max(Y - Y_0, 0) / S_Y\f$,

\f[B = L + 2 (1 - K_B) \frac{U - C_0}{S_C}, \quad R = L + 2 (1 - K_R) \frac{V - C_0}{S_C}, \quad
G = \frac{L - K_R R - K_B B}{1 - K_R - K_B}\f]

Luma below black is clamped first, and a block's pixels all take its chroma. Every channel is within
0.6 of the standard's formula, clamped to its depth.

@param src One buffer, as #YUVLayout describes; with `params.size`, also a continuous one of any
shape with just those samples. Or a std::vector of planes, as encodeYUV() takes them.
Nothing is copied.
@param dst The picture, with opaque alpha if `params.order` has any.
@param params By default I420 to BGR, BT.601, limited range.
*/
CV_EXPORTS_W void decodeYUV(InputArray src, OutputArray dst, const YUVParams& params = YUVParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops_yuv
//! @brief pixelops::cvtColorYUV on the GPU, queued on `stream`.
CV_EXPORTS_W void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn = 0,
                              Stream& stream = Stream::Null());

//! @ingroup pixelops_yuv
//! @brief pixelops::encodeYUV on the GPU, queued on `stream`.
CV_EXPORTS_W void encodeYUV(InputArray src, OutputArray dst,
                            const pixelops::YUVParams& params = pixelops::YUVParams(),
                            Stream& stream = Stream::Null());

//! @ingroup pixelops_yuv
//! @brief pixelops::decodeYUV on the GPU, queued on `stream`.
CV_EXPORTS_W void decodeYUV(InputArray src, OutputArray dst,
                            const pixelops::YUVParams& params = pixelops::YUVParams(),
                            Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
