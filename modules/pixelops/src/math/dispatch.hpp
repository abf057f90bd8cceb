// From a value known at run time to the kernel compiled for it.
#pragma once

#include "math/depth.hpp"

namespace cv::pixelops::detail {

//! Calls `body` with the std::integral_constant that equals `value`, which is one of `Choices`.
template <auto... Choices, class Value, class Body>
inline void withConstant(Value value, const Body& body) {
    static_cast<void>(
        ((value == Choices && (body(std::integral_constant<Value, Choices>()), true)) || ...));
}

template <class Body>
inline void withFlag(bool flag, const Body& body) {
    withConstant<false, true>(flag, body);
}

//! Calls `body` as a template, for the type that `depth` names, which is one of `Choices`.
template <class... Choices, class Body>
inline void withType(Depth depth, const Body& body) {
    static_cast<void>(
        ((depth == kDepthOf<Choices> && (body.template operator()<Choices>(), true)) || ...));
}

template <class Body>
inline void withAnyType(Depth depth, const Body& body) {
    withType<uint8_t, uint16_t, int16_t, int, float, double>(depth, body);
}

}  // namespace cv::pixelops::detail
