// What a kernel knows of the arrays of a call.
#pragma once

#include "math/lanes.hpp"

namespace cv::pixelops::detail {

//! The rows from `begin` up to, but without, `end`.
struct Rows {
    int begin;
    int end;

    PIXELOPS_INLINE int count() const { return end - begin; }
};

//! Strided pixels. Rows keep their numbers when the runtime works in strips, and only those that
//! the operation declared for the strip are then backed by memory.
struct View {
    uint8_t* data;
    ptrdiff_t step;
    int rows;
    int cols;

    template <class T = uint8_t>
    PIXELOPS_INLINE T* row(int y) const {
        return reinterpret_cast<T*>(data + y * step);
    }

    //! False for an optional output that the caller left out.
    PIXELOPS_INLINE bool present() const { return rows > 0; }
};

constexpr int kMaxViews = 8;

}  // namespace cv::pixelops::detail
