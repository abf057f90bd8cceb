// A list on the stack whose unused room costs nothing, since a small call has only a microsecond.
#pragma once

#include <memory>
#include <new>
#include <opencv2/core/base.hpp>
#include <type_traits>

namespace cv::pixelops::detail {

template <class T, int Capacity>
class FixedVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    FixedVector() {}  // NOLINT(modernize-use-equals-default): that would initialise the items
    FixedVector(const FixedVector& other) : size_(other.size_) {
        std::uninitialized_copy(other.begin(), other.end(), items_);
    }
    FixedVector& operator=(const FixedVector&) = delete;

    T& add(const T& item) {
        CV_Assert(size_ < Capacity);
        return *new (items_ + size_++) T(item);
    }

    int size() const { return size_; }
    T* begin() { return items_; }
    T* end() { return items_ + size_; }
    const T* begin() const { return items_; }
    const T* end() const { return items_ + size_; }
    T& operator[](int index) { return items_[index]; }
    const T& operator[](int index) const { return items_[index]; }
    const T& back() const { return items_[size_ - 1]; }

private:
    int size_ = 0;
    union {
        T items_[Capacity];
    };
};

}  // namespace cv::pixelops::detail
