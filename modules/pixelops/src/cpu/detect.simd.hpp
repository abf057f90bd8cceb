// Envelope detection in floats. Each lane has a line of its own, so any spacing of the outputs is
// the same aligned work. Lines are turned on their side a stretch at a time, and the outputs turned
// back.
#include "cpu/blocks.hpp"
#include "cpu/convert.hpp"
#include "math/detect.hpp"
#include "math/dispatch.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

using Square = v_float32[kWords];

PIXELOPS_INLINE void transpose(Square& square) {
    PIXELOPS_UNROLL
    for (int round = 1; round < kWords; round *= 2) {
        Square zipped;
        PIXELOPS_UNROLL
        for (int i = 0; i < kWords / 2; ++i)
            v_zip(square[i], square[i + kWords / 2], zipped[2 * i], zipped[2 * i + 1]);
        PIXELOPS_UNROLL
        for (int i = 0; i < kWords; ++i) square[i] = zipped[i];
    }
}

//! A moving stretch of a group of lines, with a register for each sample.
class Stretch {
public:
    static constexpr int kCapacity = 1536;

    PIXELOPS_INLINE Stretch(const DetectPlan& plan, const View& src)
        : plan_(plan),
          src_(src),
          capacity_(v_min(kCapacity, 512 + 2 * plan.tapCount)),
          memory_(sizeof(v_float32) * (capacity_ + kWords)) {
        withType<int16_t, int, float>(plan.depth, [&]<class T>() {
            turn_ =
                plan.detector == Detector::Quadrature ? &Stretch::turn<T, 2> : &Stretch::turn<T, 1>;
        });
    }

    PIXELOPS_INLINE void start(Rows lines) {
        for (int i = 0; i < kWords; ++i)
            lines_[i] = src_.row(v_min(lines.begin + i, lines.end - 1));
        begin_ = end_ = INT_MIN / 2;
    }

    PIXELOPS_INLINE bool canHold(int begin, int end) const { return end - begin <= capacity_; }

    //! Makes the samples from `begin` to `end` present, and returns the first.
    PIXELOPS_INLINE const v_float32* cover(int begin, int end) {
        auto* const samples = memory_.as<v_float32>();
        if (begin < begin_ || begin >= end_) begin_ = end_ = begin;
        if (end - begin_ > capacity_) {
            std::memmove(memory_.as<void>(), samples + (begin - begin_),
                         sizeof(v_float32) * (end_ - begin));
            begin_ = begin;
        }
        for (; end_ < end; end_ += kWords) (this->*turn_)(end_, samples + (end_ - begin_));
        return samples + (begin - begin_);
    }

private:
    template <class T, int Channels>
    void turn(int first, v_float32* out) const {
        T padded[kWords][kWords * Channels];
        const bool isInside = first >= 0 && first + kWords <= src_.cols;
        if (!isInside) {
            const int from = clamped(first, 0, src_.cols);
            const int count = clamped(first + kWords, 0, src_.cols) - from;
            std::memset(padded, 0, sizeof padded);
            for (int i = 0; i < kWords && count > 0; ++i) {
                std::memcpy(padded[i] + (from - first) * Channels,
                            lines_[i] + sizeof(T) * from * Channels, sizeof(T) * count * Channels);
            }
        }
        PIXELOPS_UNROLL
        for (int part = 0; part < Channels; ++part) {
            Square square;
            PIXELOPS_UNROLL
            for (int i = 0; i < kWords; ++i) {
                const T* const samples =
                    isInside ? reinterpret_cast<const T*>(lines_[i]) + first * Channels : padded[i];
                prefetch<1>(lines_[i], sizeof(T) * (first * Channels + part * kWords) + 256);
                square[i] = loadAs<float>(samples, part);
            }
            transpose(square);
            PIXELOPS_UNROLL
            for (int i = 0; i < kWords; i += Channels) {
                out[(part * kWords + i) / Channels] =
                    Channels == 2 ? magnitude(square[i], square[i + Channels - 1])
                                  : plan_.prepared(square[i]);
            }
        }
    }

    const DetectPlan& plan_;
    View src_;
    int capacity_;
    Scratch memory_;
    void (Stretch::*turn_)(int, v_float32*) const = nullptr;
    const uint8_t* lines_[kWords] = {};
    int begin_ = 0;
    int end_ = 0;
};

template <int Count>
PIXELOPS_INLINE void detectAt(const DetectPlan& plan, Stretch& stretch, const int* starts, int cols,
                              v_float32* totals) {
    const v_float32* const samples = stretch.cover(starts[0], starts[Count - 1] + plan.tapCount);
    const v_float32* windows[Count];
    v_float32 sums[Count];
    PIXELOPS_UNROLL
    for (int i = 0; i < Count; ++i) {
        windows[i] = samples + (starts[i] - starts[0]);
        sums[i] = vx_setzero_f32();
    }
    plan.detect(sums, [&](int i, int k) PIXELOPS_INLINED { return windows[i][k]; });
    PIXELOPS_UNROLL
    for (int i = 0; i < Count; ++i)
        totals[i] = plan.passesThrough(starts[i], cols) ? windows[i][plan.tapCount / 2] : sums[i];
}

//! The totals of `count` outputs from `first` on. Their detections are taken in order along the
//! line.
inline void detectOutputs(const DetectPlan& plan, Stretch& stretch, int first, int count, int cols,
                          Square& totals) {
    constexpr int kTogether = kWords == 16 ? 8 : 4;
    for (v_float32& total : totals) total = vx_setzero_f32();
    for (int output = 0, detection = 0; output < count;) {
        int owners[kTogether];
        int starts[kTogether];
        for (int i = 0; i < kTogether; ++i) {
            owners[i] = output;
            starts[i] =
                output < count ? plan.windowStart(first + output, detection, cols) : starts[i - 1];
            if (++detection < plan.averaging) continue;
            detection = 0;
            ++output;
        }
        v_float32 detected[kTogether];
        if (stretch.canHold(starts[0], starts[kTogether - 1] + plan.tapCount)) {
            detectAt<kTogether>(plan, stretch, starts, cols, detected);
        } else {
            for (int i = 0; i < kTogether; ++i)
                detectAt<1>(plan, stretch, starts + i, cols, detected + i);
        }
        for (int i = 0; i < kTogether && owners[i] < count; ++i)
            totals[owners[i]] = totals[owners[i]] + detected[i];
    }
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const DetectPlan& plan, const View* views, Rows rows) {
    const View& src = views[DetectPlan::kSrc];
    const View& dst = views[DetectPlan::kDst];
    Stretch stretch(plan, src);
    const Scratch factorMemory(sizeof(float) * (dst.cols + kWords));
    auto* const factors = factorMemory.as<float>();
    for (int i = 0; i < dst.cols + kWords; ++i) factors[i] = plan.factorAt(i);

    for (int top = rows.begin; top < rows.end; top += kWords) {
        const Rows lines{top, v_min(top + kWords, rows.end)};
        stretch.start(lines);
        for (int first = 0; first < dst.cols; first += kWords) {
            const int count = v_min(kWords, dst.cols - first);
            Square totals;
            detectOutputs(plan, stretch, first, count, src.cols, totals);
            transpose(totals);
            for (int i = 0; i < lines.count(); ++i) {
                float* const out = dst.row<float>(top + i) + first;
                float few[kWords];
                prefetch<1>(out, 128);
                v_store(count == kWords ? out : few, totals[i] * vx_load(factors + first));
                if (count < kWords) std::memcpy(out, few, sizeof(float) * count);
            }
        }
    }
}

template <>
void cpuKernel<kTier>(const GainPlan& plan, const View* views, Rows rows) {
    const View& dst = views[GainPlan::kDst];
    const Scratch factors(sizeof(float) * dst.cols);
    plan.curve.tabulate(dst.cols, factors.as<float>());
    const auto multiply = [](void* in, void* factor, void* out) PIXELOPS_INLINED {
        v_store(static_cast<float*>(out),
                vx_load(static_cast<float*>(in)) * vx_load(static_cast<float*>(factor)));
    };
    for (int y = rows.begin; y < rows.end; ++y) {
        forBlocks<kWords>(dst.cols, multiply, In<4>{views[GainPlan::kSrc].row(y)},
                          In<4>{factors.as<uint8_t>(), 0}, Out<4>{dst.row(y)});
    }
}

}  // namespace cv::pixelops::detail
