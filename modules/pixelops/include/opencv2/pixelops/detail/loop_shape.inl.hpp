// What kind of loop a function is, and over which types, as its signature tells.
#pragma once

#include <functional>
#include <tuple>
#include <utility>

#include "opencv2/pixelops/detail/loop_bridge.inl.hpp"

// So that Mat_ and Mat::forEach take a Pixel as they take a Vec.
template <class T, int Channels>
class cv::DataType<cv::pixelops::Pixel<T, Channels>> : public DataType<Vec<T, Channels>> {};
template <class T, int Channels>
struct cv::traits::Depth<cv::pixelops::Pixel<T, Channels>> : Depth<T> {};
template <class T, int Channels>
struct cv::traits::Type<cv::pixelops::Pixel<T, Channels>> : Type<Vec<T, Channels>> {};

namespace cv::pixelops::detail {

template <class T>
struct TypeCode {
    template <class... Choice>
    static constexpr bool kIsAmong = (std::is_same_v<T, Choice> || ...);
    static_assert(kIsAmong<uchar, schar, ushort, short, int, float, double>,
                  "a pixel is uchar, schar, ushort, short, int, float, double, or a Pixel of them");
    static constexpr int kValue = traits::Type<T>::value;
};

template <class T, int Channels>
struct TypeCode<Pixel<T, Channels>> {
    static_assert(sizeof(Pixel<T, Channels>) <= 32, "a pixel has at most 32 bytes");
    static constexpr int kValue = CV_MAKETYPE(TypeCode<T>::kValue, Channels);
};

template <>
struct TypeCode<Coordinates> : TypeCode<Pixel2f> {};

template <bool ReadsLocation, class Out, class... In>
struct PointShape {
    static_assert(sizeof...(In) <= 4, "a function takes at most four pixels");
    static constexpr Loop::Kind kKind =
        sizeof...(In) == 0 && std::is_same_v<Out, Coordinates> ? Loop::kCoordinates : Loop::kPixels;
    static constexpr int kInputs = sizeof...(In);

    static void describe(Loop& loop) {
        int input = 0;
        ((loop.inputTypes[input++] = TypeCode<In>::kValue), ..., void(input));
        loop.outputType = TypeCode<Out>::kValue;
        loop.readsLocation = ReadsLocation;
    }

    template <class Function>
    static PIXELOPS_INLINE Out call(const Function& function, [[maybe_unused]] Location at,
                                    In... pixels) {
        if constexpr (ReadsLocation) {
            return function(pixels..., at);
        } else {
            return function(pixels...);
        }
    }
};

template <class Out, class In, int RadiusX, int RadiusY>
struct WindowShape {
    static constexpr Loop::Kind kKind = Loop::kWindows;
    static constexpr int kInputs = 1;

    static void describe(Loop& loop) {
        PointShape<true, Out, In>::describe(loop);
        loop.radius = {RadiusX, RadiusY};
    }
};

//! Moves the parameters, one at a time, into the list of `Pixels`.
template <class Out, class Pixels, class... Parameters>
struct ShapeFrom;

template <class Out, class... In>
struct ShapeFrom<Out, std::tuple<In...>> {
    using Type = PointShape<false, Out, In...>;
};

template <class Out, class... In>
struct ShapeFrom<Out, std::tuple<In...>, Location> {
    using Type = PointShape<true, Out, In...>;
};

template <class Out, class In, int RadiusX, int RadiusY>
struct ShapeFrom<Out, std::tuple<>, Window<In, RadiusX, RadiusY>> {
    using Type = WindowShape<Out, In, RadiusX, RadiusY>;
};

template <class Out, class... In, class Next, class... Rest>
struct ShapeFrom<Out, std::tuple<In...>, Next, Rest...>
    : ShapeFrom<Out, std::tuple<In..., Next>, Rest...> {};

template <class Out, class... Parameters>
typename ShapeFrom<Out, std::tuple<>, std::decay_t<Parameters>...>::Type shapeOf(
    const std::function<Out(Parameters...)>&);

template <class Function>
using ShapeOf = decltype(shapeOf(std::function(std::declval<Function>())));

}  // namespace cv::pixelops::detail
