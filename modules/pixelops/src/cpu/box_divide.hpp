// From the sums of box windows to their outputs.
#pragma once

#include "cpu/blocks.hpp"
#include "cpu/floats.hpp"
#include "math/box.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! Output register `index` from a block of sums. `divisorAt` takes the index of a register of Real.
template <class Dst, class Real, class Sum, class DivisorAt>
PIXELOPS_INLINE Register<Dst> outputs(const Sum* sums, const DivisorAt& divisorAt) {
    const auto quotient = [&](int i) PIXELOPS_INLINED {
        return divisorAt(i).quotient({loadAs<Real>(sums, i)}).lanes;
    };
    if constexpr (std::is_same_v<Dst, Real>) {
        return quotient(0);
    } else if constexpr (std::is_same_v<Dst, float>) {
        return v_cvt_f32(quotient(0), quotient(1));
    } else {
        const auto whole = [&](int i) PIXELOPS_INLINED {
            return wordsOf<Rounding::ToEven>(
                divisorAt(i).template beforeRounding<Dst, Sum>({loadAs<Real>(sums, i)}).lanes);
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
    using V = Floats<Real>;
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
                plan, V{loadAs<Real>(static_cast<int*>(columns), i)} * splat<V>(run.rowsCounted));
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
        withAnyType(plan.dst, [&]<class Dst>() { divideRun<Dst, double>(plan, run); });
    } else if constexpr (std::is_same_v<Sum, int>) {
        withType<uint8_t, uint16_t, int16_t, int, float>(
            plan.dst, [&]<class Dst>() { divideRun<Dst, float>(plan, run); });
    }
}

}  // namespace PIXELOPS_TIER
}  // namespace cv::pixelops::detail
