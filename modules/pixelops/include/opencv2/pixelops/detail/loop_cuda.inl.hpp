// A user's function over rows of device memory.
#pragma once

#include "opencv2/pixelops/detail/chunk.inl.hpp"
#include "opencv2/pixelops/detail/loop_shape.inl.hpp"
#include "opencv2/pixelops/detail/loop_windows.inl.hpp"

namespace cv::pixelops::detail {

//! A lane takes `Chunks` chunks, a warp's width apart, and loads all of them before it stores any.
//! The pixels past a row's last whole chunk go one to a lane.
template <int Count, int Chunks, bool IsAligned, class Shape, class Function, class Out,
          class... In>
struct PointKernel {
    static constexpr int kSpan = kWarp * Count * Chunks;
    using Arrays = Views<sizeof...(In) + 1>;

    template <class T>
    using ChunkOf = Chunk<T, Count, IsAligned>;

    static __device__ __forceinline__ ChunkOf<Out> compute(const Function& function, int x, int y,
                                                           const ChunkOf<In>&... in) {
        ChunkOf<Out> out;
#pragma unroll
        for (int i = 0; i < Count; ++i)
            out.pixels[i] = Shape::call(function, {x + i, y}, in.pixels[i]...);
        return out;
    }

    template <size_t... Index>
    static __device__ __forceinline__ void run(const Tiles& tiles, const Arrays& views,
                                               const Function& function,
                                               std::index_sequence<Index...> /*inputs*/) {
        const Tiles::Place place = tiles.ofWarp();
        const View& dst = views[sizeof...(In)];
        const int y = place.y;
        const int first = place.span * kSpan;
        awaitEarlierKernels();
        if (y >= tiles.rows.end) return;
        const int whole = dst.cols - dst.cols % Count;
        const auto columnOf = [&](int chunk) {
            return first + (chunk * kWarp + laneIndex()) * Count;
        };
        if (first < whole) {
            ChunkOf<Out> results[Chunks];
#pragma unroll
            for (int i = 0; i < Chunks; ++i) {
                const int x = clamped(columnOf(i), 0, whole - Count);
                results[i] =
                    compute(function, x, y,
                            loadWhole<ChunkOf<In>>(views[Index].template row<In>(y) + x)...);
            }
#pragma unroll
            for (int i = 0; i < Chunks; ++i) {
                if (columnOf(i) < whole) storeWhole(dst.row<Out>(y) + columnOf(i), results[i]);
            }
        }
        if (const int x = whole + laneIndex(); x < dst.cols && first + kSpan >= dst.cols)
            dst.row<Out>(y)[x] =
                Shape::call(function, {x, y}, views[Index].template row<In>(y)[x]...);
    }
};

template <class Kernel, class Function, size_t Inputs>
__global__ void __launch_bounds__(kBlockThreads)
    overPoints(Tiles tiles, typename Kernel::Arrays views, Function function) {
    Kernel::run(tiles, views, function, std::make_index_sequence<Inputs>());
}

template <class Function, bool ReadsLocation, class Out, class... In>
void queueRows(PointShape<ReadsLocation, Out, In...> shape, const Function& function,
               const LoopViews& on, Rows rows, CudaStream stream) {
    constexpr size_t kInputs = sizeof...(In);
    // Sixteen bytes of the widest array; three channels take three words.
    constexpr size_t kWidest = std::max({sizeof(Out), sizeof(In)...});
    constexpr int kCount = kWidest > 8 ? 1 : kWidest > 4 ? 2 : kWidest > 2 ? 4 : 16 / kWidest;
    [[maybe_unused]] const View* input = on.views;
    const bool isAligned = (hasWholeChunks<In, kCount>(*input++) && ... &&
                            hasWholeChunks<Out, kCount>(on.views[kInputs]));
    const auto launch = [&](auto kernel) {
        using Kernel = decltype(kernel);
        launchWarps<overPoints<Kernel, Function, kInputs>>(
            Tiles(rows, 1, on.views[kInputs].cols, Kernel::kSpan), stream,
            typename Kernel::Arrays(on.views), function);
    };
    using Shape = decltype(shape);
    if (isAligned) return launch(PointKernel<kCount, 2, true, Shape, Function, Out, In...>());
    launch(PointKernel<1, (kWidest > 4 ? 2 : 8), false, Shape, Function, Out, In...>());
}

template <class Function>
void loopOnGpu(const void* function, const LoopViews& on, Rows rows, CudaStream stream) {
    static_assert(std::is_trivially_copyable_v<Function>,
                  "the function is copied to the device, so it must be trivially copyable");
    queueRows(ShapeOf<Function>(), *static_cast<const Function*>(function), on, rows, stream);
}

}  // namespace cv::pixelops::detail
