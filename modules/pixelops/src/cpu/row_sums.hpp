// The sums along a row of a box window. Lanes are adjacent samples, whatever their channel.
#pragma once

#include "cpu/column_sums.hpp"
#include "math/dispatch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Writes whole blocks, and one of zeros after them: the next step computes lanes past its end too,
//! and a stray subnormal there would be slow.
template <class Sum>
void addTerms(const Sum* const* terms, int termCount, int count, Sum* out) {
    int at = 0;
    for (; at < count; at += kSumBlock<Sum>) {
        Register<Sum> sums[4];
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) sums[i] = loadAs<Sum>(terms[0] + at, i);
        for (int term = 1; term < termCount; ++term) {
            PIXELOPS_UNROLL
            for (int i = 0; i < 4; ++i)
                sums[i] = wrappingSum(sums[i], loadAs<Sum>(terms[term] + at, i));
        }
        PIXELOPS_UNROLL
        for (int i = 0; i < 4; ++i) v_store(out + at + i * kLanes<Sum>, sums[i]);
    }
    PIXELOPS_UNROLL
    for (int i = 0; i < 4; ++i) v_store(out + at + i * kLanes<Sum>, splat<Register<Sum>>(0));
}

//! Running totals of each channel, kept in registers. Words wrap, and so do their differences.
template <int Channels>
class RunningTotals {
public:
    //! The fewest registers that hold whole pixels.
    static constexpr int kGroup = Channels == 3 ? 3 : 1;

    PIXELOPS_INLINE RunningTotals() {
        for (auto& group : earlier_) {
            for (v_int32& words : group) words = vx_setzero_s32();
        }
    }

    //! Each step doubles the pixels that a lane has added up, until they are a group's worth.
    template <int Step = 0>
    PIXELOPS_INLINE void advance(v_int32 (&group)[kGroup]) {
        constexpr int kLag = Channels << Step;
        constexpr int kBack = kGroup * kWords - kLag;
        v_int32 both[2 * kGroup];
        PIXELOPS_UNROLL
        for (int i = 0; i < kGroup; ++i) {
            both[i] = earlier_[Step][i];
            both[kGroup + i] = group[i];
        }
        PIXELOPS_UNROLL
        for (int i = 0; i < kGroup; ++i) {
            const v_int32* const lagging = both + i + kBack / kWords;
            group[i] = group[i] + joinedWords<kBack % kWords>(lagging[0], lagging[1]);
            earlier_[Step][i] = kBack > 0 ? both[kGroup + i] : group[i];
        }
        if constexpr (kBack > 0) advance<Step + 1>(group);
    }

private:
    v_int32 earlier_[5][kGroup];
};

template <int Channels>
void differenceOfTotals(const int* in, int window, int count, int* work, int* out) {
    RunningTotals<Channels> running;
    constexpr int kGroup = RunningTotals<Channels>::kGroup;
    v_store(work, vx_setzero_s32());
    int* const totals = work + kWords;
    for (int at = 0; at < count + (window - 1) * Channels; at += kGroup * kWords) {
        v_int32 group[kGroup];
        PIXELOPS_UNROLL
        for (int i = 0; i < kGroup; ++i) group[i] = loadAs<int>(in + at, i);
        running.advance(group);
        PIXELOPS_UNROLL
        for (int i = 0; i < kGroup; ++i) v_store(totals + at + i * kWords, group[i]);
    }
    const int* const before = totals - Channels;
    for (int at = 0; at < count; at += kWords) {
        v_store(out + at, vx_load(before + window * Channels + at) - vx_load(before + at));
    }
}

constexpr int kMostDirectTerms = 7;

//! How many terms to add at a time, so that the whole window takes the fewest loads.
PIXELOPS_INLINE int radixFor(int window) {
    const auto loads = [&](int radix) PIXELOPS_INLINED {
        return window / radix > kMostDirectTerms ? INT_MAX
                                                 : radix + window / radix + window % radix;
    };
    return loads(3) < v_min(loads(4), loads(5)) ? 3 : loads(5) < loads(4) ? 5 : 4;
}

//! How many rows of work memory sumAlong() needs.
PIXELOPS_INLINE int workRowsFor(int window) {
    int rows = 0;
    for (; window > kMostDirectTerms; window /= radixFor(window)) ++rows;
    return rows;
}

//! out[i] = in[i] + in[i + stride] + ..., for `window` terms. A wide window is put together from
//! sums of a few terms, and sums of those, which subtracts nothing.
template <class Sum>
void sumTerms(const Sum* in, int window, int stride, int count, Sum* work, int workPitch,
              Sum* out) {
    const Sum* terms[32];
    int termCount = 0;
    for (; window > kMostDirectTerms; in = work, work += workPitch) {
        const int radix = radixFor(window);
        for (int i = window / radix * radix; i < window; ++i) terms[termCount++] = in + i * stride;
        for (int i = 0; i < radix; ++i) terms[termCount + i] = in + i * stride;
        window /= radix;
        stride *= radix;
        addTerms(terms + termCount, radix, count + (window - 1) * stride, work);
    }
    for (int i = 0; i < window; ++i) terms[termCount++] = in + i * stride;
    addTerms(terms, termCount, count, out);
}

//! The same along a row, where words go faster as differences of running totals.
template <class Sum>
void sumAlong(const Sum* in, int window, int channels, int count, Sum* work, int workPitch,
              Sum* out) {
    if constexpr (std::is_same_v<Sum, int>) {
        if (window > kMostDirectTerms) {
            return withConstant<1, 2, 3, 4>(channels, [&](auto constant) {
                differenceOfTotals<constant>(in, window, count, work, out);
            });
        }
    }
    sumTerms(in, window, channels, count, work, workPitch, out);
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
