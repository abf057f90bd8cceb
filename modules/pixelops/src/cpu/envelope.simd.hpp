// The FIR envelope of integers. Kept samples lie far apart, so lanes run along the window: each
// output is a dot product, and a register's worth of outputs is then added up and divided together.
#include "cpu/levels.hpp"
#include "math/envelope.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

PIXELOPS_INLINE v_int16 negatedMagnitudes(const v_int16& samples) {
    return v_min(samples, v_sub_wrap(vx_setzero_s16(), samples));
}

PIXELOPS_INLINE v_int32 negatedMagnitudes(const v_int32& samples) {
    return v_min(samples, vx_setzero_s32() - samples);
}

//! Filters samples of type T, with products of type Factor and sums of twice that width.
template <class T, class Factor>
class Filter {
public:
    using Sum = std::conditional_t<sizeof(Factor) == 2, int, int64_t>;
    static constexpr int kBatch = kLanes<Sum>;

    explicit Filter(const EnvelopePlan& plan)
        : plan_(plan),
          length_(ceilDiv(2 * plan.halfLength, kLanes<Factor>) * kLanes<Factor>),
          dividesInDoubles_(plan.dividesInDoubles()) {
        for (int k = 0; k < length_; ++k) {
            taps_[k] = static_cast<Factor>(k < 2 * plan.halfLength ? plan.tap(k) : 0);
        }
    }

    //! Writes outputs `begin` to `end` of a line to `out`.
    void apply(const T* line, int cols, int begin, int end, int* out) const {
        // Batches take the outputs whose windows, padded to whole registers, lie in the line.
        const int step = plan_.step;
        const int room = cols - length_ + plan_.halfLength;
        const int first = clamped(ceilDiv(plan_.halfLength, step), begin, end);
        const int last = clamped(room < 0 ? 0 : room / step + 1, first, end);
        const int batched = last - first < kBatch ? first : last;
        for (int i = begin; i < first; ++i) out[i - begin] = single(line, cols, i * step);
        for (int next = first; next < batched; next += kBatch) {
            const ptrdiff_t i = v_min(next, batched - kBatch);
            batch(line + i * step - plan_.halfLength, out + (i - begin));
        }
        for (int i = batched; i < end; ++i) out[i - begin] = single(line, cols, i * step);
    }

private:
    int single(const T* line, int cols, int j) const {
        if (!plan_.isFiltered(j, cols)) return unfilteredEnvelope(line[j]);
        const T* const window = line + j - plan_.halfLength;
        int64_t sum = 0;
        for (int k = 0; k < 2 * plan_.halfLength; ++k) {
            sum += int64_t{negatedMagnitude(window[k])} * taps_[k];
        }
        return filteredEnvelope(sum, plan_.divisor);
    }

    PIXELOPS_INLINE void batch(const T* window, int* out) const {
        const ptrdiff_t step = plan_.step;
        const ptrdiff_t ahead = kPrefetchBytes / static_cast<int>(sizeof(T));
        Register<Sum> sums[kBatch];
        PIXELOPS_UNROLL
        for (auto& sum : sums) sum = splat<Register<Sum>>(0);
        for (int k = 0; k < length_; k += kLanes<Factor>) {
            const auto taps = vx_load(taps_ + k);
            const T* samples = window + k;
            PIXELOPS_UNROLL
            for (int i = 0; i < kBatch; ++i, samples += step) {
                __builtin_prefetch(samples + ahead);
                if constexpr (sizeof(Factor) == 2) {
                    sums[i] =
                        addProductsAnywhere(sums[i], negatedMagnitudes(vx_load(samples)), taps);
                } else {
                    sums[i] =
                        addProductsAnywhere(sums[i], negatedMagnitudes(loadWords(samples)), taps);
                }
            }
        }
        divide(sumEach(sums), out);
    }

    PIXELOPS_INLINE void divide(const Register<Sum>& sums, int* out) const {
        const auto store = [&](const v_float64& sum, int* to) PIXELOPS_INLINED {
            const v_float64 quotient = sum / splat<v_float64>(-static_cast<double>(plan_.divisor));
            v_store_low(to,
                        wordsOf<Rounding::ToZero>(v_min(v_max(quotient, splat<v_float64>(INT_MIN)),
                                                        splat<v_float64>(INT_MAX))));
        };
        if constexpr (sizeof(Sum) == 4) {
            store(doublesOf(sums, 0), out);
            store(doublesOf(sums, 1), out + kBatch / 2);
        } else if (dividesInDoubles_) {
            store(v_cvt_f64(sums), out);
        } else {
            Sum each[kBatch];
            v_store(each, sums);
            for (int i = 0; i < kBatch; ++i) out[i] = filteredEnvelope(each[i], plan_.divisor);
        }
    }

    alignas(64) Factor taps_[2 * kMaxHalfTaps];
    const EnvelopePlan& plan_;
    int length_;
    bool dividesInDoubles_;
};

template <class T, class Factor>
void envelopeRows(const EnvelopePlan& plan, const View* views, Rows rows) {
    constexpr int kPiece = 1024;
    const View& src = views[EnvelopePlan::kSrc];
    const View& dst = views[EnvelopePlan::kDst];
    const Filter<T, Factor> filter(plan);
    for (int y = rows.begin; y < rows.end; ++y) {
        if (!plan.compress) {
            filter.apply(src.row<T>(y), src.cols, 0, dst.cols, dst.row<int>(y));
            continue;
        }
        for (int begin = 0; begin < dst.cols; begin += kPiece) {
            const int end = v_min(begin + kPiece, dst.cols);
            alignas(64) int amplitudes[kPiece];
            filter.apply(src.row<T>(y), src.cols, begin, end, amplitudes);
            compressRow(plan.curve, amplitudes, dst.row(y) + begin, end - begin);
        }
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const EnvelopePlan& plan, const View* views, Rows rows) {
    if (plan.depth == Depth::S32) return envelopeRows<int, int>(plan, views, rows);
    if (plan.sumBits > 31) return envelopeRows<int16_t, int>(plan, views, rows);
    envelopeRows<int16_t, int16_t>(plan, views, rows);
}

}  // namespace cv::pixelops::detail
