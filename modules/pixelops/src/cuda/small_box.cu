// Square windows of up to 7x7, in registers alone. A lane takes 16 bytes of each of a few rows and
// sums down them, bytes two to a word; it then gets the sums to its sides from its neighbours, so
// a warp's outermost lanes have no output. The ends of the rows go to warps of their own, a sample
// to a lane, and so does all of a small image, which is done when its slowest warp is.
#include "cuda/box_sums.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr double kFewSamples = 1e5;

//! The samples of a row whose lanes load nothing from beyond it, and store 16 bytes each.
struct Middle {
    int lead;  //!< Spans start this far before the row, so that their stores are aligned.
    int begin;
    int end;
    int spans;
    bool loadsAligned;
};

template <class T, class Dst, int Side, int Channels>
struct SmallBox {
    using Sum = std::conditional_t<std::is_same_v<T, float>, float, int>;

    static constexpr int kRows = 4;
    static constexpr int kInputRows = kRows + Side - 1;
    static constexpr int kSamples = 16 / sizeof(Dst);
    static constexpr int kReach = Side / 2 * Channels;
    static constexpr int kIdleLanes = ceilDiv(kReach, kSamples);
    static constexpr int kSpan = (kWarp - 2 * kIdleLanes) * kSamples;
    static constexpr int kPerSum = sizeof(T) == 1 ? 2 : 1;
    static constexpr int kSums = kSamples / kPerSum;
    static constexpr int kSumsBeside = ceilDiv(kReach, kPerSum);

    using Loaded = WordsOf<T, kSamples>;

    //! The source rows of a band of outputs.
    struct InputRows {
        const uint8_t* at[kInputRows];
        unsigned zeros = 0;  //!< A bit for each that is not there.

        __device__ __forceinline__ InputRows(const BoxAxis& axis, const View& src, Rows band) {
            const int first = axis.first + band.begin;
            if (first >= 0 && first + kInputRows <= axis.size && band.count() == kRows) {
                at[0] = src.row(first);
#pragma unroll
                for (int i = 1; i < kInputRows; ++i) at[i] = at[i - 1] + src.step;
                return;
            }
            const int own = axis.source(band.begin, v_min(laneIndex(), band.count() + Side - 2));
            zeros = __ballot_sync(~0U, own == kNoPixel);
            const int loaded = own == kNoPixel ? clamped(first + Side / 2, 0, axis.size - 1) : own;
#pragma unroll
            for (int i = 0; i < kInputRows; ++i) at[i] = src.row(__shfl_sync(~0U, loaded, i));
        }

        __device__ bool isZero(int i) const { return (zeros >> i & 1) != 0; }
    };

    //! From a window's sum to its output.
    class Finish {
    public:
        __device__ Finish(const BoxPlan& plan, int count)
            : divisor_(plan, static_cast<float>(plan.normalize ? count : 1)), mean_(count) {}

        __device__ Dst operator()(Sum sum) const {
            if constexpr (sizeof(Dst) == 1) return mean_.scaled(sum) >> 24;
            return outputOf<Dst>(divisor_, sum);
        }

        __device__ Words<4> operator()(const Sum (&sums)[kSums]) const {
            const auto sample = [&](int i) -> Sum {
                if constexpr (kPerSum == 2) return uint32_t(sums[i / 2]) >> i % 2 * 16 & 0xffff;
                return sums[i];
            };
            if constexpr (sizeof(Dst) > 1) {
                return wordsOf<Dst, kSamples>([&](int i) { return (*this)(sample(i)); });
            } else {
                const auto scaled = [&](int i) { return mean_.scaled(sample(i)); };
                return wordsOf<uint32_t, 4>([&](int i) {
                    return gatherBytes<3>(scaled(4 * i), scaled(4 * i + 1), scaled(4 * i + 2),
                                          scaled(4 * i + 3));
                });
            }
        }

    private:
        Divisor<float> divisor_;
        ByteMean mean_;
    };

    static __device__ __forceinline__ Sum term(const Loaded& words, int i, float prescale) {
        if constexpr (kPerSum == 2)
            return __byte_perm(words[i / 2], 0, i % 2 == 0 ? 0x4140 : 0x4342);
        if constexpr (std::is_same_v<T, float>) return words.template element<T>(i) * prescale;
        return words.template element<T>(i);
    }

    static __device__ __forceinline__ void sumAcross(const Sum (&columns)[kSums],
                                                     Sum (&sums)[kSums]) {
        Sum all[kSums + 2 * kSumsBeside];
#pragma unroll
        for (int i = -kSumsBeside; i < kSums + kSumsBeside; ++i) {
            const int lanes = (i + kIdleLanes * kSums) / kSums - kIdleLanes;
            const Sum own = columns[i - lanes * kSums];
            all[i + kSumsBeside] = lanes == 0  ? own
                                   : lanes < 0 ? __shfl_up_sync(~0U, own, -lanes)
                                               : __shfl_down_sync(~0U, own, lanes);
        }
        const auto from = [&](int sample) -> Sum {
            if constexpr (kPerSum == 2) {
                if (sample % 2 != 0)
                    return __funnelshift_r(all[sample / 2], all[sample / 2 + 1], 16);
            }
            return all[sample / kPerSum];
        };
#pragma unroll
        for (int i = 0; i < kSums; ++i) {
            const int first = (i + kSumsBeside) * kPerSum - kReach;
            sums[i] = from(first);
#pragma unroll
            for (int tap = 1; tap < Side; ++tap) sums[i] += from(first + tap * Channels);
        }
    }

    //! The warp stores the samples from `begin` to `end`, of a span that starts at `start`.
    static __device__ __forceinline__ void store(const Words<4> (&results)[kRows], const View& dst,
                                                 Rows rows, int start, int begin, int end) {
        const int own = start + (laneIndex() - kIdleLanes) * kSamples;
        if (dst.step % 16 == 0) {
#pragma unroll
            for (int row = 0; row < kRows; ++row) {
                if (row < rows.count() && own >= begin && own < end)
                    *reinterpret_cast<Words<4>*>(dst.row<Dst>(rows.begin + row) + own) =
                        results[row];
            }
            return;
        }
        __shared__ Words<4> staged[kBlockWarps][kRows][kWarp + 1];
#pragma unroll
        for (int row = 0; row < kRows; ++row) staged[warpIndex()][row][laneIndex()] = results[row];
        __syncwarp();
        constexpr int kRowLanes = kWarp / kRows;
        const int row = laneIndex() / kRowLanes;
        if (row >= rows.count()) return;
        const Dst* const first =
            reinterpret_cast<const Dst*>(staged[warpIndex()][row] + kIdleLanes) + (begin - start);
        flush<kRowLanes>(reinterpret_cast<uint8_t*>(dst.row<Dst>(rows.begin + row) + begin),
                         reinterpret_cast<const uint8_t*>(first),
                         (end - begin) * static_cast<int>(sizeof(Dst)));
    }

    //! Sample `at` of each row of the band, by the border rule.
    static __device__ __forceinline__ void filterSample(const BoxPlan& plan, const InputRows& in,
                                                        const View& dst, Rows band, int at) {
        Sum across[kInputRows] = {};
#pragma unroll 1
        for (int tap = 0; tap < Side; ++tap) {
            const int column = plan.x.source(at / Channels, tap);
            const int index = v_max(column, 0) * Channels + at % Channels;
#pragma unroll
            for (int i = 0; i < kInputRows; ++i) {
                const T sample = reinterpret_cast<const T*>(in.at[i])[index];
                if (column != kNoPixel && !in.isZero(i))
                    across[i] +=
                        std::is_same_v<T, float> ? Sum(sample * plan.prescale) : Sum(sample);
            }
        }
        Finish finish(plan, Side * Side);
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
            if (row >= band.count()) break;
            Sum sum = across[row];
#pragma unroll
            for (int tap = 1; tap < Side; ++tap) sum += across[row + tap];
            if (plan.x.border == Border::Exclude)
                finish = {plan, plan.x.counted(at / Channels) * plan.y.counted(band.begin + row)};
            dst.row<Dst>(band.begin + row)[at] = finish(sum);
        }
    }

    static __device__ __forceinline__ void filterSpan(const BoxPlan& plan, const InputRows& in,
                                                      const View& dst, Rows band,
                                                      const Middle& middle, int span) {
        const int start = span * kSpan - middle.lead;
        const int own = clamped(start + laneIndex() * kSamples, middle.begin,
                                middle.end + (2 * kIdleLanes - 1) * kSamples);
        const int offset = (own + loadShift(plan)) * static_cast<int>(sizeof(T));
        Loaded loaded[kInputRows];
        if (middle.loadsAligned) {
#pragma unroll
            for (int i = 0; i < kInputRows; ++i)
                loaded[i] = *reinterpret_cast<const Loaded*>(in.at[i] + offset);
        } else {
#pragma unroll
            for (int i = 0; i < kInputRows; ++i)
                loaded[i] = loadShifted<sizeof(Loaded) / 4>(in.at[i] + offset);
        }
        if (in.zeros != 0) {
#pragma unroll
            for (int i = 0; i < kInputRows; ++i) {
                if (in.isZero(i)) loaded[i] = {};
            }
        }

        Finish finish(plan, Side * Side);
        Sum columns[kSums];
        Words<4> results[kRows];
#pragma unroll
        for (int row = 0; row < kRows; ++row) {
#pragma unroll
            for (int i = 0; i < kSums; ++i) {
                const auto down = [&](int tap) {
                    return term(loaded[row + tap], i, plan.prescale);
                };
                if (std::is_integral_v<T> && row > 0) {
                    columns[i] += down(Side - 1) - down(row > 0 ? -1 : 0);
                    continue;
                }
                columns[i] = down(0);
#pragma unroll
                for (int tap = 1; tap < Side; ++tap) columns[i] += down(tap);
            }
            Sum sums[kSums];
            sumAcross(columns, sums);
            if (in.zeros != 0 && row < band.count())
                finish = {plan, Side * plan.y.counted(band.begin + row)};
            results[row] = finish(sums);
        }
        store(results, dst, band, start, v_max(start, middle.begin),
              v_min(start + kSpan, middle.end));
    }

    //! From a span's first output to the source sample with which its first lane's load begins.
    static __host__ __device__ int loadShift(const BoxPlan& plan) {
        return plan.x.first * Channels + kReach - kIdleLanes * kSamples;
    }

    static Middle middleOf(const BoxPlan& plan, const View& src, const View& dst, Rows rows) {
        const auto address = [](const View& view) {
            return reinterpret_cast<uintptr_t>(view.data);
        };
        const int lead = dst.step % 16 == 0 ? static_cast<int>(address(dst) % 32 / sizeof(Dst)) : 0;
        const int shift = loadShift(plan);
        const bool isAligned =
            ((address(src) + (shift - lead) * sizeof(T)) | src.step) % alignof(Loaded) == 0;
        // Shifted loads take whole words.
        const int slack = isAligned ? 0 : 3 / static_cast<int>(sizeof(T));
        const int samples = dst.cols * Channels;
        const int last =
            std::min(plan.x.size * Channels - slack - shift - 2 * kIdleLanes * kSamples, samples);
        const int begin = ceilDiv(std::max(slack - shift, 0) + lead, kSamples) * kSamples - lead;
        const int end = (last + lead) / kSamples * kSamples - lead;
        if (end <= begin || 1.0 * samples * rows.count() < kFewSamples) return {};
        return {lead, begin, end, ceilDiv(end + lead, kSpan), isAligned};
    }
};

template <class T, class Dst, int Side, int Channels>
__global__ void __launch_bounds__(kBlockThreads, Side == 3   ? 8
                                                 : Side == 5 ? 6
                                                             : 5)
    smallBox(Tiles tiles, BoxPlan plan, Middle middle, View src, View dst) {
    using Box = SmallBox<T, Dst, Side, Channels>;
    const auto [top, span] = tiles.ofWarp();
    const Rows band{top, v_min(top + Box::kRows, tiles.rows.end)};
    const typename Box::InputRows in(plan.y, src, band);
    awaitEarlierKernels();
    if (band.count() <= 0) return;
    if (span < middle.spans) return Box::filterSpan(plan, in, dst, band, middle, span);
    const int index = (span - middle.spans) * kWarp + laneIndex();
    const int at = index < middle.begin ? index : index - middle.begin + middle.end;
    if (at < dst.cols * Channels) Box::filterSample(plan, in, dst, band, at);
}

template <class T, class Dst>
void launchFor(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
               CudaStream stream) {
    withConstant<3, 5, 7>(plan.x.window, [&](auto side) {
        withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
            using Box = SmallBox<T, Dst, side, channels>;
            const Middle middle = Box::middleOf(plan, src, dst, rows);
            const int atEnds = dst.cols * plan.channels - (middle.end - middle.begin);
            launchWarps<smallBox<T, Dst, side, channels>>(
                Tiles(rows, Box::kRows, middle.spans * kWarp + atEnds, kWarp), stream, plan, middle,
                src, dst);
        });
    });
}

}  // namespace

bool launchSmallBox(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
                    CudaStream stream) {
    const int side = plan.x.window;
    if (side != plan.y.window || (side != 3 && side != 5 && side != 7)) return false;
    const auto launchIf = [&](auto from, auto to) {
        using T = decltype(from);
        using Dst = decltype(to);
        if (plan.src != kDepthOf<T> || plan.dst != kDepthOf<Dst>) return false;
        launchFor<T, Dst>(plan, src, dst, rows, stream);
        return true;
    };
    return (plan.normalize && launchIf(uint8_t(), uint8_t())) || launchIf(uint8_t(), int()) ||
           launchIf(uint16_t(), uint16_t()) || launchIf(float(), float());
}

template <>
void cudaKernel(const Mean3x3Plan& plan, const View* views, Rows rows, CudaStream stream) {
    launchFor<uint8_t, uint8_t>(plan, views[BoxPlan::kSrc], views[BoxPlan::kDst], rows, stream);
}

}  // namespace cv::pixelops::detail
