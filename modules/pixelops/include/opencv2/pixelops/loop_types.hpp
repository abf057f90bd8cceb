#ifndef OPENCV_PIXELOPS_LOOP_TYPES_HPP
#define OPENCV_PIXELOPS_LOOP_TYPES_HPP

#include <opencv2/core/cvdef.h>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "opencv2/pixelops/detail/border.inl.hpp"

/** @defgroup pixelops_loop Your own loop
@ingroup pixelops

Include `opencv2/pixelops/loop.hpp`, and write the body of the loop as a struct with one
`PIXELOPS_FUNCTION` call operator, which is const and not a template. Its parameters and its result
give the arrays' types: `uchar`, `schar`, `ushort`, `short`, `int`, `float` or `double` for one
channel, and cv::pixelops::Pixel for more.

The struct is copied to the device, so it must be trivially copyable, and any pointer in it must be
valid where it runs. It is called from many threads, in no order, and for some pixels twice.

A source file that nvcc compiles gets both back ends, and any other the CPU alone. Host data stays
on the CPU unless a cv::pixelops::BackendScope or PIXELOPS_BACKEND asks for the GPU.
*/

//! @ingroup pixelops_loop
//! Marks a function that runs on both back ends.
#define PIXELOPS_FUNCTION PIXELOPS_INLINE

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_loop
//! @{

//! A pixel of several channels. It stands in for cv::Vec, which device code cannot use.
template <class T, int Channels>
struct Pixel {
    T val[Channels];  //!< The channels, in the array's order.

    //! One channel.
    PIXELOPS_FUNCTION T& operator[](int channel) { return val[channel]; }
    //! One channel.
    PIXELOPS_FUNCTION const T& operator[](int channel) const { return val[channel]; }
};

using Pixel3b = Pixel<uchar, 3>;  //!< CV_8UC3.
using Pixel4b = Pixel<uchar, 4>;  //!< CV_8UC4.
using Pixel2f = Pixel<float, 2>;  //!< CV_32FC2.
using Pixel3f = Pixel<float, 3>;  //!< CV_32FC3.

//! The pixel of the output that is being computed.
struct Location {
    int x;  //!< The column.
    int y;  //!< The row.
};

//! A point of the source. Pixel centres are whole numbers.
struct Coordinates {
    float x;  //!< Across.
    float y;  //!< Down.
};

//! The pixels up to `RadiusX` columns and `RadiusY` rows from the one that is being computed.
template <class T, int RadiusX, int RadiusY = RadiusX>
class Window {
    static_assert(RadiusX >= 0 && RadiusY >= 0 && RadiusX < 4096 && RadiusY < 4096,
                  "a window's radius is from 0 to 4095");

public:
    //! @cond IGNORED
    PIXELOPS_FUNCTION Window(const detail::Surroundings& around, Location at,
                             detail::Reading reading)
        : around_(around), at_(at), reading_(reading) {}
    //! @endcond

    //! The pixel `dx` to the right and `dy` below. An offset past the radius counts as the radius.
    PIXELOPS_FUNCTION T operator()(int dx, int dy) const {
        if (reading_ == detail::Reading::Inside)
            return (around_.image.row<T>(row(dy)) + around_.left + across(dx))[at_.x];
        if (reading_ == detail::Reading::Copied) {
            const T* const copied = around_.copy.row<T>(row(dy) - around_.top + around_.copyTop);
            return copied[Index{at_.x} + around_.copyLeft + across(dx)];
        }
        const int x = detail::borderIndex(column(dx), around_.image.cols, around_.border);
        const int y = detail::borderIndex(row(dy), around_.image.rows, around_.border);
        return x == detail::kNoPixel || y == detail::kNoPixel ? T{} : around_.image.row<T>(y)[x];
    }

    //! Whether that pixel lies in the image, and so is not made up by the border rule.
    PIXELOPS_FUNCTION bool contains(int dx, int dy) const {
        return reading_ == detail::Reading::Inside ||
               (column(dx) >= 0 && column(dx) < around_.image.cols && row(dy) >= 0 &&
                row(dy) < around_.image.rows);
    }

    //! Where the window's middle is.
    PIXELOPS_FUNCTION Location location() const { return at_; }

private:
    // In these types a CPU's loop vectorizes, and a GPU's copy stays in registers.
#ifdef __CUDA_ARCH__
    using Index = int;
#else
    using Index = ptrdiff_t;
#endif

    static PIXELOPS_FUNCTION int across(int dx) { return detail::clamped(dx, -RadiusX, RadiusX); }
    PIXELOPS_FUNCTION int column(int dx) const { return at_.x + around_.left + across(dx); }
    PIXELOPS_FUNCTION int row(int dy) const {
        return at_.y + around_.top + detail::clamped(dy, -RadiusY, RadiusY);
    }

    detail::Surroundings around_;
    Location at_;
    detail::Reading reading_;
};

/** @brief cv::saturate_cast for both back ends, in a form that compilers vectorize.

It rounds half to even and clamps to the integer type `T`, of at most 32 bits. NaN gives 0,
unless the file is compiled with -ffast-math.
*/
template <class T, class From>
PIXELOPS_FUNCTION T saturate(From value) {
    static_assert(std::is_integral_v<T> && (sizeof(T) < 4 || std::is_same_v<T, int>),
                  "saturate gives uchar, schar, ushort, short or int");
    constexpr int kHigh = ~0U >> (32 - 8 * sizeof(T) + (std::is_signed_v<T> ? 1 : 0));
    constexpr int kLow = std::is_signed_v<T> ? -kHigh - 1 : 0;
    if constexpr (std::is_unsigned_v<From>) {
        return static_cast<T>(detail::clamped<decltype(value + 0U)>(value, 0, kHigh));
    } else if constexpr (std::is_integral_v<From>) {
        return static_cast<T>(detail::clamped<decltype(value + 0)>(value, kLow, kHigh));
    } else {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
        // The compiler could regroup the sum below with the caller's.
        return static_cast<T>(rint(detail::clamped<double>(value, kLow, kHigh)));
#endif
        // Adding this leaves the nearest whole number in the low bits, and keeps the order.
        constexpr bool kInFloats = sizeof(From) == 4 && sizeof(T) < 4;
        using Real = std::conditional_t<kInFloats, float, double>;
        using Bits = std::conditional_t<kInFloats, int32_t, int64_t>;
        const auto bitsOf = [](Real real) {
            Bits bits;
            memcpy(&bits, &real, sizeof bits);
            return bits;
        };
        constexpr Real kShifter = kInFloats ? 0x1.8p23 : 0x1.8p52;
        const Bits zero = bitsOf(kShifter);
        const Bits sum = bitsOf(value + kShifter);
        constexpr auto kMagnitude = static_cast<Bits>(kInFloats ? INT32_MAX : INT64_MAX);
        const Bits isNumber = (sum & kMagnitude) <= bitsOf(INFINITY) ? -1 : 0;
        return static_cast<T>((detail::clamped(sum, zero + kLow, zero + kHigh) - zero) & isNumber);
    }
}

//! @}

}  // namespace pixelops
}  // namespace cv

#endif
