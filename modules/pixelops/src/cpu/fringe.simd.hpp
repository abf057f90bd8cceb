// The fringe pipeline. Every pixel is a float lane, a few registers at a time.
#include "cpu/blocks.hpp"
#include "cpu/floats.hpp"
#include "cpu/gather.hpp"
#include "math/dispatch.hpp"
#include "math/fringe.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
inline namespace PIXELOPS_TIER {

//! The formulas are long chains, which a core overlaps only if they are side by side.
constexpr int kPackParts = kWords > 4 ? 4 : 2;
constexpr int kPackPixels = kPackParts * kWords;

//! See math/fringe.hpp. `rows` has the start of one row of each view, or null for an absent one.
struct Pixels {
    using Real = Pack<Floats<float>, kPackParts>;
    static constexpr int kFramesTogether = 1;

    uint8_t* const* rows;
    const float* errors;
    ptrdiff_t x;
    int y;

    template <class T>
    PIXELOPS_INLINE T* at(int view, int channels = 1) const {
        T* const first = reinterpret_cast<T*>(rows[view]) + x * channels;
        for (int c = 0; c < channels; ++c)
            prefetch<kPackPixels * sizeof(T)>(first + c * kPackPixels, 1024);
        return first;
    }

    template <class T>
    PIXELOPS_INLINE Real load(int view) const {
        const T* const samples = at<T>(view);
        return Real::of([&](int i)
                            PIXELOPS_INLINED { return Floats<float>{loadAs<float>(samples, i)}; });
    }

    template <class T, int Most>
    PIXELOPS_INLINE auto frames(int first, int /*count*/) const {
        return [this, first](int i) PIXELOPS_INLINED { return load<T>(first + i); };
    }

    PIXELOPS_INLINE void loadChannels(int view, Real (&out)[4]) const {
        const float* const pixels = at<float>(view, 4);
        for (int i = 0; i < kPackParts; ++i) {
            v_load_deinterleave(pixels + 4 * i * kWords, out[0].at[i].lanes, out[1].at[i].lanes,
                                out[2].at[i].lanes, out[3].at[i].lanes);
        }
    }

    PIXELOPS_INLINE Real errorAt(const Real& entry, int next) const {
        return Real::of([&](int i) PIXELOPS_INLINED {
            return Floats<float>{as<v_float32>(gatherWords(
                reinterpret_cast<const uint8_t*>(errors + next), v_trunc(entry.at[i].lanes) << 2))};
        });
    }

    PIXELOPS_INLINE void store(int view, const Real& values) const {
        auto* const out = at<float>(view);
        for (int i = 0; i < kPackParts; ++i) v_store(out + i * kWords, values.at[i].lanes);
    }

    template <int Channels>
    PIXELOPS_INLINE void storeChannels(int view, const Real (&values)[Channels]) const {
        auto* const out = at<float>(view, Channels);
        for (int i = 0; i < kPackParts; ++i) {
            const auto part = [&](int c) PIXELOPS_INLINED { return values[c].at[i].lanes; };
            if constexpr (Channels == 3)
                v_store_interleave(out + 3 * i * kWords, part(0), part(1), part(2));
            if constexpr (Channels == 4)
                v_store_interleave(out + 4 * i * kWords, part(0), part(1), part(2), part(3));
        }
    }

    PIXELOPS_INLINE void storeMask(int view, const Real& phases) const {
        auto* const out = at<uint8_t>(view);
        for (int i = 0; i < kPackParts; ++i)
            storeLowBytes<1>(out + i * kWords,
                             as<v_uint32>(phases.at[i].lanes > splat<v_float32>(-FLT_MAX)));
    }

    PIXELOPS_INLINE bool has(int view) const { return rows[view] != nullptr; }
    PIXELOPS_INLINE Real row() const { return splat<Real>(y); }
    PIXELOPS_INLINE Real columns() const {
        return Real::of([&](int i) PIXELOPS_INLINED {
            return Floats<float>{counting<float>(static_cast<int>(x) + i * kWords)};
        });
    }
};

//! Calls `body` for blocks of pixels that cover the rows. A row shorter than a block is copied to
//! one and back. The views from `output` on are written, and `pixelBytes(view)` gives their layout.
template <class PixelBytes, class Body>
PIXELOPS_INLINE void forPixels(const View* views, int count, int output, Rows rows,
                               const float* errors, const PixelBytes& pixelBytes,
                               const Body& body) {
    const int cols = views[0].cols;
    const int last = v_max(cols - kPackPixels, 0);
    const bool isShort = cols < kPackPixels;
    uint8_t* starts[kMaxViews];
    using Copy = uint8_t[16 * kPackPixels];
    const Scratch memory(isShort ? sizeof(Copy) * count : 0);
    auto* const copies = memory.as<Copy>();
    if (isShort) std::memset(copies, 0, sizeof(Copy) * count);
    for (int y = rows.begin; y < rows.end; ++y) {
        for (int i = 0; i < count; ++i) {
            starts[i] = !views[i].present() ? nullptr : isShort ? copies[i] : views[i].row(y);
            if (isShort && i < output)
                std::memcpy(copies[i], views[i].row(y), cols * pixelBytes(i));
        }
        for (int x = 0;; x = v_min(x + kPackPixels, last)) {
            body(Pixels{starts, errors, x, y});
            if (x == last) break;
        }
        for (int i = output; isShort && i < count; ++i) {
            if (views[i].present()) std::memcpy(views[i].row(y), copies[i], cols * pixelBytes(i));
        }
    }
}

template <class T, bool StopsAtWrapped>
void fringeRows(const FringePlan& plan, const View* views, Rows rows) {
    const auto pixelBytes = [&](int view) { return plan.pixelBytes(view); };
    forPixels(views, plan.viewCount(), plan.output, rows, plan.decoding.errors, pixelBytes,
              [&](const Pixels& pixels) PIXELOPS_INLINED {
                  if constexpr (StopsAtWrapped) {
                      plan.findWrapped<T>(pixels);
                  } else {
                      plan.findSurface<T>(pixels);
                  }
              });
}

}  // namespace PIXELOPS_TIER

template <>
void cpuKernel<kTier>(const FringePlan& plan, const View* views, Rows rows) {
    if (ranInNarrowerRegisters(plan, views, rows, views[0].cols)) return;
    withType<uint8_t, uint16_t, float>(plan.depth, [&]<class T>() {
        if (plan.to == FringePlan::Wrapped) return fringeRows<T, true>(plan, views, rows);
        fringeRows<T, false>(plan, views, rows);
    });
}

template <>
void cpuKernel<kTier>(const HeightFitPlan& plan, const View* views, Rows rows) {
    const auto pixelBytes = [&](int view) { return view < plan.planes ? 4 : 16; };
    forPixels(views, plan.planes + 1, plan.planes, rows, nullptr, pixelBytes,
              [&](const Pixels& pixels) PIXELOPS_INLINED { plan.apply(pixels); });
}

}  // namespace cv::pixelops::detail
