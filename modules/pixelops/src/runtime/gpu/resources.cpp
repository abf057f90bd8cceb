#ifdef PIXELOPS_CUDA

#include "runtime/gpu/resources.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/gpu.hpp"

namespace cv::pixelops::detail::gpu {
namespace {

constexpr uint64_t kKeptDeviceBytes = uint64_t{256} << 20;
constexpr size_t kKeptStagingBytes = 64 << 20;
constexpr int kMostLaneSets = 8;

//! Until then there is nothing to release, and asking would create a context.
std::atomic<bool> hasMadeAPool{false};

struct Context {
    cudaMemPool_t pool = nullptr;
    std::mutex mutex;
    std::vector<std::unique_ptr<Lanes>> unlent;
    int laneSets = 0;
};

unsigned long long idOf(cudaStream_t stream) {
    unsigned long long id = 0;
    check(cudaStreamGetId(stream, &id), "identifying a stream");
    return id;
}

cudaMemPool_t createPool() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    check(cudaGetDevice(&properties.location.id), "finding the device");
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
    uint64_t kept = kKeptDeviceBytes;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "bounding a pool");
    // Otherwise one stream could be made to wait for another, to reuse its memory.
    int allowed = 0;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allowed),
          "setting up a pool");
    hasMadeAPool = true;
    return pool;
}

// The default stream's ID names the context, and changes when the device is reset. Contexts are
// never destroyed: after a reset or at exit, their handles are no longer valid.
Context& currentContext() {
    static std::mutex mutex;
    static auto& contexts = *new std::map<unsigned long long, Context>;
    const unsigned long long id = idOf(cudaStreamLegacy);
    const std::scoped_lock lock(mutex);
    Context& context = contexts[id];
    if (context.pool == nullptr) context.pool = createPool();
    return context;
}

void checkAllocation(cudaError_t status, const char* kind, size_t bytes) {
    if (status == cudaSuccess) return;
    check(status, format("allocating %zu bytes of %s memory", bytes, kind).c_str());
}

}  // namespace

void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    throw Exception(status == cudaErrorMemoryAllocation ? Error::StsNoMem : Error::GpuApiCallError,
                    format("%s, while %s", cudaGetErrorString(status), doing), "pixelops", __FILE__,
                    __LINE__);
}

bool isCapturing(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream != nullptr) check(cudaStreamIsCapturing(stream, &status), "querying a stream");
    return status != cudaStreamCaptureStatusNone;
}

std::shared_ptr<uint8_t> deviceScratch(size_t bytes, cudaStream_t stream) {
    const BesideCaptures besideCaptures;
    void* memory = nullptr;
    checkAllocation(isCapturing(stream)
                        ? cudaMallocAsync(&memory, bytes, stream)
                        : cudaMallocFromPoolAsync(&memory, bytes, currentContext().pool, stream),
                    "device", bytes);
    return {static_cast<uint8_t*>(memory), [stream](void* used) {
                const BesideCaptures whileFreeing;
                cudaFreeAsync(used, stream);
            }};
}

void Lanes::create() {
    check(cudaEventCreateWithFlags(&forked_, cudaEventDisableTiming), "creating an event");
    for (Lane& lane : lanes_) {
        check(cudaStreamCreateWithFlags(&lane.stream, cudaStreamNonBlocking), "creating a stream");
        check(cudaEventCreateWithFlags(&lane.done, cudaEventDisableTiming), "creating an event");
    }
}

Lanes::~Lanes() {
    for (const Lane& lane : lanes_) {
        if (lane.stream != nullptr) cudaStreamDestroy(lane.stream);
        if (lane.done != nullptr) cudaEventDestroy(lane.done);
    }
    if (forked_ != nullptr) cudaEventDestroy(forked_);
    if (staging_ != nullptr) cudaFreeHost(staging_);
}

bool Lanes::isIdle() const {
    return std::ranges::all_of(
        lanes_, [](const Lane& lane) { return cudaEventQuery(lane.done) == cudaSuccess; });
}

std::shared_ptr<Lanes> Lanes::borrow(cudaStream_t stream) {
    Context& context = currentContext();
    const unsigned long long served = idOf(stream);
    const std::scoped_lock lock(context.mutex);
    auto& unlent = context.unlent;
    auto found =
        std::ranges::find_if(unlent, [&](const auto& set) { return set->servedStream_ == served; });
    if (found == unlent.end()) {
        found = std::ranges::find_if(unlent, [](const auto& set) { return set->isIdle(); });
    }
    std::unique_ptr<Lanes> lent;
    if (found != unlent.end()) {
        lent = std::move(*found);
        unlent.erase(found);
    } else if (context.laneSets < kMostLaneSets) {
        lent = std::make_unique<Lanes>();
        lent->create();
        unlent.reserve(++context.laneSets);
    } else {
        return nullptr;
    }
    lent->servedStream_ = served;
    return {lent.release(), [&context](Lanes* returned) {
                const std::scoped_lock returning(context.mutex);
                context.unlent.emplace_back(returned);
            }};
}

void Lanes::fork(cudaStream_t stream, int count) const {
    check(cudaEventRecord(forked_, stream), "recording an event");
    for (int i = 0; i < count; ++i) {
        check(cudaStreamWaitEvent(lanes_[i].stream, forked_, 0), "ordering streams");
    }
}

void Lanes::join(cudaStream_t stream, int count) const {
    for (int i = 0; i < count; ++i) {
        check(cudaEventRecord(lanes_[i].done, lanes_[i].stream), "recording an event");
        check(cudaStreamWaitEvent(stream, lanes_[i].done, 0), "ordering streams");
    }
}

uint8_t* Lanes::staging(size_t bytes) {
    if (bytes > stagingBytes_) {
        // Pinning is slow, so it grows by doubling.
        size_t rounded = size_t{1} << 20;
        while (rounded < bytes) rounded *= 2;
        stagingBytes_ = 0;
        check(cudaFreeHost(std::exchange(staging_, nullptr)), "freeing pinned memory");
        checkAllocation(cudaHostAlloc(&staging_, rounded, cudaHostAllocMapped), "pinned", rounded);
        stagingBytes_ = rounded;
    }
    return static_cast<uint8_t*>(staging_);
}

void Lanes::trimStaging() {
    if (stagingBytes_ <= kKeptStagingBytes) return;
    stagingBytes_ = 0;
    cudaFreeHost(std::exchange(staging_, nullptr));
}

std::string deviceName() {
    int device = 0;
    cudaDeviceProp properties{};
    if (cuda::getCudaEnabledDeviceCount() <= 0 || cudaGetDevice(&device) != cudaSuccess ||
        cudaGetDeviceProperties(&properties, device) != cudaSuccess) {
        cudaGetLastError();
        return {};
    }
    return properties.name;
}

void releaseMemory() {
    if (!hasMadeAPool) return;
    Context& context = currentContext();
    check(cudaDeviceSynchronize(), "waiting for the device");
    const std::scoped_lock lock(context.mutex);
    context.laneSets -= static_cast<int>(context.unlent.size());
    context.unlent.clear();
    check(cudaMemPoolTrimTo(context.pool, 0), "releasing device memory");
}

}  // namespace cv::pixelops::detail::gpu

#endif
