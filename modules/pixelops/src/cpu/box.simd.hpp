// The box filter. For each output row: sum down the columns, extend that row of sums by the border,
// then sum along it and divide, in pieces that stay in the first-level cache.
#include "cpu/row_sums.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Output register `index` from a block of sums. `divisorAt` takes the index of a register of Real.
template <class Dst, class Real, class Sum, class DivisorAt>
PIXELOPS_INLINE Register<Dst> outputs(const Sum* sums, const DivisorAt& divisorAt) {
    const auto quotient = [&](int i) PIXELOPS_INLINED {
        return divisorAt(i).quotient(loadAs<Real>(sums, i));
    };
    if constexpr (std::is_same_v<Dst, Real>) {
        return quotient(0);
    } else if constexpr (std::is_same_v<Dst, float>) {
        return v_cvt_f32(quotient(0), quotient(1));
    } else {
        const auto whole = [&](int i) PIXELOPS_INLINED {
            return wordsOf<Rounding::Down>(
                divisorAt(i).template beforeFloor<Dst>(loadAs<Real>(sums, i)));
        };
        v_int32 words[kParts<Dst>];
        PIXELOPS_UNROLL
        for (int i = 0; i < kParts<Dst>; ++i) {
            words[i] = kIsDouble<Real> ? v_combine_low(whole(2 * i), whole(2 * i + 1)) : whole(i);
        }
        return saturatedTo<Dst>(words);
    }
}

//! A run of samples to divide.
template <class Sum>
struct Run {
    Sum* sums;
    uint8_t* out;
    int count;
    int rowsCounted;
    int* columnsCounted;  //!< For each sample, or null if all of a window's columns count.
};

template <class Dst, class Real, class Sum>
void divideRun(const BoxPlan& plan, const Run<Sum>& run) {
    using V = Register<Real>;
    const In<sizeof(Sum)> in{reinterpret_cast<uint8_t*>(run.sums), 0};
    if (run.columnsCounted == nullptr) {
        const Divisor<V> divisor(plan,
                                 splat<V>(plan.normalize ? run.rowsCounted * plan.x.window : 1));
        const auto block = [=](void* sums, void* out) PIXELOPS_INLINED {
            v_store(static_cast<Dst*>(out), outputs<Dst, Real>(static_cast<Sum*>(sums),
                                                               [&](int /*i*/) { return divisor; }));
        };
        return forBlocks<kLanes<Dst>>(run.count, block, in, Out<sizeof(Dst)>{run.out});
    }
    const auto block = [&](void* sums, void* columns, void* out) PIXELOPS_INLINED {
        const auto divisorAt = [&](int i) PIXELOPS_INLINED {
            return Divisor<V>(
                plan, loadAs<Real>(static_cast<int*>(columns), i) * splat<V>(run.rowsCounted));
        };
        v_store(static_cast<Dst*>(out), outputs<Dst, Real>(static_cast<Sum*>(sums), divisorAt));
    };
    forBlocks<kLanes<Dst>>(run.count, block, in,
                           In<4>{reinterpret_cast<uint8_t*>(run.columnsCounted), 0},
                           Out<sizeof(Dst)>{run.out});
}

//! Means of up to 255 bytes, in 16 bits. For every count, either the reciprocal rounded up is
//! exact, or the reciprocal rounded down is, on one more.
inline void divideBytes(const BoxPlan& plan, const Run<uint16_t>& run) {
    const uint32_t count = plan.x.window * plan.y.window;
    const int shift = 31 - __builtin_clz(count - 1);
    const uint32_t scale = 1U << (16 + shift);
    const bool roundsUp = ceilDiv(scale, count) * count - scale <= 1U << shift;
    const auto offset = splat<v_uint16>(count / 2 + (roundsUp ? 0 : 1));
    const auto reciprocal = splat<v_uint16>(roundsUp ? ceilDiv(scale, count) : scale / count);
    const auto block = [=](void* sums, uint8_t* out) PIXELOPS_INLINED {
        const auto mean = [&](int i) PIXELOPS_INLINED {
            return as<v_int16>(
                v_mul_hi(loadAs<uint16_t>(static_cast<uint16_t*>(sums), i) + offset, reciprocal) >>
                shift);
        };
        v_store(out, v_pack_u(mean(0), mean(1)));
    };
    forBlocks<kLanes<uint8_t>>(run.count, block, In<2>{reinterpret_cast<uint8_t*>(run.sums), 0},
                               Out<1>{run.out});
}

template <class Sum>
void divide(const BoxPlan& plan, const Run<Sum>& run) {
    if constexpr (std::is_same_v<Sum, uint16_t>) {
        divideBytes(plan, run);
    } else if constexpr (std::is_same_v<Sum, float>) {
        divideRun<float, float>(plan, run);
    } else if (plan.dividesInDoubles) {
        withAnyType(plan.dst, [&](auto dst) { divideRun<decltype(dst), double>(plan, run); });
    } else if constexpr (std::is_same_v<Sum, int>) {
        withType<uint8_t, uint16_t, int16_t, int, float>(
            plan.dst, [&](auto dst) { divideRun<decltype(dst), float>(plan, run); });
    }
}

//! Takes a row of column sums to a row of outputs.
template <class Sum>
class RowFinisher {
    static constexpr int kBlock = kSumBlock<Sum>;

public:
    RowFinisher(const BoxPlan& plan, int cols)
        : plan_(plan),
          cols_(cols),
          before_(v_max(-plan.x.first, 0)),
          after_(v_max(plan.x.first + cols + plan.x.window - 1 - plan.x.size, 0)),
          piece_(roundedUp(v_min(v_max(4096 / static_cast<int>(sizeof(Sum)), 8 * halo()),
                                 cols * plan.channels))),
          workPitch_(roundedUp(piece_ + halo()) + 2 * kBlock),
          lead_(roundedUp(before_ * plan.channels)),
          extended_(lead_ + roundedUp((plan.x.size + after_) * plan.channels) + 2 * kBlock),
          sumBytes_(sizeof(Sum) *
                    (extended_ + size_t{1} * workPitch_ * (workRowsFor(plan.x.window) + 1))),
          memory_(sumBytes_ + sizeof(int) * (before_ + after_) * (plan.channels + 1)) {
        // Lanes past the end are computed too, and a stray subnormal there would be slow.
        std::memset(memory_.as<void>(), 0, sumBytes_);
        for (int i = 0; i < before_ + after_; ++i) {
            borderColumns()[i] = borderIndex(borderPlace(i), plan.x.size, plan.x.border);
            const int counted = plan.x.counted(i < before_ ? i : cols - after_ + i - before_);
            for (int c = 0; c < plan.channels; ++c)
                columnsCounted()[i * plan.channels + c] = counted;
        }
    }

    //! Where the sums of source column 0 belong.
    PIXELOPS_INLINE Sum* columnSums() const { return memory_.as<Sum>() + lead_; }

    void finish(int y, uint8_t* out) const {
        const int channels = plan_.channels;
        withConstant<1, 2, 3, 4>(channels, [&](auto constant) { extend<constant>(); });
        const int samples = cols_ * channels;
        const bool excludes = plan_.normalize && plan_.x.border == Border::Exclude;
        const int innerBegin = excludes ? v_min(before_ * channels, samples) : 0;
        const int innerEnd = excludes ? v_max((cols_ - after_) * channels, innerBegin) : samples;

        Sum* const sums = memory_.as<Sum>() + extended_;
        for (int begin = 0; begin < samples; begin += piece_) {
            const int end = v_min(begin + piece_, samples);
            sumAlong(columnSums() + plan_.x.first * channels + begin, plan_.x.window, channels,
                     end - begin, sums + workPitch_, workPitch_, sums);
            const auto divideWithin = [&](int low, int high, int* counted) {
                const int from = v_max(low, begin);
                if (from >= v_min(high, end)) return;
                divide<Sum>(plan_, {sums + from - begin, out + from * bytesOf(plan_.dst),
                                    v_min(high, end) - from, plan_.y.counted(y),
                                    counted != nullptr ? counted + from - low : nullptr});
            };
            divideWithin(0, innerBegin, columnsCounted());
            divideWithin(innerBegin, innerEnd, nullptr);
            divideWithin(innerEnd, samples,
                         columnsCounted() + (before_ + after_) * channels - (samples - innerEnd));
        }
    }

private:
    static PIXELOPS_INLINE int roundedUp(int count) { return ceilDiv(count, kBlock) * kBlock; }
    PIXELOPS_INLINE int halo() const { return (plan_.x.window - 1) * plan_.channels; }
    PIXELOPS_INLINE int borderPlace(int i) const {
        return i - before_ + (i < before_ ? 0 : plan_.x.size);
    }
    PIXELOPS_INLINE int* borderColumns() const {
        return reinterpret_cast<int*>(memory_.as<uint8_t>() + sumBytes_);
    }
    PIXELOPS_INLINE int* columnsCounted() const { return borderColumns() + before_ + after_; }

    template <int Channels>
    PIXELOPS_INLINE void extend() const {
        if (plan_.x.border == Border::Zero || plan_.x.border == Border::Exclude) return;
        Sum* const sums = columnSums();
        const int* const columns = borderColumns();
        const auto copy = [&](int place, int count, const int* from) {
            for (int i = 0; i < count; ++i) {
                std::memcpy(sums + (place + i) * Channels, sums + from[i] * Channels,
                            sizeof(Sum) * Channels);
            }
        };
        copy(-before_, before_, columns);
        copy(plan_.x.size, after_, columns + before_);
    }

    const BoxPlan& plan_;
    int cols_;
    int before_;  //!< Border pixels that windows reach on the left,
    int after_;   //!< and on the right.
    int piece_;
    int workPitch_;
    int lead_;
    int extended_;
    size_t sumBytes_;
    Scratch memory_;
};

template <class T, class Sum>
void filterRows(const BoxPlan& plan, const View* views, Rows rows) {
    const ColumnSums<T, Sum> columns(plan, views[BoxPlan::kSrc], rows);
    const RowFinisher<Sum> finisher(plan, views[BoxPlan::kDst].cols);
    for (int y = rows.begin; y < rows.end; ++y) {
        columns.compute(y, finisher.columnSums());
        finisher.finish(y, views[BoxPlan::kDst].row(y));
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const BoxPlan& plan, const View* views, Rows rows) {
    if (plan.isMeanOfFewBytes()) {
        filterRows<uint8_t, uint16_t>(plan, views, rows);
    } else {
        withBoxTypes(plan, [&](auto sample, auto sum) {
            filterRows<decltype(sample), decltype(sum)>(plan, views, rows);
        });
    }
}

}  // namespace cv::pixelops::detail
