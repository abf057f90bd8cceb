// The frames of a fringe sequence, as a kernel's argument.
#pragma once

#include "cuda/words.cuh"
#include "math/phase.hpp"

namespace cv::pixelops::detail {

//! Many views of one size, in the little room that a kernel's arguments have.
template <int Most = kMaxFrames + 4>
struct Planes {
    struct Plane {
        uint8_t* data;
        ptrdiff_t step;
    };

    Plane at[Most];
    int cols;

    Planes(const View* views, int count) : at{}, cols(views[0].cols) {
        for (int i = 0; i < count; ++i)
            at[i] = {views[i].present() ? views[i].data : nullptr, views[i].step};
    }

    __device__ uint8_t* row(int view, int y) const { return at[view].data + y * at[view].step; }
};

}  // namespace cv::pixelops::detail
