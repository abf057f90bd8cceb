#ifndef OPENCV_PIXELOPS_YUV_HPP
#define OPENCV_PIXELOPS_YUV_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops
//! @{

/** @brief cv::cvtColor from BGR or RGB to YUV: its layouts, and its values within 1 level.

Like OpenCV, it means analogue YUV by COLOR_BGR2YUV, takes 4:2:0 chroma from each block's top-left
pixel, and refuses odd 4:2:0 sizes. For video, use encodeYUV().

@param src CV_8UC3, or CV_8UC4 whose alpha is ignored.
@param dst CV_8UC3 for 4:4:4. For 4:2:0, CV_8UC1 with half as many rows again.
@param code COLOR_{BGR,RGB}2{YUV,YCrCb}, or COLOR_{BGR,RGB,BGRA,RGBA}2YUV_{I420,YV12}.
@param dcn 0, or the number of channels that `code` gives.
*/
CV_EXPORTS_W void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn = 0);

//! How the samples of a YUV frame lie in memory.
enum YUVLayout {
    YUV_I420,  //!< Planes Y, U, V, with chroma halved both ways; ffmpeg's yuv420p.
    YUV_YV12   //!< The same, with V before U.
};

//! The standard that weighs red, green and blue.
enum YUVMatrix { YUV_BT601, YUV_BT709, YUV_BT2020 };

//! The span of the samples.
enum YUVRange {
    YUV_LIMITED,  //!< Luma 16 to 235, chroma 16 to 240.
    YUV_FULL      //!< 0 to 255.
};

//! The order of a colour picture's first three channels.
enum ChannelOrder { ORDER_BGR, ORDER_RGB };

//! The two sides of a conversion between a colour picture and a video frame.
struct CV_EXPORTS YUVParams {
    YUVLayout layout = YUV_I420;
    YUVMatrix matrix = YUV_BT601;
    YUVRange range = YUV_LIMITED;
    ChannelOrder order = ORDER_BGR;
};

/** @brief Converts a picture of any size to a video frame.

Chroma is that of the mean colour of each 2x2 block, or of the part of it that lies in the picture.
Every sample is within 0.52 of the standard's formula, clamped to 8 bits.

@param src CV_8UC3, or CV_8UC4 whose alpha is ignored.
@param dst CV_8UC1, whose bytes in row order are the frame: a luma plane of w x h, then two chroma
planes of ceil(w/2) x ceil(h/2). With even w and h it has 3h/2 rows of w, as in OpenCV. Otherwise it
is a single row, which must be under 2 GiB.
@param params By default BGR to I420, BT.601, limited range.
*/
CV_EXPORTS void encodeYUV(InputArray src, OutputArray dst, const YUVParams& params = YUVParams());

//! @}

}  // namespace pixelops

namespace cuda {

//! @ingroup pixelops
//! @brief pixelops::cvtColorYUV on the GPU, queued on `stream`.
CV_EXPORTS_W void cvtColorYUV(InputArray src, OutputArray dst, int code, int dcn = 0,
                              Stream& stream = Stream::Null());

//! @ingroup pixelops
//! @brief pixelops::encodeYUV on the GPU, queued on `stream`.
CV_EXPORTS void encodeYUV(InputArray src, OutputArray dst,
                          const pixelops::YUVParams& params = pixelops::YUVParams(),
                          Stream& stream = Stream::Null());

}  // namespace cuda
}  // namespace cv

#endif
