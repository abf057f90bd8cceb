// Samples the interior of an 8-bit image from aligned words, with the results of math/sampler.hpp.
#pragma once

#include "cuda/words.cuh"
#include "math/sampler.hpp"

namespace cv::pixelops::detail {

//! `Bytes` bytes, at most eight, from any address that has a margin around it.
template <int Bytes>
__device__ __forceinline__ uint2 loadBytes(const uint8_t* bytes) {
    if constexpr (Bytes == 1) return {__ldg(bytes), 0};
    const int skipped = misalignment(bytes, 4);
    const auto* const words = reinterpret_cast<const uint32_t*>(bytes - skipped);
    const uint32_t low = __ldg(words);
    const uint32_t middle = Bytes + skipped > 4 ? __ldg(words + 1) : 0;
    const uint32_t high = Bytes > 5 && Bytes + skipped > 8 ? __ldg(words + 2) : 0;
    return {__funnelshift_r(low, middle, 8 * skipped), __funnelshift_r(middle, high, 8 * skipped)};
}

//! Only for positions where isInterior(). Bytes past the last channel are unspecified.
template <int Channels, bool Linear>
__device__ __forceinline__ uint32_t sampleInterior(const View& image, int x, int y) {
    const uint8_t* const pixel = image.row(y >> kSubpixelBits) + (x >> kSubpixelBits) * Channels;
    if constexpr (!Linear) return loadBytes<Channels>(pixel).x;

    const uint2 upper = loadBytes<2 * Channels>(pixel);
    const uint2 lower = loadBytes<2 * Channels>(pixel + image.step);
    const uint32_t right = x & (kSubpixels - 1);
    const uint32_t down = y & (kSubpixels - 1);
    const uint32_t across = kSubpixels + right * 0xffff;
    const uint32_t lowerWeights = across * down;
    // A weight of 65536 does not fit its half; on a single tap, 65535 rounds to the same byte.
    const uint32_t upperWeights =
        (right | down) == 0 ? 0xffff : (across << kSubpixelBits) - lowerWeights;

    uint32_t sums[4] = {};
#pragma unroll
    for (int c = 0; c < Channels; c += 2) {
        // Left and right tap of channel c, then of channel c + 1.
        const int order = (c | (c + Channels) << 4) * 0x101 + (c + 1 < Channels ? 0x1100 : 0);
        const uint32_t upperTaps = __byte_perm(upper.x, upper.y, order);
        const uint32_t lowerTaps = __byte_perm(lower.x, lower.y, order);
        sums[c] = __dp2a_lo(lowerWeights, lowerTaps, __dp2a_lo(upperWeights, upperTaps, 0x8000U));
        if (c + 1 == Channels) break;
        sums[c + 1] =
            __dp2a_hi(lowerWeights, lowerTaps, __dp2a_hi(upperWeights, upperTaps, 0x8000U));
    }
    return gatherBytes<2>(sums[0], sums[1], sums[2], sums[3]);
}

}  // namespace cv::pixelops::detail
