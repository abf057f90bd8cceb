// From a value known at run time to the kernel compiled for it.
#pragma once

#include <type_traits>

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

}  // namespace cv::pixelops::detail
