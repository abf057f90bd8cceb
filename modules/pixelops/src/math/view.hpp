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

//! One of `count` even parts of `rows` rows.
PIXELOPS_INLINE Rows partOf(int rows, int index, int count) {
    return {static_cast<int>(int64_t{rows} * index / count),
            static_cast<int>(int64_t{rows} * (index + 1) / count)};
}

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

//! Enough for a whole sequence of fringe captures.
constexpr int kMaxViews = 112;

}  // namespace cv::pixelops::detail
