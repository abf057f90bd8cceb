// The FIR envelope of integers. A warp makes 32 adjacent outputs of a line.
#include <numeric>

#include "cuda/levels.cuh"
#include "math/envelope.hpp"

namespace cv::pixelops::detail {
namespace {

//! Output `index` of a line, from its window's sum and the sample in the middle.
template <class T, class Sum>
__device__ __forceinline__ void finish(const EnvelopePlan& plan, const int* limits, Sum sum,
                                       const T* middle, int cols, uint8_t* out, int index) {
    const int amplitude = !plan.isFiltered(index * plan.step, cols) ? unfilteredEnvelope(*middle)
                          : sizeof(Sum) == 8 && plan.dividesInDoubles()
                              ? __double2int_rz(static_cast<double>(-sum) / plan.divisor)
                              : filteredEnvelope(sum, plan.divisor);
    if (plan.compress) {
        out[index] = static_cast<uint8_t>(levelOf(limits, amplitude));
    } else {
        reinterpret_cast<int*>(out)[index] = amplitude;
    }
}

constexpr int kPieceBytes = 16;
constexpr int kCacheLine = 128;
constexpr int kTapsTogether = 4;
constexpr int kMostStretchBytes = 8 << 10;

//! The part of a line that a warp's windows cover. Lanes whose windows would meet in a bank of
//! shared memory start a few samples apart, on taps of zero. All lengths count samples.
struct Stretch {
    int rivals;  //!< How many lanes would meet.
    int lead;    //!< The most by which a lane starts early.
    int terms;   //!< That each lane adds.
    int pitch;   //!< Of a warp's memory.

    Stretch(const EnvelopePlan& plan, int sampleBytes)
        : rivals(std::max(std::gcd(plan.step, 4 * kWarp / sampleBytes) * sampleBytes / 4, 1)),
          lead((rivals - 1) * 4 / sampleBytes),
          terms(ceilDiv(2 * plan.halfLength + lead, kTapsTogether) * kTapsTogether),
          pitch((ceilDiv((lead + (kWarp - 1) * plan.step + terms) * sampleBytes, kCacheLine) + 1) *
                kCacheLine / sampleBytes) {}
};

//! The warp copies what a line has from sample `begin` to `end`, and gets the place of `begin`.
//! Each turn takes whole cache lines, for the fewest requests.
template <class T>
__device__ __forceinline__ const T* queueStretch(const T* line, int cols, int begin, int end,
                                                 T* copy) {
    constexpr int kPiece = kPieceBytes / sizeof(T);
    const int skipped = misalignment(line + begin, kCacheLine) / static_cast<int>(sizeof(T));
    const int origin = begin - skipped;
    // Counted from `origin`, whole pieces lie between these. The line's ends go sample by sample.
    const int head = v_max(skipped, kPiece - 1 - origin) & -kPiece;
    const int tail = v_max(v_min(end - origin, (cols - origin) & -kPiece), head);
#pragma unroll 4
    for (int at = kPiece * laneIndex(); at < tail; at += kPiece * kWarp) {
        if (at >= head) queueCopy(copy + at, line + origin + at);
    }
    const int x = origin + (laneIndex() < kPiece ? head : tail) + laneIndex() - kPiece;
    if (laneIndex() < 2 * kPiece && x >= v_max(begin, 0) && x < v_min(end, cols))
        copy[x - origin] = line[x];
    return copy + skipped;
}

//! For windows that lie close. The warp copies their stretch, and each lane sums one window there.
template <class T, class Sum>
__global__ void __launch_bounds__(kBlockThreads)
    sumClose(Tiles tiles, EnvelopePlan plan, Stretch stretch, View src, View dst) {
    extern __shared__ __align__(kCacheLine) uint8_t memory[];
    T* const copy = reinterpret_cast<T*>(memory) + warpIndex() * stretch.pitch;
    int* const taps = reinterpret_cast<int*>(memory + sizeof(T) * kBlockWarps * stretch.pitch);

    const auto [y, span] = tiles.ofWarp();
    const T* const line = src.row<T>(v_min(y, tiles.rows.end - 1));
    const int begin = span * kWarp * plan.step - plan.halfLength - stretch.lead;
    const int end = begin + stretch.lead + (kWarp - 1) * plan.step + 2 * plan.halfLength;
    awaitEarlierKernels();
    const T* const copied = queueStretch(line, src.cols, begin, end, copy);
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < stretch.lead + stretch.terms;
         i += kBlockThreads) {
        const int k = i - stretch.lead;
        taps[i] = k >= 0 && k < 2 * plan.halfLength ? plan.tap(k) : 0;
    }
    const int* const limits = plan.compress ? sharedLimits(plan.curve) : nullptr;
    awaitCopies();

    const int output = span * kWarp + laneIndex();
    if (y >= tiles.rows.end || output >= dst.cols) return;
    const T* const window = copied + stretch.lead + laneIndex() * plan.step;
    const int early = laneIndex() * stretch.rivals / kWarp * static_cast<int>(4 / sizeof(T));
    Sum sum = 0;
#pragma unroll 2
    for (int first = 0; first < stretch.terms; first += kTapsTogether) {
#pragma unroll
        for (int k = first; k < first + kTapsTogether; ++k)
            sum += Sum{negatedMagnitude((window - early)[k])} * (taps + stretch.lead - early)[k];
    }
    finish(plan, limits, sum, window + plan.halfLength, src.cols, dst.row(y), output);
}

//! Lane i of a group gets the group's total of sums[i].
template <class Sum, int Group>
__device__ __forceinline__ Sum sumEach(Sum (&sums)[Group]) {
#pragma unroll
    for (int half = Group / 2; half > 0; half /= 2) {
        const bool upper = (laneIndex() & half) != 0;
#pragma unroll
        for (int i = 0; i < half; ++i) {
            const Sum given = upper ? sums[i] : sums[i + half];
            sums[i] = (upper ? sums[i + half] : sums[i]) + __shfl_xor_sync(~0U, given, half);
        }
    }
    return sums[0];
}

constexpr int kGroup = 8;
constexpr int kUnroll = 4;

//! For windows that lie far apart. A group of lanes runs along one, so its loads are adjacent. It
//! does as many windows as it has lanes, then trades partial sums until each lane holds a whole
//! one.
template <class T, class Sum>
__global__ void __launch_bounds__(kBlockThreads, sizeof(T) == 4 ? 5 : 6)
    sumApart(Tiles tiles, EnvelopePlan plan, View src, View dst) {
    const auto [y, span] = tiles.ofWarp();
    __shared__ int16_t taps[2 * kMaxHalfTaps];
    for (int k = static_cast<int>(threadIdx.x); k < 2 * plan.halfLength; k += kBlockThreads)
        taps[k] = static_cast<int16_t>(plan.tap(k));
    __syncthreads();
    const int* const limits = plan.compress ? sharedLimits(plan.curve) : nullptr;
    awaitEarlierKernels();
    if (y >= tiles.rows.end) return;

    const T* const line = src.row<T>(y);
    const int member = laneIndex() % kGroup;
    const int output = span * kWarp + laneIndex();
    const int j = v_min(output, dst.cols - 1) * plan.step;
    const int length = 2 * plan.halfLength;

    // A window that leaves the line is moved inside it, and its sum is not used.
    const int ownStart = v_max(v_min(j - plan.halfLength, src.cols - length), 0);
    const T* windows[kGroup];
    Sum sums[kGroup] = {};
#pragma unroll
    for (int i = 0; i < kGroup; ++i)
        windows[i] = line + __shfl_sync(~0U, ownStart, i, kGroup) + member;
    const int readable = length <= src.cols ? length - member : 0;
    for (int base = 0; base < readable; base += kGroup * kUnroll) {
        int samples[kUnroll][kGroup];
#pragma unroll
        for (int i = 0; i < kGroup; ++i) {
#pragma unroll
            for (int u = 0; u < kUnroll; ++u) {
                const int k = base + u * kGroup;
                samples[u][i] = k < readable ? __ldg(windows[i] + k) : 0;
            }
        }
#pragma unroll
        for (int u = 0; u < kUnroll; ++u) {
            const int tap = taps[v_min(base + u * kGroup + member, length - 1)];
#pragma unroll
            for (int i = 0; i < kGroup; ++i) sums[i] += Sum{negatedMagnitude(samples[u][i])} * tap;
        }
    }
    const Sum sum = sumEach(sums);
    if (output < dst.cols) finish(plan, limits, sum, line + j, src.cols, dst.row(y), output);
}

template <class T, class Sum>
void launchEnvelope(const EnvelopePlan& plan, const View* views, Rows rows, CudaStream stream) {
    const View& src = views[EnvelopePlan::kSrc];
    const View& dst = views[EnvelopePlan::kDst];
    const Tiles tiles(rows, 1, dst.cols, kWarp);
    if ((int64_t{kWarp} * plan.step + 2 * plan.halfLength) * sizeof(T) > kMostStretchBytes)
        return launchWarps<sumApart<T, Sum>>(tiles, stream, plan, src, dst);
    const Stretch stretch(plan, sizeof(T));
    const size_t bytes =
        sizeof(T) * kBlockWarps * stretch.pitch + sizeof(int) * (stretch.lead + stretch.terms);
    launchBlocks<sumClose<T, Sum>>(
        {ceilDiv<unsigned>(tiles.count(), kBlockWarps), kBlockThreads, bytes}, stream, tiles, plan,
        stretch, src, dst);
}

}  // namespace

template <>
void cudaKernel(const EnvelopePlan& plan, const View* views, Rows rows, CudaStream stream) {
    if (plan.depth == Depth::S32) return launchEnvelope<int, int64_t>(plan, views, rows, stream);
    if (plan.sumBits > 31) return launchEnvelope<int16_t, int64_t>(plan, views, rows, stream);
    launchEnvelope<int16_t, int>(plan, views, rows, stream);
}

}  // namespace cv::pixelops::detail
