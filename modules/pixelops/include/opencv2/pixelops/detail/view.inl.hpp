// What a kernel knows of the arrays of a call. Shared by the module's kernels and its users' loops.
#pragma once

#include <cstddef>
#include <cstdint>

// Always inlined, so that the linker can never keep an AVX-512 copy for every caller.
#ifdef __CUDACC__
#define PIXELOPS_INLINE __host__ __device__ __forceinline__
#else
#define PIXELOPS_INLINE inline __attribute__((always_inline))
#endif

struct CUstream_st;

namespace cv::pixelops::detail {

using CudaStream = CUstream_st*;

template <class T>
PIXELOPS_INLINE T clamped(T value, T low, T high) {
    return value < low ? low : value > high ? high : value;
}

template <class T>
PIXELOPS_INLINE constexpr T ceilDiv(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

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

}  // namespace cv::pixelops::detail
