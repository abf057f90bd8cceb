// Loads and stores of a few adjacent pixels of any type.
#pragma once

#include "opencv2/pixelops/detail/launch.inl.hpp"

namespace cv::pixelops::detail {

//! The widest access, of up to 16 bytes, that divides `Bytes`.
template <size_t Bytes>
constexpr size_t kWidestAccess = std::min<size_t>(Bytes & (~Bytes + 1), 16);

//! Adjacent pixels that move in the widest accesses that their size allows.
template <class T, int Count, bool IsAligned>
struct alignas(IsAligned ? kWidestAccess<sizeof(T) * Count> : alignof(T)) Chunk {
    T pixels[Count];
};

//! Whether every row's chunks are aligned, counting from column `first`.
template <class T, int Count>
bool hasWholeChunks(const View& view, int first = 0) {
    const size_t strides = (reinterpret_cast<uintptr_t>(view.data) + first * sizeof(T)) | view.step;
    return strides % alignof(Chunk<T, Count, true>) == 0;
}

//! Bytes of a struct would otherwise be loaded and stored one by one.
template <class Value>
struct alignas(Value) InWords {
    using Word = std::conditional_t<alignof(Value) >= 4, uint32_t,
                                    std::conditional_t<alignof(Value) == 2, uint16_t, uint8_t>>;
    Word words[sizeof(Value) / sizeof(Word)];
};

template <class Value>
__device__ __forceinline__ Value loadWhole(const void* address) {
    const InWords<Value> words = *static_cast<const InWords<Value>*>(address);
    Value value;
    memcpy(&value, &words, sizeof value);
    return value;
}

template <class Value>
__device__ __forceinline__ void storeWhole(void* address, const Value& value) {
    InWords<Value> words;
    memcpy(&words, &value, sizeof value);
    *static_cast<InWords<Value>*>(address) = words;
}

}  // namespace cv::pixelops::detail
