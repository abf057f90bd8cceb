// Moving bytes between rows and registers, in the widest accesses that alignment allows. A warp
// works on a span of a row, in which each lane has `Count` consecutive words.
#pragma once

#include "cuda/launch.cuh"

namespace cv::pixelops::detail {

template <int Count>
struct alignas(Count % 4 == 0   ? 16
               : Count % 2 == 0 ? 8
                                : 4) Words {
    uint32_t at[Count];

    __device__ uint32_t& operator[](int index) { return at[index]; }
    __device__ uint32_t operator[](int index) const { return at[index]; }

    //! The four bytes from byte `first` on, as far as there are any.
    __device__ uint32_t bytesFrom(int first) const {
        const int word = first / 4;
        if (first % 4 == 0) return at[word];
        return __funnelshift_r(at[word], word + 1 < Count ? at[word + 1] : 0, 8 * (first % 4));
    }

    template <class T>
    __device__ T element(int index) const {
        if constexpr (std::is_same_v<T, double>) {
            return __hiloint2double(at[2 * index + 1], at[2 * index]);
        } else if constexpr (std::is_same_v<T, float>) {
            return __uint_as_float(at[index]);
        } else {
            return static_cast<T>(at[index * sizeof(T) / 4] >> (index * sizeof(T) % 4 * 8));
        }
    }

    //! The element must still be zero.
    template <class T>
    __device__ void put(int index, T value) {
        if constexpr (std::is_same_v<T, double>) {
            at[2 * index] = __double2loint(value);
            at[2 * index + 1] = __double2hiint(value);
        } else if constexpr (std::is_same_v<T, float>) {
            at[index] = __float_as_uint(value);
        } else {
            const auto bits = static_cast<std::make_unsigned_t<T>>(value);
            at[index * sizeof(T) / 4] |= uint32_t{bits} << (index * sizeof(T) % 4 * 8);
        }
    }
};

//! The words that hold `Count` values of type T.
template <class T, int Count>
using WordsOf = Words<ceilDiv<int>(Count * sizeof(T), 4)>;

//! Value i of the result is value(i).
template <class T, int Count, class Value>
__device__ __forceinline__ WordsOf<T, Count> wordsOf(const Value& value) {
    WordsOf<T, Count> words{};
#pragma unroll
    for (int i = 0; i < Count; ++i) words.template put<T>(i, value(i));
    return words;
}

//! Value `index` as a float, or a double. Small integers go into the mantissa of 2^23, since
//! conversion instructions have a quarter of the rate.
template <class T, int Count>
__device__ __forceinline__ RealFor<T> realAt(const Words<Count>& words, int index) {
    if constexpr (sizeof(T) < 4) {
        constexpr uint32_t kSigns = std::is_signed_v<T> ? 0x80008000 : 0;
        const int order = sizeof(T) == 1 ? 0x7440 + index % 4 : 0x7410 + index % 2 * 0x22;
        return __uint_as_float(
                   __byte_perm(words[index * sizeof(T) / 4] ^ kSigns, 0x4b000000, order)) -
               (0x1p23F - kLowest<T>);
    } else {
        return static_cast<RealFor<T>>(words.template element<T>(index));
    }
}

__device__ __forceinline__ int misalignment(const void* pointer, int unit) {
    return static_cast<int>(reinterpret_cast<uintptr_t>(pointer)) & (unit - 1);
}

template <int Count>
__device__ __forceinline__ Words<Count - 1> shifted(const uint32_t (&raw)[Count], int skipped) {
    Words<Count - 1> result;
#pragma unroll
    for (int i = 0; i + 1 < Count; ++i)
        result[i] = __funnelshift_r(raw[i], raw[i + 1], 8 * skipped);
    return result;
}

//! The bytes at any address, from the aligned words that hold them.
template <int Count>
__device__ __forceinline__ Words<Count> loadShifted(const uint8_t* bytes) {
    const int skipped = misalignment(bytes, 4);
    const auto* const words = reinterpret_cast<const uint32_t*>(bytes - skipped);
    uint32_t raw[Count + 1];
#pragma unroll
    for (int i = 0; i < Count; ++i) raw[i] = words[i];
    raw[Count] = skipped != 0 ? words[Count] : 0;
    return shifted(raw, skipped);
}

//! Like loadShifted(), where the words may reach past either end of the row. Without branches, so
//! that a row's first and last lanes wait for memory no more often than the others.
template <int Count>
__device__ __forceinline__ Words<Count> loadAtEnd(const uint8_t* row, int offset, int rowBytes) {
    const int headBytes = v_min(-misalignment(row, 4) & 3, rowBytes);
    const int tailStart = headBytes + ((rowBytes - headBytes) & ~3);
    uint32_t head = 0;
    uint32_t tail = 0;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        if (i < headBytes) head |= uint32_t{row[i]} << (8 * (i + misalignment(row, 4)));
        if (tailStart + i < rowBytes) tail |= uint32_t{row[tailStart + i]} << (8 * i);
    }
    const int skipped = misalignment(row + offset, 4);
    uint32_t raw[Count + 1];
#pragma unroll
    for (int i = 0; i <= Count; ++i) {
        const int at = offset - skipped + 4 * i;
        raw[i] = at < 0 ? head : tail;
        if (at >= 0 && at + 4 <= rowBytes) raw[i] = *reinterpret_cast<const uint32_t*>(row + at);
    }
    return shifted(raw, skipped);
}

//! Loads the words at `offset` in each of several rows, with all loads in flight together. Bytes
//! outside a row are not read, and their values are unspecified.
template <int Count, int RowCount>
__device__ __forceinline__ void loadRows(Words<Count> (&out)[RowCount],
                                         const uint8_t* const (&rows)[RowCount], int offset,
                                         int rowBytes) {
    int askew = 0;
#pragma unroll
    for (int r = 0; r < RowCount; ++r)
        askew |= misalignment(rows[r] + offset, alignof(Words<Count>));
    if (askew == 0 && offset >= 0 && offset + 4 * Count <= rowBytes) {
#pragma unroll
        for (int r = 0; r < RowCount; ++r)
            out[r] = *reinterpret_cast<const Words<Count>*>(rows[r] + offset);
    } else if (__all_sync(__activemask(), offset >= 3 && offset + 4 * Count + 3 <= rowBytes)) {
        // A warp that split here would wait for memory twice.
#pragma unroll
        for (int r = 0; r < RowCount; ++r) out[r] = loadShifted<Count>(rows[r] + offset);
    } else {
#pragma unroll
        for (int r = 0; r < RowCount; ++r) {
            out[r] =
                offset < rowBytes ? loadAtEnd<Count>(rows[r], offset, rowBytes) : Words<Count>{};
        }
    }
}

//! Sixteen aligned bytes to shared memory; from Ampere on, without passing through registers.
__device__ __forceinline__ void queueCopy(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(to))),
                 "l"(from)
                 : "memory");
#else
    *static_cast<uint4*>(to) = *static_cast<const uint4*>(from);
#endif
}

//! For the whole block.
__device__ __forceinline__ void awaitCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

//! `Lanes` adjacent lanes copy `bytes` bytes from aligned shared memory, with 16 to spare, to any
//! address: whole 16-byte blocks of the destination, and single bytes at its two ends.
template <int Lanes>
__device__ __noinline__ void flush(uint8_t* out, const uint8_t* staged, int bytes) {
    const int lane = static_cast<int>(threadIdx.x) % Lanes;
    const int head = v_min(-misalignment(out, 16) & 15, bytes);
    const int tail = head + ((bytes - head) & ~15);
#pragma unroll 2
    for (int at = head + 16 * lane; at < tail; at += 16 * Lanes) {
        *reinterpret_cast<Words<4>*>(out + at) =
            head == 0 ? *reinterpret_cast<const Words<4>*>(staged + at)
                      : loadShifted<4>(staged + at);
    }
#pragma unroll 1
    for (int at = lane; at < head; at += Lanes) out[at] = staged[at];
#pragma unroll 1
    for (int at = tail + lane; at < bytes; at += Lanes) out[at] = staged[at];
}

//! The whole warp stores its span, which starts at `offset`, as far as the row goes. Lanes store
//! directly if that fills whole sectors; otherwise the span is rearranged in shared memory.
template <int Count>
__device__ __forceinline__ void storeSpan(uint8_t* row, int offset, int rowBytes,
                                          const Words<Count>& words) {
    constexpr int kLaneBytes = 4 * Count;
    uint8_t* const out = row + offset;
    const int bytes = v_min(rowBytes - offset, kWarp * kLaneBytes);
    if (16 % kLaneBytes == 0 && (misalignment(out, kLaneBytes) | bytes % kLaneBytes) == 0) {
        if (laneIndex() * kLaneBytes < bytes)
            reinterpret_cast<Words<Count>*>(out)[laneIndex()] = words;
        return;
    }
    __shared__ __align__(16) Words<Count> staged[kBlockWarps][kWarp + 4];
    staged[warpIndex()][laneIndex()] = words;
    __syncwarp();
    if (misalignment(out, 16) == 0 && bytes % 16 == 0) {
#pragma unroll
        for (int first = 0; first < kWarp * Count / 4; first += kWarp) {
            const int i = first + laneIndex();
            if (16 * i < bytes)
                reinterpret_cast<uint4*>(out)[i] =
                    reinterpret_cast<const uint4*>(staged[warpIndex()])[i];
        }
    } else {
        const auto* const from = reinterpret_cast<const uint32_t*>(staged[warpIndex()]);
        const int head = v_min(-misalignment(out, 4) & 3, bytes);
        const int whole = (bytes - head) >> 2;
#pragma unroll
        for (int first = 0; first < kWarp * Count; first += kWarp) {
            const int i = first + laneIndex();
            if (i < whole)
                reinterpret_cast<uint32_t*>(out + head)[i] =
                    __funnelshift_r(from[i], from[i + 1], 8 * head);
        }
        if (const int at = laneIndex() + (laneIndex() < head ? 0 : 4 * whole); at < bytes)
            out[at] = reinterpret_cast<const uint8_t*>(from)[at];
    }
    __syncwarp();
}

//! Byte `Index` of each of four words.
template <int Index>
__device__ __forceinline__ uint32_t gatherBytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    constexpr int kPair = 0x40 + 0x11 * Index;
    return __byte_perm(__byte_perm(a, b, kPair), __byte_perm(c, d, kPair), 0x5410);
}

//! Four numbers as the bytes of a word, saturated to [0, 255].
__device__ __forceinline__ uint32_t saturateBytes(int a, int b, int c, int d) {
#if __CUDA_ARCH__ >= 720
    uint32_t word = 0;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(word) : "r"(d), "r"(c));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(b), "r"(a));
    return word;
#else
    const auto byte = [](int value) { return clamped(value, 0, 255); };
    return gatherBytes<0>(byte(a), byte(b), byte(c), byte(d));
#endif
}

}  // namespace cv::pixelops::detail
