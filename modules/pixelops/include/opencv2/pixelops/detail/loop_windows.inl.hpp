// A user's function of windows over rows of device memory.
#pragma once

#include "opencv2/pixelops/detail/chunk.inl.hpp"
#include "opencv2/pixelops/detail/loop_shape.inl.hpp"

namespace cv::pixelops::detail {

//! The pixels of some rows that lie outside an inner rectangle, in a sequence.
struct Margin {
    Rows rows;
    int cols;
    Rows innerRows;
    int innerLeft;
    int innerCols;

    PIXELOPS_INLINE int64_t count() const {
        return int64_t{rows.count()} * cols - int64_t{innerRows.count()} * innerCols;
    }
    PIXELOPS_INLINE unsigned blocks() const { return ceilDiv<int64_t>(count(), kBlockThreads); }

    //! Those above and below come before those at the sides.
    __device__ Location at(int64_t index) const {
        const int64_t beside = index - int64_t{rows.count() - innerRows.count()} * cols;
        if (beside < 0) {
            const int y = rows.begin + static_cast<int>(index / cols);
            return {static_cast<int>(index % cols),
                    y < innerRows.begin ? y : y + innerRows.count()};
        }
        const int x = static_cast<int>(beside % (cols - innerCols));
        return {x < innerLeft ? x : x + innerCols,
                innerRows.begin + static_cast<int>(beside / (cols - innerCols))};
    }
};

//! Windows that meet a border are slow, so the first blocks take those, one to a lane. In the
//! others a lane takes `Height` pixels of one column, so that its windows share most of their
//! loads.
template <int Height, class Function, class Out, class In, int RadiusX, int RadiusY>
__global__ void __launch_bounds__(kBlockThreads)
    overWindows(Tiles tiles, Margin margin, Surroundings around, View dst, Function function) {
    using UsersWindow = Window<In, RadiusX, RadiusY>;
    awaitEarlierKernels();
    if (blockIdx.x < margin.blocks()) {
        const int64_t index = int64_t{blockIdx.x} * kBlockThreads + threadIdx.x;
        if (index >= margin.count()) return;
        const Location at = margin.at(index);
        dst.row<Out>(at.y)[at.x] = function(UsersWindow(around, at, Reading::ByRule));
        return;
    }
    const Tiles::Place place = tiles.at((blockIdx.x - margin.blocks()) * kBlockWarps + warpIndex());
    const int x = place.span * kWarp + laneIndex();
    if (place.y >= tiles.rows.end || unsigned(x - margin.innerLeft) >= unsigned(margin.innerCols))
        return;
    const int top = ::min(place.y, tiles.rows.end - Height);
    Out results[Height];
#pragma unroll
    for (int i = 0; i < Height; ++i)
        results[i] = function(UsersWindow(around, {x, top + i}, Reading::Inside));
#pragma unroll
    for (int i = 0; i < Height; ++i) {
        if (top + i >= place.y) dst.row<Out>(top + i)[x] = results[i];
    }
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
    using UsersWindow = Window<In, RadiusX, RadiusY>;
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
                out.pixels[x] = function(UsersWindow(square, {left + x, top + y}, Reading::Copied));
            if (top + y >= place.y) storeWhole(dst.row<Out>(top + y) + left, out);
        }
    }
    const Location rest{whole + laneIndex() / kSquare, top + laneIndex() % kSquare};
    if (rest.x < dst.cols && rest.y >= place.y && place.span + 1U == tiles.spans)
        dst.row<Out>(rest.y)[rest.x] = function(UsersWindow(around, rest, Reading::ByRule));
}

template <class Function, class Out, class In, int RadiusX, int RadiusY>
void queueRows(WindowShape<Out, In, RadiusX, RadiusY> /*shape*/, const Function& function,
               const LoopViews& on, Rows rows, CudaStream stream) {
    const View& dst = on.views[1];
    const View& image = on.around.image;
    if constexpr (sizeof(In) < 4 && RadiusX <= 1 && RadiusY <= 1) {
        if (rows.count() >= kSquare && hasWholeChunks<In, kSquare>(image, on.around.left) &&
            hasWholeChunks<Out, kSquare>(dst)) {
            return launchWarps<overSquares<Function, Out, In, RadiusX, RadiusY>>(
                Tiles(rows, kSquare, dst.cols, kWarp * kSquare), stream, on.around,
                Rim(image.cols, on.around.border), Rim(image.rows, on.around.border), dst,
                function);
        }
    }
    constexpr int kHeight = (2 * RadiusX + 1) * sizeof(In) <= 20 ? 8 : 2;
    const Rect inner = on.awayFromBorders(rows, {RadiusX, RadiusY});
    const Rows innerRows{inner.y, inner.y + (inner.height < kHeight ? 0 : inner.height)};
    const Margin margin{rows, dst.cols, innerRows, inner.x, inner.width};
    const Tiles tiles(innerRows, kHeight, dst.cols, kWarp);
    launchBlocks<overWindows<kHeight, Function, Out, In, RadiusX, RadiusY>>(
        {margin.blocks() + ceilDiv<unsigned>(tiles.count(), kBlockWarps), kBlockThreads}, stream,
        tiles, margin, on.around, dst, function);
}

}  // namespace cv::pixelops::detail
