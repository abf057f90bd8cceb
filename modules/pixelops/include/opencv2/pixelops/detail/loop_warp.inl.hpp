// A user's function of coordinates that samples in the same kernel, so that the coordinates never
// go to memory. A lane takes a few pixels of a column, and a warp stores its rows in words. Doubles
// and wider filters are left to the library, since each kernel here costs the user's compiler time.
#pragma once

#include <climits>

#include "opencv2/pixelops/detail/launch.inl.hpp"
#include "opencv2/pixelops/detail/loop_shape.inl.hpp"

namespace cv::pixelops::detail {

constexpr int kSampledRows = 4;

//! The sources of an index and the next. One copy serves every kernel.
inline __device__ __noinline__ int2 neighboursOf(int index, int size, Border border) {
    return {borderIndex(index, size, border), borderIndex(index + 1, size, border)};
}

//! With the roundings of the library's own kernels, whatever the user's compiler flags.
template <class T, class Tap>
__device__ __forceinline__ T blendTaps(Position position, const Tap& tap) {
    if constexpr (sizeof(T) == 1) {
        return blendBytes(position, tap);
    } else {
        const auto between = [](float before, float after, int coordinate) {
            const float part = static_cast<float>(phaseOf(coordinate)) * (1.0F / kSubpixels);
            return __fmaf_rn(after, part, __fmul_rn(before, 1 - part));
        };
        const float value = between(between(tap(0, 0), tap(0, 1), position.y),
                                    between(tap(1, 0), tap(1, 1), position.y), position.x);
        return static_cast<T>(std::is_integral_v<T> ? rintf(value) : value);
    }
}

template <class T, int Channels>
__device__ __forceinline__ void sampleAt(const PlainSampling& sampling, Coordinates from,
                                         T (&pixel)[Channels]) {
    const auto steps = [&](float coordinate) {
        return sampling.isLinear ? __float2int_rn(coordinate * kSubpixels)
                                 : __float2int_rd(coordinate * kSubpixels) + kSubpixels / 2;
    };
    const bool isNear = fabsf(from.x) <= kMapReach && fabsf(from.y) <= kMapReach;
    const Position position =
        isNear ? Position{steps(from.x), steps(from.y)} : Position{INT_MIN, 0};
    const int left = position.x >> kSubpixelBits;
    const int top = position.y >> kSubpixelBits;
    const auto sampleFrom = [&](const auto& tap) {
        if (sampling.isLinear) {
#pragma unroll
            for (int c = 0; c < Channels; ++c)
                pixel[c] = blendTaps<T>(position, [&](int x, int y) { return tap(x, y, c); });
        } else {
#pragma unroll
            for (int c = 0; c < Channels; ++c) pixel[c] = tap(0, 0, c);
        }
    };
    const View& image = sampling.image;
    if (unsigned(left) < unsigned(image.cols - 1) && unsigned(top) < unsigned(image.rows - 1)) {
        const T* const upper = image.row<T>(top) + left * Channels;
        const T* const lower =
            reinterpret_cast<const T*>(reinterpret_cast<const uint8_t*>(upper) + image.step);
        return sampleFrom([&](int x, int y, int c) {
            return __ldg((y == 0 ? upper : lower) + (x * Channels + c));
        });
    }
    const auto fill = [&](int c) { return reinterpret_cast<const T*>(sampling.fill)[c]; };
    if (position.x < sampling.low.x || position.x > sampling.high.x ||
        position.y < sampling.low.y || position.y > sampling.high.y) {
#pragma unroll
        for (int c = 0; c < Channels; ++c) pixel[c] = fill(c);
        return;
    }
    const int2 columns = neighboursOf(left, image.cols, sampling.border);
    const int2 rows = neighboursOf(top, image.rows, sampling.border);
    sampleFrom([&](int x, int y, int c) {
        const int column = x == 0 ? columns.x : columns.y;
        const int row = y == 0 ? rows.x : rows.y;
        return column == kNoPixel || row == kNoPixel ? fill(c)
                                                     : image.row<T>(row)[column * Channels + c];
    });
}

template <class T, int Channels, class Function>
__global__ void __launch_bounds__(kBlockThreads)
    overCoordinates(Tiles tiles, PlainSampling sampling, View dst, Function function) {
    constexpr int kPixelBytes = sizeof(T) * Channels;
    constexpr int kWords = kWarp * kPixelBytes / 4;
    __shared__ uint32_t staged[kBlockWarps][kSampledRows][kWords];
    const Tiles::Place place = tiles.ofWarp();
    const int left = place.span * kWarp;
    const int x = ::min(left + laneIndex(), dst.cols - 1);
    const int height = ::min(tiles.bandRows, tiles.rows.end - place.y);
    awaitEarlierKernels();
#pragma unroll 1
    for (int i = 0; i < height; ++i) {
        T pixel[Channels];
        sampleAt(sampling, function(Location{x, place.y + i}), pixel);
#pragma unroll
        for (int c = 0; c < Channels; ++c)
            reinterpret_cast<T*>(staged[warpIndex()][i])[laneIndex() * Channels + c] = pixel[c];
    }
    __syncwarp();
    const int bytes = ::min(kWarp, dst.cols - left) * kPixelBytes;
    uint8_t* out = dst.row(place.y) + left * kPixelBytes;
    const bool inWords = (reinterpret_cast<uintptr_t>(out) | dst.step | bytes) % 4 == 0;
#pragma unroll
    for (int i = 0; i < kSampledRows; ++i, out += dst.step) {
        const uint32_t* const words = staged[warpIndex()][i];
        if (i >= height) return;
#pragma unroll
        for (int first = 0; first < kWords; first += kWarp) {
            const int at = first + laneIndex();
            if (inWords && 4 * at < bytes) reinterpret_cast<uint32_t*>(out)[at] = words[at];
        }
#pragma unroll 1
        for (int at = laneIndex(); sizeof(T) < 4 && !inWords && at < bytes; at += kWarp)
            out[at] = reinterpret_cast<const uint8_t*>(words)[at];
    }
}

template <class Function>
void sampleOnGpu(const void* function, const PlainSampling& sampling, const View& dst, Rows rows,
                 CudaStream stream) {
    // A small picture is done when its slowest lane is.
    constexpr double kFewPixels = 2e5;
    const Tiles tiles(rows, 1.0 * rows.count() * dst.cols < kFewPixels ? 1 : kSampledRows, dst.cols,
                      kWarp);
    const auto launchIf = [&](auto sample) {
        using T = decltype(sample);
        if (sampling.depth != traits::Depth<T>::value) return;
        const auto launch = [&](auto channels) {
            launchWarps<overCoordinates<T, decltype(channels)::value, Function>>(
                tiles, stream, sampling, dst, *static_cast<const Function*>(function));
        };
        if (sampling.channels == 1) launch(std::integral_constant<int, 1>());
        if (sampling.channels == 2) launch(std::integral_constant<int, 2>());
        if (sampling.channels == 3) launch(std::integral_constant<int, 3>());
        if (sampling.channels == 4) launch(std::integral_constant<int, 4>());
    };
    launchIf(uint8_t());
    launchIf(uint16_t());
    launchIf(int16_t());
    launchIf(float());
}

}  // namespace cv::pixelops::detail
