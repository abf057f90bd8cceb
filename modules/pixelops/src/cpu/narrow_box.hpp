// The box filter where rows are too short to repay a pass each. A band of rows is copied with its
// borders and then taken as one long row, in which the pixel below is a fixed stride away.
#pragma once

#include "cpu/box_divide.hpp"
#include "cpu/row_sums.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

constexpr int kMostNarrowSamples = 160;
constexpr int kNarrowBandRows = 64;

PIXELOPS_INLINE bool isNarrow(const BoxPlan& plan, int cols) {
    return (cols + plan.x.window - 1) * plan.channels <= kMostNarrowSamples &&
           (plan.sum != Depth::F64 || plan.y.window <= kMostDirectTerms) &&
           plan.y.window <= kNarrowBandRows / 2;
}

//! The rows that the windows of `band` cover, each `stride` samples long.
template <class T, class Sum>
void copyBand(const BoxPlan& plan, const View& src, Rows band, int stride, Sum* __restrict copy) {
    const int channels = plan.channels;
    const int left = clamped(-plan.x.first * channels, 0, stride);
    const int right = clamped((plan.x.size - plan.x.first) * channels, left, stride);
    const bool hasZeros = plan.x.border == Border::Zero || plan.x.border == Border::Exclude;
    int sources[kMostNarrowSamples];
    for (int pixel = 0; pixel * channels < stride; ++pixel) {
        for (int c = 0; c < channels; ++c)
            sources[pixel * channels + c] = plan.x.source(pixel, 0) * channels + c;
    }
    const float prescale = plan.prescale;
    const auto term = [&](T sample) PIXELOPS_INLINED {
        if constexpr (std::is_floating_point_v<T>)
            return static_cast<Sum>(sample) * prescale;
        else
            return static_cast<Sum>(sample);
    };
    const int rows = band.count() + plan.y.window - 1;
    if (hasZeros) std::memset(copy, 0, sizeof(Sum) * rows * stride);
    for (int tap = 0; tap < rows; ++tap, copy += stride) {
        const int row = plan.y.source(band.begin, tap);
        if (row == kNoPixel) continue;
        const T* const samples = src.row<T>(row);
        for (int i = left; i < right; ++i) copy[i] = term(samples[plan.x.first * channels + i]);
        if (hasZeros) continue;
        for (int i = 0; i < left; ++i) copy[i] = term(samples[sources[i]]);
        for (int i = right; i < stride; ++i) copy[i] = term(samples[sources[i]]);
    }
    std::memset(copy, 0, sizeof(Sum) * 2 * kSumBlock<Sum>);
}

template <class T, class Sum>
__attribute__((noinline)) void filterNarrow(const BoxPlan& plan, const View* views, Rows rows) {
    const View& dst = views[BoxPlan::kDst];
    const int stride = (dst.cols + plan.x.window - 1) * plan.channels;
    const int mostRows = v_min(rows.count(), kNarrowBandRows);
    const int area =
        (ceilDiv((mostRows + plan.y.window - 1) * stride, kSumBlock<Sum>) + 2) * kSumBlock<Sum>;
    // Two areas of sums and three of work. All but the first are then free for counts and outputs.
    const Scratch memory(sizeof(Sum) * 5 * area);
    Sum* const sums = memory.as<Sum>();
    Sum* const columns = sums + area;
    Sum* const work = columns + area;
    const bool excludes = plan.normalize && plan.x.border == Border::Exclude;
    auto* const counts = reinterpret_cast<int*>(columns);
    auto* const outputs = reinterpret_cast<uint8_t*>(work);
    for (int top = rows.begin; top < rows.end; top += kNarrowBandRows) {
        const Rows band{top, v_min(top + kNarrowBandRows, rows.end)};
        const int count = band.count() * stride - (plan.x.window - 1) * plan.channels;
        copyBand<T>(plan, views[BoxPlan::kSrc], band, stride, sums);
        sumTerms(sums, plan.y.window, stride, band.count() * stride, work, area, columns);
        sumTerms(columns, plan.x.window, plan.channels, count, work, area, sums);
        if (excludes) {
            int across[kMostNarrowSamples];
            for (int i = 0; i < stride; ++i)
                across[i] = plan.x.counted(v_min(i / plan.channels, dst.cols - 1));
            for (int y = 0; y < band.count(); ++y) {
                const int down = plan.y.counted(top + y);
                for (int i = 0; i < stride; ++i) counts[y * stride + i] = down * across[i];
            }
        }
        divide<Sum>(plan, {sums, outputs, count, excludes ? 1 : plan.y.window,
                           excludes ? counts : nullptr});
        const size_t sampleBytes = bytesOf(plan.dst);
        for (int y = 0; y < band.count(); ++y)
            std::memcpy(dst.row(top + y), outputs + y * stride * sampleBytes,
                        dst.cols * plan.channels * sampleBytes);
    }
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
