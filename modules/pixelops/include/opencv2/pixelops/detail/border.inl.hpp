// Which pixel stands in for one outside the image.
#pragma once

#include "opencv2/pixelops/detail/view.inl.hpp"

namespace cv::pixelops::detail {

//! The values are those of cv::BorderTypes, and of BORDER_EXCLUDE.
enum class Border { Zero = 0, Replicate = 1, Reflect = 2, Wrap = 3, Reflect101 = 4, Exclude = 8 };

constexpr int kNoPixel = -1;

PIXELOPS_INLINE int positiveModulo(int value, int period) {
    // Most borders are within a period, and a division is slow, on a GPU above all.
    const int rest = value >= -period && value < period ? value : value % period;
    return rest < 0 ? rest + period : rest;
}

//! The index in [0, size) that supplies `index`, however far out that is, or kNoPixel.
PIXELOPS_INLINE int borderIndex(int index, int size, Border border) {
    if (index >= 0 && index < size) return index;
    if (border == Border::Zero || border == Border::Exclude) return kNoPixel;
    if (border == Border::Replicate || size == 1) return index < 0 ? 0 : size - 1;
    if (border == Border::Wrap) return positiveModulo(index, size);
    const int repeatsEdge = border == Border::Reflect ? 1 : 0;
    const int period = 2 * (size - 1 + repeatsEdge);
    const int phase = positiveModulo(index, period);
    return phase < size ? phase : period - repeatsEdge - phase;
}

//! All that the windows over an array may read: the array, and perhaps some of its parent.
struct Surroundings {
    View image;
    int left;  //!< Where the array begins in the image.
    int top;
    Border border;
    //! For Reading::Copied: a part of the image with its borders, and where the array begins there.
    View copy{};
    int copyLeft = 0;
    int copyTop = 0;
};

enum class Reading { Inside, Copied, ByRule };

}  // namespace cv::pixelops::detail
