// Square windows of up to 7x7, in registers alone. A lane takes 16 bytes of each of a few rows and
// sums down them, bytes two to a word; it then gets the sums to its sides from its neighbours, so
// a warp's outermost lanes have no output. Side borders are ignored at first, and the pixels that
// meet one are computed again, a sample to a lane.
#include "cuda/box_sums.cuh"

namespace cv::pixelops::detail {
namespace {

template <class T, class Dst, int Side, int Channels>
struct SmallBox {
    using Sum = std::conditional_t<std::is_same_v<T, float>, float, int>;

    static constexpr int kRows = 4;
    static constexpr int kSamples = 16 / sizeof(Dst);
    static constexpr int kReach = Side / 2 * Channels;
    static constexpr int kIdleLanes = ceilDiv(kReach, kSamples);
    static constexpr int kSpan = (kWarp - 2 * kIdleLanes) * kSamples;
    static constexpr int kPerSum = sizeof(T) == 1 ? 2 : 1;
    static constexpr int kSums = kSamples / kPerSum;
    static constexpr int kSumsBeside = ceilDiv(kReach, kPerSum);

    using Loaded = WordsOf<T, kSamples>;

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
        if ((misalignment(dst.row<Dst>(rows.begin) + begin, 16) | dst.step % 16 |
             (begin - start | end - start) % kSamples) == 0) {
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

    //! The warp computes the samples from `begin` to `end` of each row, by the border rule.
    static __device__ __forceinline__ void redo(const BoxPlan& plan, const View& src,
                                                const View& dst, Rows rows, int begin, int end) {
        static_assert(kWarp % kRows == 0);
        const int y = rows.begin + laneIndex() % kRows;
#pragma unroll 1
        for (int at = begin + laneIndex() / kRows; at < end && y < rows.end; at += kWarp / kRows) {
            int columns[Side];
#pragma unroll
            for (int tap = 0; tap < Side; ++tap) columns[tap] = plan.x.source(at / Channels, tap);
            Sum sum = 0;
#pragma unroll
            for (int down = 0; down < Side; ++down) {
                const int row = plan.y.source(y, down);
                Sum across = 0;
#pragma unroll
                for (const int column : columns) {
                    if (row == kNoPixel || column == kNoPixel) continue;
                    const T sample = src.row<T>(row)[column * Channels + at % Channels];
                    across += std::is_same_v<T, float> ? Sum(sample * plan.prescale) : Sum(sample);
                }
                sum += across;
            }
            dst.row<Dst>(y)[at] =
                Finish(plan, plan.x.counted(at / Channels) * plan.y.counted(y))(sum);
        }
    }
};

//! Spans start `lead` samples before the row, so that their stores are aligned.
template <class T, class Dst, int Side, int Channels>
__global__ void __launch_bounds__(kBlockThreads, Side == 3   ? 8
                                                 : Side == 5 ? 6
                                                             : 5)
    smallBox(Tiles tiles, BoxPlan plan, View src, View dst, int lead) {
    using Box = SmallBox<T, Dst, Side, Channels>;
    using Sum = typename Box::Sum;
    constexpr int kInputRows = Box::kRows + Side - 1;
    constexpr int kLaneBytes = sizeof(typename Box::Loaded);
    const auto [top, span] = tiles.ofWarp();
    const int height = v_min(Box::kRows, tiles.rows.end - top);
    const int start = span * Box::kSpan - lead;
    const int begin = v_max(start, 0);
    const int end = v_min(start + Box::kSpan, dst.cols * Channels);

    const int firstRow = plan.y.first + top;
    const uint8_t* rows[kInputRows];
    unsigned zeroRows = 0;
    if (firstRow >= 0 && firstRow + kInputRows <= plan.y.size && height == Box::kRows) {
        rows[0] = src.row(firstRow);
#pragma unroll
        for (int i = 1; i < kInputRows; ++i) rows[i] = rows[i - 1] + src.step;
    } else {
        const int own = plan.y.source(top, v_min(laneIndex(), height + Side - 2));
        zeroRows = __ballot_sync(~0U, own == kNoPixel);
        const int loaded = own == kNoPixel ? clamped(firstRow + Side / 2, 0, plan.y.size - 1) : own;
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) rows[i] = src.row(__shfl_sync(~0U, loaded, i));
    }
    const int rowBytes = plan.x.size * Channels * static_cast<int>(sizeof(T));
    const int offset = (start + (laneIndex() - Box::kIdleLanes) * Box::kSamples +
                        plan.x.first * Channels + Box::kReach) *
                       static_cast<int>(sizeof(T));
    awaitEarlierKernels();
    if (height <= 0) return;

    typename Box::Loaded loaded[kInputRows] = {};
    if (offset > -kLaneBytes && offset < rowBytes) loadRows(loaded, rows, offset, rowBytes);
    if (zeroRows != 0) {
#pragma unroll
        for (int i = 0; i < kInputRows; ++i) {
            if ((zeroRows >> i & 1) != 0) loaded[i] = {};
        }
    }

    typename Box::Finish finish(plan, Side * Side);
    Sum columns[Box::kSums];
    Words<4> results[Box::kRows];
#pragma unroll
    for (int row = 0; row < Box::kRows; ++row) {
#pragma unroll
        for (int i = 0; i < Box::kSums; ++i) {
            const auto term = [&](int tap) {
                return Box::term(loaded[row + tap], i, plan.prescale);
            };
            if (std::is_integral_v<T> && row > 0) {
                columns[i] += term(Side - 1) - term(row > 0 ? -1 : 0);
                continue;
            }
            columns[i] = term(0);
#pragma unroll
            for (int tap = 1; tap < Side; ++tap) columns[i] += term(tap);
        }
        Sum sums[Box::kSums];
        Box::sumAcross(columns, sums);
        if (zeroRows != 0 && row < height) finish = {plan, Side * plan.y.counted(top + row)};
        results[row] = finish(sums);
    }
    Box::store(results, dst, {top, top + height}, start, begin, end);

    __syncwarp();
    const int left = clamped(-plan.x.first * Channels, begin, end);
    const int right = clamped((plan.x.size - plan.x.first - Side + 1) * Channels, left, end);
#pragma unroll 1
    for (int side = 0; side < 2 && (left > begin || right < end); ++side)
        Box::redo(plan, src, dst, {top, top + height}, side == 0 ? begin : right,
                  side == 0 ? left : end);
}

template <class T, class Dst>
void launchFor(const BoxPlan& plan, const View& src, const View& dst, Rows rows,
               CudaStream stream) {
    const int lead =
        dst.step % 16 == 0 ? reinterpret_cast<uintptr_t>(dst.data) % 16 / sizeof(Dst) : 0;
    withConstant<3, 5, 7>(plan.x.window, [&](auto side) {
        withConstant<1, 2, 3, 4>(plan.channels, [&](auto channels) {
            using Box = SmallBox<T, Dst, side, channels>;
            launchWarps<smallBox<T, Dst, side, channels>>(
                Tiles(rows, Box::kRows, lead + dst.cols * plan.channels, Box::kSpan), stream, plan,
                src, dst, lead);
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
