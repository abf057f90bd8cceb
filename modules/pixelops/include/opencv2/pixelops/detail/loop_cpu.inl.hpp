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

constexpr int kLoopRun = 32;

template <Reading Value>
using Constant = std::integral_constant<Reading, Value>;

//! Sets out[x] to pixelAt(x) over a range. `out` may be the row that `pixelAt` reads at x.
template <class Out, class PixelAt>
inline void fillRow(Out* out, int begin, int end, const PixelAt& pixelAt) {
    if (end - begin < kLoopRun) {
        for (int x = begin; x < end; ++x) out[x] = pixelAt(x);
        return;
    }
    const auto fillRun = [&](Out* to, ptrdiff_t first) {
        PIXELOPS_INDEPENDENT
        for (ptrdiff_t i = 0; i < kLoopRun; ++i) to[i] = pixelAt(first + i);
    };
    // The last run overlaps the one before it, which is quicker than a scalar tail. So it is
    // computed first and stored last.
    Out last[kLoopRun];
    fillRun(last, end - kLoopRun);
    for (ptrdiff_t first = begin; first < end - kLoopRun; first += kLoopRun)
        fillRun(out + first, first);
    memcpy(out + end - kLoopRun, last, sizeof last);
}

template <class Function, bool ReadsLocation, class Out, class... In, size_t... Index>
inline void computeRows(PointShape<ReadsLocation, Out, In...> shape, const Function& function,
                        const LoopViews& on, Rows rows, std::index_sequence<Index...> /*inputs*/) {
    const View dst = on.views[sizeof...(In)];
    for (int y = rows.begin; y < rows.end; ++y) {
        const std::tuple<const In*...> in{on.views[Index].template row<In>(y)...};
        fillRow(dst.row<Out>(y), 0, dst.cols, [=, &function](ptrdiff_t x) {
            return shape.call(function, {static_cast<int>(x), y}, std::get<Index>(in)[x]...);
        });
    }
}

//! Copies the pixels of a rectangle of the image by its border rule.
template <class T>
__attribute__((noinline)) void copyWithBorders(const Surroundings& around, Rect part, T* copy) {
    const View& image = around.image;
    const int left = clamped(-part.x, 0, part.width);
    const int right = clamped(image.cols - part.x, left, part.width);
    for (int y = part.y; y < part.y + part.height; ++y, copy += part.width) {
        const int row = borderIndex(y, image.rows, around.border);
        if (row == kNoPixel) {
            std::fill_n(copy, part.width, T{});
            continue;
        }
        const T* const source = image.row<T>(row);
        std::copy(source + part.x + left, source + part.x + right, copy + left);
        for (int x = left > 0 ? 0 : right; x < part.width; x = x + 1 == left ? right : x + 1) {
            const int column = borderIndex(part.x + x, image.cols, around.border);
            copy[x] = column == kNoPixel ? T{} : source[column];
        }
    }
}

//! Windows that meet a border read a copy of their part of the image, so that they too run in
//! vectors. That is, unless they are too large for the stack.
template <class Function, class Out, class In, int RadiusX, int RadiusY>
inline void computeRows(WindowShape<Out, In, RadiusX, RadiusY> /*shape*/, const Function& function,
                        const LoopViews& on, Rows rows, std::index_sequence<0> /*inputs*/) {
    const View dst = on.views[1];
    const auto fill = [&](const Surroundings around, Rect part, auto reading) {
        for (int y = part.y; y < part.y + part.height; ++y) {
            fillRow(dst.row<Out>(y), part.x, part.x + part.width, [=, &function](ptrdiff_t x) {
                return function(
                    Window<In, RadiusX, RadiusY>(around, {static_cast<int>(x), y}, reading));
            });
        }
    };
    const int narrowest = std::min(kLoopRun, dst.cols);
    const Rect inner = on.awayFromBorders(rows, {RadiusX, RadiusY});
    int left = inner.x;
    int right = inner.br().x;
    if (left > 0) left = std::max(left, narrowest);
    if (right < dst.cols) right = std::max(std::min(right, dst.cols - narrowest), left);
    const int top = inner.y;
    const int bottom = inner.br().y;
    fill(on.around, {left, top, right - left, bottom - top}, Constant<Reading::Inside>());

    constexpr int kWidth = 4 * kLoopRun;
    constexpr int kHeight = 16;
    constexpr size_t kCopied = size_t{kWidth + 2 * RadiusX} * (kHeight + 2 * RadiusY);
    for (const Rect& edge :
         {Rect(0, rows.begin, dst.cols, top - rows.begin),
          Rect(0, bottom, dst.cols, rows.end - bottom), Rect(0, top, left, bottom - top),
          Rect(right, top, dst.cols - right, bottom - top)}) {
        if constexpr (kCopied * sizeof(In) > 64 << 10) {
            fill(on.around, edge, Constant<Reading::ByRule>());
        } else {
            for (int y = edge.y; y < edge.br().y; y += kHeight) {
                for (int x = edge.x; x < edge.br().x; x += kWidth) {
                    const Rect part = Rect(x, y, kWidth, kHeight) & edge;
                    const Rect read = part +
                                      Point(on.around.left - RadiusX, on.around.top - RadiusY) +
                                      Size(2 * RadiusX, 2 * RadiusY);
                    In copy[kCopied];
                    copyWithBorders(on.around, read, copy);
                    Surroundings around = on.around;
                    around.copy = {reinterpret_cast<uint8_t*>(copy),
                                   read.width * ptrdiff_t{sizeof(In)}, read.height, read.width};
                    around.copyLeft = RadiusX - x;
                    around.copyTop = RadiusY - y;
                    fill(around, part, Constant<Reading::Copied>());
                }
            }
        }
    }
}

template <class Function>
__attribute__((flatten)) void loopOnBaseline(const void* function, const LoopViews& on, Rows rows) {
    using Shape = ShapeOf<Function>;
    // No store can change a copy, so a small function's members stay in registers.
    constexpr bool kIsCopied = sizeof(Function) <= 256 && std::is_trivially_copyable_v<Function>;
    const std::conditional_t<kIsCopied, Function, const Function&> local =
        *static_cast<const Function*>(function);
    computeRows(Shape(), local, on, rows, std::make_index_sequence<Shape::kInputs>());
}

template <class Function>
#ifdef __x86_64__
__attribute__((flatten, target("avx2")))
#endif
void loopOnAvx2(const void* function, const LoopViews& on, Rows rows) {
    loopOnBaseline<Function>(function, on, rows);
}

}  // namespace cv::pixelops::detail
