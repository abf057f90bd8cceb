// The sums down the columns of a box window, for one output row after another. Lanes are adjacent
// samples. The cost of a row does not depend on the window's height.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/box.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Sums go four registers at a time, so their buffers are rounded up to that.
template <class Sum>
constexpr int kSumBlock = 4 * kLanes<Sum>;

template <class V>
PIXELOPS_INLINE V wrappingSum(const V& a, const V& b) {
    if constexpr (std::is_same_v<V, v_uint16>) {
        return v_add_wrap(a, b);
    } else {
        return a + b;
    }
}

template <class T, class Sum>
class ColumnSums {
    static constexpr bool kIsExact = std::is_integral_v<T>;
    static constexpr int kBlock = kSumBlock<Sum>;
    static constexpr int kMostSuffixBytes = 4 << 20;

public:
    PIXELOPS_INLINE ColumnSums(const BoxPlan& plan, const View& src, Rows rows)
        : axis_(plan.y),
          src_(src),
          rows_(rows),
          prescale_(plan.prescale),
          samples_(src.cols * plan.channels),
          pitch_(ceilDiv(samples_, kBlock) * kBlock),
          chunk_(kIsExact ? 0
                          : clamped<int>(kMostSuffixBytes / sizeof(Sum) / pitch_, 1,
                                         v_min(axis_.window, rows.count()))),
          memory_(sizeof(Sum) * pitch_ * (chunk_ + 2)) {
        std::memset(memory_.as<void>(), 0, sizeof(Sum) * pitch_);
    }

    //! Rows must come in order, and `sums` must keep its contents between them.
    void compute(int y, Sum* sums) const {
        if constexpr (kIsExact) {
            slide(y, sums);
        } else {
            join(y, sums);
        }
    }

private:
    using V = Register<Sum>;

    PIXELOPS_INLINE Sum* buffer(ptrdiff_t index) const {
        return memory_.as<Sum>() + index * pitch_;
    }

    PIXELOPS_INLINE const T* row(int y, int tap) const {
        const int index = axis_.source(y, tap);
        return index == kNoPixel ? memory_.as<T>() : src_.row<T>(index);
    }

    //! Calls `body` with the index and the samples of each register of two rows.
    template <class Body>
    PIXELOPS_INLINE void forRegisters(const T* first, const T* second, const Body& body) const {
        const auto block = [=](int at, const T* a, const T* b) PIXELOPS_INLINED {
            PIXELOPS_UNROLL
            for (int i = 0; i < 4; ++i)
                body(at + i * kLanes<Sum>, loadAs<Sum>(a, i), loadAs<Sum>(b, i));
        };
        const int whole = samples_ / kBlock * kBlock;
        const ptrdiff_t nextRow = src_.step;
        for (int at = 0; at < whole; at += kBlock) {
            prefetch<kBlock * sizeof(T)>(first + at, nextRow);
            block(at, first + at, second + at);
        }
        if (whole == samples_) return;
        T tails[2][kBlock] = {};
        std::memcpy(tails[0], first + whole, sizeof(T) * (samples_ - whole));
        std::memcpy(tails[1], second + whole, sizeof(T) * (samples_ - whole));
        block(whole, tails[0], tails[1]);
    }

    // Integers: one row enters the window, and one leaves.
    PIXELOPS_INLINE void slide(int y, Sum* sums) const {
        if (y > rows_.begin) {
            forRegisters(row(y, axis_.window - 1), row(y, -1),
                         [=](int at, const V& in, const V& out) PIXELOPS_INLINED {
                             v_store(sums + at, wrappingSum(vx_load(sums + at), in) - out);
                         });
            return;
        }
        std::memset(sums, 0, sizeof(Sum) * pitch_);
        for (int tap = 0; tap < axis_.window; tap += 2) {
            const T* const next = tap + 1 < axis_.window ? row(y, tap + 1) : memory_.as<T>();
            forRegisters(row(y, tap), next, [=](int at, const V& a, const V& b) PIXELOPS_INLINED {
                v_store(sums + at, wrappingSum(vx_load(sums + at), wrappingSum(a, b)));
            });
        }
    }

    // Floats: subtracting would leave a NaN or a huge value's rounding behind. So the first window
    // of a chunk of rows is added from the bottom up, which gives every later window's upper part,
    // and their lower parts grow row by row. Each row that enters takes the place of the spent
    // upper part, in a ring that turns by one a chunk, so the next chunk finds it in the cache.
    PIXELOPS_INLINE void join(int y, Sum* sums) const {
        const V prescale = splat<V>(prescale_);
        const int inChunk = (y - rows_.begin) % chunk_;
        const int turn = (y - rows_.begin) / chunk_;
        const auto upperPart = [&](int tap)
                                   PIXELOPS_INLINED { return buffer(2 + (tap + turn) % chunk_); };
        Sum* const lower = buffer(1);
        if (inChunk > 0) {
            const Sum* const earlier = inChunk == 1 ? buffer(0) : lower;
            Sum* const upper = upperPart(inChunk);
            const T* const entering = row(y, axis_.window - 1);
            forRegisters(entering, entering,
                         [=](int at, const V& in, const V& /*same*/) PIXELOPS_INLINED {
                             const V grown = vx_load(earlier + at) + in * prescale;
                             v_store(lower + at, grown);
                             v_store(sums + at, grown + vx_load(upper + at));
                             v_store(upper + at, in * prescale);
                         });
            return;
        }
        const int keptTaps = y > rows_.begin && chunk_ == axis_.window ? chunk_ - 1 : 0;
        const Sum* below = buffer(0);
        for (int tap = axis_.window - 1; tap >= 0; --tap) {
            Sum* const upper = tap == 0 ? sums : upperPart(v_min(tap, chunk_ - 1));
            if (tap < keptTaps) {
                const Sum* const kept = upperPart(tap);
                for (int at = 0, end = pitch_; at < end; at += kLanes<Sum>)
                    v_store(upper + at, vx_load(below + at) + vx_load(kept + at));
            } else {
                forRegisters(row(y, tap), row(y, tap),
                             [=](int at, const V& in, const V& /*same*/) PIXELOPS_INLINED {
                                 v_store(upper + at, vx_load(below + at) + in * prescale);
                             });
            }
            below = upper;
        }
    }

    BoxAxis axis_;
    View src_;
    Rows rows_;
    float prescale_;
    int samples_;
    int pitch_;
    int chunk_;
    Scratch memory_;  //!< A row of zeros; then for floats, the lower part and the upper parts.
};

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
