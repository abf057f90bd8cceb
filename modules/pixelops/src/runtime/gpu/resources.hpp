// The memory and streams that are kept between calls, for each CUDA context.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <memory>

namespace cv::pixelops::detail::gpu {

//! Throws cv::Exception, saying what was being done, unless the status is success.
void check(cudaError_t status, const char* doing);

bool isCapturing(cudaStream_t stream);

//! Within its scope, this thread's waits and allocations do not spoil a graph that another thread
//! is capturing. CUDA forbids them by default, even on unrelated streams.
class BesideCaptures {
public:
    BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
    ~BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
    BesideCaptures(const BesideCaptures&) = delete;
    BesideCaptures& operator=(const BesideCaptures&) = delete;

private:
    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

//! Device memory that is taken and given back in the order of `stream`.
std::shared_ptr<uint8_t> deviceScratch(size_t bytes, cudaStream_t stream);

//! Streams on which one call's strips overlap, and pinned memory to stage them in.
class Lanes {
public:
    static constexpr int kCount = 4;

    struct Lane {
        cudaStream_t stream = nullptr;
        cudaEvent_t done = nullptr;
    };

    Lanes() = default;
    ~Lanes();
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;

    //! Lends a set on which work for `stream` will wait for no other stream's work. The result is
    //! null while all the sets that may exist are busy.
    static std::shared_ptr<Lanes> borrow(cudaStream_t stream);

    const Lane& operator[](int index) const { return lanes_[index]; }

    //! Makes the first `count` lanes wait for what `stream` holds now.
    void fork(cudaStream_t stream, int count) const;

    //! Makes `stream` wait for what the first `count` lanes hold now.
    void join(cudaStream_t stream, int count) const;

    //! Pinned and mapped. Asking for more than before discards the contents.
    uint8_t* staging(size_t bytes);

    //! Frees staging memory that only an unusual call would need again.
    void trimStaging();

    bool isIdle() const;

private:
    void create();

    std::array<Lane, kCount> lanes_;
    cudaEvent_t forked_ = nullptr;
    void* staging_ = nullptr;
    size_t stagingBytes_ = 0;
    unsigned long long servedStream_ = 0;
};

}  // namespace cv::pixelops::detail::gpu
