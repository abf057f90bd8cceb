// The box filter. For each output row: sum down the columns, extend that row of sums by the border,
// then sum along it and divide, in pieces that stay in the first-level cache.
#include "cpu/narrow_box.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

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
    if (isNarrow(plan, views[BoxPlan::kDst].cols)) return filterNarrow<T, Sum>(plan, views, rows);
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
        withBoxTypes(plan, [&]<class T, class Sum>() { filterRows<T, Sum>(plan, views, rows); });
    }
}

}  // namespace cv::pixelops::detail
