// How the YUV kernels divide a picture: a warp takes a span of one row, or in 4:2:0 of two, and a
// lane takes `Pixels` adjacent pixels of it.
#pragma once

#include "cuda/words.cuh"
#include "math/yuv.hpp"

namespace cv::pixelops::detail {

using YuvViews = Views<6>;

template <Layout Kind, int Pixels>
struct YuvSpan {
    static constexpr int kRows = halvesRows(Kind) ? 2 : 1;

    int rows[kRows];  //!< A lone last row is paired with itself.
    int first;
    int cols;
    bool exists;

    __device__ YuvSpan(const Tiles& tiles, const YuvViews& views)
        : cols(views[YuvSides::kColor].cols) {
        const auto [y, span] = tiles.ofWarp();
        for (int i = 0; i < kRows; ++i) rows[i] = v_min(y + i, tiles.rows.end - 1);
        first = span * kWarp * Pixels;
        exists = y < tiles.rows.end;
    }

    __device__ int own() const { return first + laneIndex() * Pixels; }
    __device__ int pairs() const { return ceilDiv(cols, 2); }

    //! Whether this lane has the last column of an odd width.
    __device__ bool hasLoneColumn() const {
        return cols % 2 != 0 && own() < cols && cols <= own() + Pixels;
    }

    //! Loads the lane's pixels, of `PixelBytes` each, from the span's rows of a view.
    template <int PixelBytes>
    __device__ __forceinline__ void load(Words<Pixels * PixelBytes / 4> (&out)[kRows],
                                         const View& view) const {
        const uint8_t* pointers[kRows];
        for (int i = 0; i < kRows; ++i) pointers[i] = view.row(rows[i]);
        loadRows(out, pointers, own() * PixelBytes, cols * PixelBytes);
    }

    template <int Count>
    __device__ __forceinline__ void store(uint8_t* row, const Words<Count>& words) const {
        constexpr int kPixelBytes = 4 * Count / Pixels;
        storeSpan(row, first * kPixelBytes, cols * kPixelBytes, words);
    }

    //! Likewise for rows that have a few bytes for every pair of pixels.
    template <int Count, int RowCount>
    __device__ __forceinline__ void loadPairs(Words<Count> (&out)[RowCount],
                                              const uint8_t* const (&from)[RowCount]) const {
        constexpr int kPairBytes = 8 * Count / Pixels;
        loadRows(out, from, own() / 2 * kPairBytes, pairs() * kPairBytes);
    }

    template <int Count>
    __device__ __forceinline__ void storePairs(uint8_t* row, const Words<Count>& words) const {
        constexpr int kPairBytes = 8 * Count / Pixels;
        storeSpan(row, first / 2 * kPairBytes, pairs() * kPairBytes, words);
    }

    template <auto Kernel, class Plan>
    static void launch(const Plan& plan, const View* views, int viewCount, Rows rows,
                       CudaStream stream) {
        launchWarps<Kernel>(Tiles(rows, kRows, views[YuvSides::kColor].cols, kWarp * Pixels),
                            stream, plan, YuvViews(views, viewCount));
    }
};

//! Byte i of the result is level(i), saturated.
template <int Bytes, class Level>
__device__ __forceinline__ Words<Bytes / 4> saturatedBytes(const Level& level) {
    Words<Bytes / 4> words;
#pragma unroll
    for (int i = 0; i < Bytes; i += 4)
        words[i / 4] = saturateBytes(level(i), level(i + 1), level(i + 2), level(i + 3));
    return words;
}

//! For UYVY, the two bytes of every pixel change places.
template <int Count>
__device__ __forceinline__ Words<Count> swapUnless(bool lumaFirst, Words<Count> words) {
#pragma unroll
    for (uint32_t& word : words.at) word = __byte_perm(word, 0, lumaFirst ? 0x3210 : 0x2301);
    return words;
}

}  // namespace cv::pixelops::detail
