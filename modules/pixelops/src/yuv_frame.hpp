// The planes of a YUV frame, in one buffer or in a list, declared as the kernels' views.
#pragma once

#include "math/yuv.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {

struct FrameFormat {
    Layout layout;
    int depth = CV_8U;
    bool redChromaFirst = false;
    bool lumaFirst = true;
};

class Frame {
public:
    //! A frame that is read. Without `size`, the frame's shape must give the picture's.
    Frame(Call& call, InputArray src, const FrameFormat& format, Size size = {});

    //! A frame that is written. It may touch a list, so it comes after every check.
    Frame(Call& call, OutputArray dst, const FrameFormat& format, const Array& picture);

    Size pictureSize() const { return size_; }
    int depth() const { return format_.depth; }
    double bytes() const;

    //! Declares the views from YuvSides::kLuma on.
    void declare(bool lumaAlone = false) const;

private:
    struct Plane {
        Size size;
        int channels;

        Plane inOneChannel() const { return {{size.width * channels, size.height}, 1}; }
        int64_t samples() const { return int64_t{size.width} * channels * size.height; }
    };

    int planeCount() const;
    Plane plane(int index) const;
    int64_t samples() const;
    //! The shape of the frame in one buffer.
    Plane buffer() const;
    void readList(InputArray src);
    void readBuffer(InputArray src);
    Region region(int index, int firstRow, int rowStep) const;

    Call& call_;
    FrameFormat format_;
    Size size_;
    bool isList_;
    std::array<const Array*, 3> arrays_{};
};

}  // namespace cv::pixelops::detail
