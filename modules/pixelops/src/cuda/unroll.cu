// From a picture to its polar form. A tile's directions and radii are worked out once.
#include "cuda/warp_tile.cuh"

namespace cv::pixelops::detail {
namespace {

constexpr double kManyPixels = 2e6;

//! A warp's loads from the source fall on about six cache lines, which the cache looks up one at a
//! time. So a tile whose pixels take several loads each first copies its part of the source.
template <class T, int Channels, int Taps, int Side>
struct UnrollShape {
    static constexpr int kPixelBytes = sizeof(T) * Channels;
    static constexpr bool kStages = Taps > 1;
    using Square = Tile<Pixel<T, Channels>, Side, Side>;

    //! Enough for a tile that lies diagonally, at a pixel a step.
    static constexpr int kDiagonal = Side * 10 / 7 + Taps;
    static constexpr int kPatchBytes =
        kStages
            ? std::min<int>(kDiagonal * (kDiagonal * kPixelBytes + 32), (46 << 10) - sizeof(Square))
            : 0;
};

//! The bounds of two positions of each of the block's threads.
__device__ __forceinline__ Bounds boundsOfBlock(Position a, Position b) {
    __shared__ int4 ofWarps[kThreads / kWarp];
    const auto least = [](int value) {
#if __CUDA_ARCH__ >= 800
        return __reduce_min_sync(~0U, value);
#else
        for (int half = kWarp / 2; half > 0; half /= 2)
            value = v_min(value, __shfl_xor_sync(~0U, value, half));
        return value;
#endif
    };
    ofWarps[warpIndex()] = {least(v_min(a.x, b.x)), least(v_min(a.y, b.y)), least(-v_max(a.x, b.x)),
                            least(-v_max(a.y, b.y))};
    __syncthreads();
    const int4 other = ofWarps[laneIndex() % (kThreads / kWarp)];
    return {{least(other.x), least(other.y)}, {-least(other.z), -least(other.w)}};
}

//! A thread keeps one direction and walks outwards along it.
template <class T, int Channels, int Taps, int Side>
__global__ void __launch_bounds__(kThreads)
    unroll(Tiles tiles, Unrolling map, Sampler<T, Channels, Taps> sampler, Target target) {
    using Result = Pixel<T, Channels>;
    using Shape = UnrollShape<T, Channels, Taps, Side>;
    using Square = typename Shape::Square;
    constexpr int kSteps = Side / Square::kStride;
    extern __shared__ __align__(16) uint8_t patchMemory[];
    __shared__ Square tile;
    __shared__ Direction directions[Side];
    __shared__ __align__(16) int radii[Square::kStride][kSteps];

    const auto [top, span] = tiles.at(blockIdx.x);
    const int left = span * Side - target.lead;
    if (const int i = static_cast<int>(threadIdx.x); i < 2 * Side) {
        const int along = i % Side;
        const int index = (i < Side) == map.anglesDown
                              ? v_min(top + along, tiles.rows.end - 1)
                              : clamped(left + along, 0, target.dst.cols - 1);
        if (i < Side) {
            directions[along] = map.directionOf(index);
        } else {
            radii[along % Square::kStride][along / Square::kStride] = map.radiusAt(index);
        }
    }
    __syncthreads();
    const Direction direction = directions[Square::own()];
    const auto positionAt = [&](int step) {
        const int radius = radii[Square::first()][step];
        return Position{
            map.coordinate(__mulhi(radius, direction.x), map.center.x, map.centerFraction.x),
            map.coordinate(__mulhi(radius, direction.y), map.center.y, map.centerFraction.y)};
    };
    const Position ends[] = {positionAt(0), positionAt(kSteps - 1)};
    const Position start = map.anglesDown ? Position{Square::first(), Square::own()}
                                          : Position{Square::own(), Square::first()};
    const Position stride =
        map.anglesDown ? Position{Square::kStride, 0} : Position{0, Square::kStride};
    const auto offsetOf = [&](Position pixel) {
        return pixel.x * static_cast<int>(sizeof(Result)) + pixel.y * Square::pitch(map.anglesDown);
    };
    const auto resultAt = [&](int step) -> Result& {
        return tile.at(offsetOf(start) + step * offsetOf(stride));
    };
    const auto sampleAll = [&](auto together, const auto& sample) {
#pragma unroll 1
        for (int step = 0; step < kSteps; step += decltype(together)::value) {
            Result results[decltype(together)::value];
#pragma unroll
            for (int i = 0; i < decltype(together)::value; ++i)
                results[i] = sample(positionAt(step + i));
#pragma unroll
            for (int i = 0; i < decltype(together)::value; ++i) resultAt(step + i) = results[i];
        }
    };
    const bool stages = Shape::kStages && sampler.hasInterior();
    const Bounds bounds =
        stages ? boundsOfBlock(sampler.inward(ends[0]), sampler.inward(ends[1])) : Bounds{};
    awaitEarlierKernels();

    const auto patch =
        stages ? sampler.template stage<kThreads>(bounds, patchMemory, Shape::kPatchBytes)
               : typename Sampler<T, Channels, Taps>::Patch{};
    if (patch.pitch != 0) {
        sampleAll(std::integral_constant<int, (Taps > 2 ? 1 : 4)>(), [&](Position position) {
            return sampler.interior(position, patchMemory, patch);
        });
    } else if (sampler.hasInterior()) {
        sampleAll(std::integral_constant<int, (Taps > 2   ? 1
                                               : Taps > 1 ? 2
                                                          : kSteps)>(),
                  [&](Position position) { return sampler.interior(position); });
    }
    // The interior is convex, so a ray whose ends are inside stays inside.
    if (!sampler.isInterior(ends[0]) || !sampler.isInterior(ends[1])) {
#pragma unroll 1
        for (int step = 0; step < kSteps; ++step) {
            const int x = left + start.x + step * stride.x;
            const int y = top + start.y + step * stride.y;
            if (x >= target.dst.cols || y >= tiles.rows.end) break;
            if (x < 0 || sampler.isInterior(positionAt(step))) continue;
            resultAt(step) =
                sampler.anywhere(positionAt(step), target.kept.row<T>(y) + x * Channels);
        }
    }
    tile.store(target.dst, left, top, tiles.rows.end, map.anglesDown);
}

template <class T, int Channels, int Taps>
void launchFor(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    const Sampler<T, Channels, Taps> sampler(plan.sampling, views[WarpPlan::kSrc]);
    const Target target(plan, views);
    const auto launch = [&](auto side) {
        const Tiles tiles(rows, side, target.lead + target.dst.cols, side);
        launchBlocks<unroll<T, Channels, Taps, side>>(
            {tiles.count(), kThreads, UnrollShape<T, Channels, Taps, side>::kPatchBytes}, stream,
            tiles, plan.unrolling, sampler, target);
    };
    // Small pixels take larger tiles, if there are enough of those to fill the device.
    if constexpr (Taps <= 2 && sizeof(T) * Channels <= 4) {
        if (1.0 * rows.count() * target.dst.cols > kManyPixels)
            return launch(std::integral_constant<int, 64>());
    }
    launch(std::integral_constant<int, 32>());
}

}  // namespace

void launchUnroll(const WarpPlan& plan, const View* views, Rows rows, CudaStream stream) {
    withSampling(plan.sampling, [&](auto sample, auto channels, auto taps) {
        launchFor<decltype(sample), channels, taps>(plan, views, rows, stream);
    });
}

}  // namespace cv::pixelops::detail
