// A user's function over rows of host memory. It is inlined into runs of a fixed length, which
// compilers vectorize from -O2 on, and compiled a second time for AVX2. That copy has no fused
// multiply-add, so both round alike.
#pragma once

#include <algorithm>

#include "opencv2/pixelops/detail/loop_shape.inl.hpp"

// Tells the compiler that no turn of a loop reads what another wrote.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define PIXELOPS_INDEPENDENT
#elif defined(__CUDACC__)
#define PIXELOPS_INDEPENDENT _Pragma("nv_diag_suppress 1675") _Pragma("GCC ivdep")
#else
#define PIXELOPS_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace cv::pixelops::detail {

//! Sets out[x] to pixelAt(x) over a range. `out` may be the row that `pixelAt` reads at x.
template <class Out, class PixelAt>
inline void fillRow(Out* out, int begin, int end, const PixelAt& pixelAt) {
    constexpr int kRun = 32;
    if (end - begin < kRun) {
        for (int x = begin; x < end; ++x) out[x] = pixelAt(x);
        return;
    }
    const auto fillRun = [&](Out* to, ptrdiff_t first) {
        PIXELOPS_INDEPENDENT
        for (ptrdiff_t i = 0; i < kRun; ++i) to[i] = pixelAt(first + i);
    };
    // The last run overlaps the one before it, which is quicker than a scalar tail. So it is
    // computed first and stored last.
    Out last[kRun];
    fillRun(last, end - kRun);
    for (ptrdiff_t first = begin; first < end - kRun; first += kRun) fillRun(out + first, first);
    memcpy(out + end - kRun, last, sizeof last);
}

template <class Function, bool ReadsLocation, class Out, class... In, size_t... Index>
inline void computeRows(PointShape<ReadsLocation, Out, In...> shape, const Function function,
                        const LoopViews& on, Rows rows, std::index_sequence<Index...> /*inputs*/) {
    const View dst = on.views[sizeof...(In)];
    for (int y = rows.begin; y < rows.end; ++y) {
        const std::tuple<const In*...> in{on.views[Index].template row<In>(y)...};
        fillRow(dst.row<Out>(y), 0, dst.cols, [=](ptrdiff_t x) {
            return shape.call(function, {static_cast<int>(x), y}, std::get<Index>(in)[x]...);
        });
    }
}

template <class Function, class Out, class In, int RadiusX, int RadiusY>
inline void computeRows(WindowShape<Out, In, RadiusX, RadiusY> /*shape*/, const Function function,
                        const LoopViews& on, Rows rows, std::index_sequence<0> /*inputs*/) {
    using Neighbours = Window<In, RadiusX, RadiusY>;
    const View dst = on.views[1];
    const Surroundings around = on.around;
    const int left = clamped(RadiusX - around.left, 0, dst.cols);
    const int right = clamped(around.image.cols - RadiusX - around.left, left, dst.cols);
    for (int y = rows.begin; y < rows.end; ++y) {
        const bool isInside =
            y + around.top >= RadiusY && y + around.top + RadiusY < around.image.rows;
        Out* const out = dst.row<Out>(y);
        if (isInside) {
            fillRow(out, left, right, [=](ptrdiff_t x) {
                return function(Neighbours(around, {static_cast<int>(x), y}, true));
            });
        }
        for (int x = 0; x < dst.cols; ++x) {
            if (isInside && x == left) x = right;
            if (x < dst.cols) out[x] = function(Neighbours(around, {x, y}, false));
        }
    }
}

template <class Function>
__attribute__((flatten)) void loopOnBaseline(const void* function, const LoopViews& on, Rows rows) {
    using Shape = ShapeOf<Function>;
    computeRows(Shape(), *static_cast<const Function*>(function), on, rows,
                std::make_index_sequence<Shape::kInputs>());
}

template <class Function>
#ifdef __x86_64__
__attribute__((flatten, target("avx2")))
#endif
void loopOnAvx2(const void* function, const LoopViews& on, Rows rows) {
    loopOnBaseline<Function>(function, on, rows);
}

}  // namespace cv::pixelops::detail
