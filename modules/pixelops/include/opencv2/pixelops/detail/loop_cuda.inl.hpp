// A user's function over rows of device memory.
#pragma once

#include "opencv2/pixelops/detail/launch.inl.hpp"
#include "opencv2/pixelops/detail/loop_shape.inl.hpp"

namespace cv::pixelops::detail {

//! The widest access, of up to 16 bytes, that divides `Bytes`.
template <size_t Bytes>
constexpr size_t kWidestAccess = std::min<size_t>(Bytes&(~Bytes + 1), 16);

//! Adjacent pixels that move in the widest accesses that their size allows.
template <class T, int Count, bool IsAligned>
struct alignas(IsAligned ? kWidestAccess<sizeof(T) * Count> : alignof(T)) Chunk {
    T pixels[Count];
};

//! Whether every row's chunks are aligned, counting from column `first`.
template <class T, int Count>
bool hasWholeChunks(const View& view, int first = 0) {
    const size_t strides = (reinterpret_cast<uintptr_t>(view.data) + first * sizeof(T)) | view.step;
    return strides % alignof(Chunk<T, Count, true>) == 0;
}

//! Bytes of a struct would otherwise be loaded and stored one by one.
template <class Value>
struct alignas(Value) InWords {
    using Word = std::conditional_t<alignof(Value) >= 4, uint32_t,
                                    std::conditional_t<alignof(Value) == 2, uint16_t, uint8_t>>;
    Word words[sizeof(Value) / sizeof(Word)];
};

template <class Value>
__device__ __forceinline__ Value loadWhole(const void* address) {
    const InWords<Value> words = *static_cast<const InWords<Value>*>(address);
    Value value;
    memcpy(&value, &words, sizeof value);
    return value;
}

template <class Value>
__device__ __forceinline__ void storeWhole(void* address, const Value& value) {
    InWords<Value> words;
    memcpy(&words, &value, sizeof value);
    *static_cast<InWords<Value>*>(address) = words;
}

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

//! A lane takes `Height` pixels of one column, so that its windows share most of their loads.
template <int Height, class Function, class Out, class In, int RadiusX, int RadiusY>
__global__ void __launch_bounds__(kBlockThreads)
    overWindows(Tiles tiles, Surroundings around, View dst, Function function) {
    using Neighbours = Window<In, RadiusX, RadiusY>;
    const Tiles::Place place = tiles.ofWarp();
    const int x = place.span * kWarp + laneIndex();
    const int top = place.y;
    awaitEarlierKernels();
    if (x >= dst.cols) return;
    if (top + Height <= tiles.rows.end && x + around.left >= RadiusX &&
        x + around.left + RadiusX < around.image.cols && top + around.top >= RadiusY &&
        top + around.top + Height + RadiusY <= around.image.rows) {
        Out results[Height];
#pragma unroll
        for (int i = 0; i < Height; ++i)
            results[i] = function(Neighbours(around, {x, top + i}, Reading::Inside));
#pragma unroll
        for (int i = 0; i < Height; ++i) dst.row<Out>(top + i)[x] = results[i];
        return;
    }
#pragma unroll 1
    for (int y = top; y < top + Height && y < tiles.rows.end; ++y)
        dst.row<Out>(y)[x] = function(Neighbours(around, {x, y}, Reading::ByRule));
}

constexpr int kSquare = 4;

//! The border rule of one direction, as far as one pixel out.
struct Rim {
    int size;
    int first;
    int last;

    Rim(int size, Border border)
        : size(size), first(borderIndex(-1, size, border)), last(borderIndex(size, size, border)) {}

    __device__ int before(int index) const { return index > 0 ? index - 1 : first; }
    __device__ int after(int index) const { return index + 1 < size ? index + 1 : last; }
};

//! Copies the square at (x, y) of the image, and what its windows reach of the ring round it.
template <int RadiusX, int RadiusY, class In>
__device__ __forceinline__ void copySquare(const View& image, Rim across, Rim down, int x, int y,
                                           In (&copy)[kSquare + 2][kSquare + 2]) {
    const int sides[] = {across.before(x), across.after(x + kSquare - 1)};
    const auto copyRow = [&](const uint8_t* row, bool exists, In* to) {
        const In* const pixels = reinterpret_cast<const In*>(row);
        using Own = Chunk<In, kSquare, true>;
        const Own own = exists ? loadWhole<Own>(pixels + unsigned(x)) : Own{};
#pragma unroll
        for (int i = 0; i < kSquare; ++i) to[i + 1] = own.pixels[i];
#pragma unroll
        for (int i = 0; i < 2 * RadiusX; ++i)
            to[i * (kSquare + 1)] =
                exists && sides[i] != kNoPixel ? pixels[unsigned(sides[i])] : In{};
    };
    const uint8_t* row = image.row(y);
#pragma unroll
    for (int i = 1; i <= kSquare; ++i, row += image.step) copyRow(row, true, copy[i]);
    const int ends[] = {down.before(y), down.after(y + kSquare - 1)};
#pragma unroll
    for (int i = 0; i < 2 * RadiusY; ++i)
        copyRow(image.row(ends[i]), ends[i] != kNoPixel, copy[i * (kSquare + 1)]);
}

//! Small pixels would cost a load a tap, so a lane copies a square of them to registers in words.
//! The last band moves up to be whole, and the pixels past its last square go one to a lane.
template <class Function, class Out, class In, int RadiusX, int RadiusY>
__global__ void __launch_bounds__(kBlockThreads)
    overSquares(Tiles tiles, Surroundings around, Rim across, Rim down, View dst,
                Function function) {
    using Neighbours = Window<In, RadiusX, RadiusY>;
    const Tiles::Place place = tiles.ofWarp();
    const int top = ::min(place.y, tiles.rows.end - kSquare);
    const int left = (place.span * kWarp + laneIndex()) * kSquare;
    const int whole = dst.cols - dst.cols % kSquare;
    awaitEarlierKernels();
    if (place.y >= tiles.rows.end) return;
    if (left < whole) {
        In copy[kSquare + 2][kSquare + 2];
        copySquare<RadiusX, RadiusY>(around.image, across, down, around.left + left,
                                     around.top + top, copy);
        Surroundings square = around;
        square.copy = {reinterpret_cast<uint8_t*>(copy), sizeof copy[0], kSquare + 2, kSquare + 2};
        square.copyLeft = 1 - left;
        square.copyTop = 1 - top;
#pragma unroll
        for (int y = 0; y < kSquare; ++y) {
            Chunk<Out, kSquare, true> out;
#pragma unroll
            for (int x = 0; x < kSquare; ++x)
                out.pixels[x] = function(Neighbours(square, {left + x, top + y}, Reading::Copied));
            storeWhole(dst.row<Out>(top + y) + left, out);
        }
    }
    const Location rest{whole + laneIndex() / kSquare, top + laneIndex() % kSquare};
    if (rest.x < dst.cols && place.span + 1U == tiles.spans)
        dst.row<Out>(rest.y)[rest.x] = function(Neighbours(around, rest, Reading::ByRule));
}

template <class Function, class Out, class In, int RadiusX, int RadiusY>
void queueRows(WindowShape<Out, In, RadiusX, RadiusY> /*shape*/, const Function& function,
               const LoopViews& on, Rows rows, CudaStream stream) {
    const View& dst = on.views[1];
    if constexpr (sizeof(In) < 4 && RadiusX <= 1 && RadiusY <= 1) {
        const View& image = on.around.image;
        if (rows.count() >= kSquare && hasWholeChunks<In, kSquare>(image, on.around.left) &&
            hasWholeChunks<Out, kSquare>(dst)) {
            return launchWarps<overSquares<Function, Out, In, RadiusX, RadiusY>>(
                Tiles(rows, kSquare, dst.cols, kWarp * kSquare), stream, on.around,
                Rim(image.cols, on.around.border), Rim(image.rows, on.around.border), dst,
                function);
        }
    }
    constexpr int kHeight = (2 * RadiusX + 1) * sizeof(In) <= 20 ? 8 : 2;
    launchWarps<overWindows<kHeight, Function, Out, In, RadiusX, RadiusY>>(
        Tiles(rows, kHeight, dst.cols, kWarp), stream, on.around, dst, function);
}

template <class Function>
void loopOnGpu(const void* function, const LoopViews& on, Rows rows, CudaStream stream) {
    static_assert(std::is_trivially_copyable_v<Function>,
                  "the function is copied to the device, so it must be trivially copyable");
    queueRows(ShapeOf<Function>(), *static_cast<const Function*>(function), on, rows, stream);
}

}  // namespace cv::pixelops::detail
