#pragma once

#include "runtime/kernel.hpp"

namespace cv::pixelops::detail {

using Report = void (*)(const char* primitive, int64_t actual, int64_t expected);

//! Reports every lane of every primitive, applied to 2048 random bytes.
template <Tier ForTier>
void checkPrimitives(const uint8_t* bytes, Report report);

}  // namespace cv::pixelops::detail
