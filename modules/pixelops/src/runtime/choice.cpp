#include "runtime/choice.hpp"

#include <algorithm>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "opencv2/pixelops/backend.hpp"
#include "runtime/errors.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"
#include "runtime/profile_in_use.hpp"
#include "runtime/scratch.hpp"
#include "runtime/threads.hpp"
#include "runtime/tier.hpp"

namespace cv::pixelops {
namespace detail {
namespace {

struct ThreadState {
    std::optional<Backend> scope;
    Decision decision;
    Load load;
};

thread_local ThreadState thisThread;

Backend backendOfEnvironment() {
    const std::string given = environment("PIXELOPS_BACKEND");
    const std::string name = toLowerCase(given);
    if (name.empty() || name == "auto") return Backend::Auto;
    if (name == "cpu") return Backend::CPU;
    if (name == "cuda") return Backend::CUDA;
    Checks("pixelops").refuse("PIXELOPS_BACKEND", "'" + given + "'", "auto, cpu or cuda");
}

Backend requestedBackend() {
    if (thisThread.scope) return *thisThread.scope;
    static const Backend fromEnvironment = backendOfEnvironment();
    return fromEnvironment;
}

void computeOnCpu(const Job& job, const char* reason) {
    const Tier tier = activeTier();
    const int threads = runOnCpu(job, tier);
    Decision& decision = thisThread.decision;
    decision.backend = Backend::CPU;
    decision.reason = reason;
    decision.instructionSet = tierName(tier);
    decision.threads = threads;
}

void computeOnGpu(const Job& job, cuda::Stream* stream, const char* reason) {
    gpu::run(job, stream);
    thisThread.decision.backend = Backend::CUDA;
    thisThread.decision.reason = reason;
}

double pinnedShare(const Job& job) {
    double pinned = 0;
    for (const Operand& operand : job.operands) {
        if (operand.isOnHost() && gpu::isPinned(operand))
            pinned += static_cast<double>(operand.bytes());
    }
    return pinned / thisThread.load.bytes();
}

//! Runs the job on the GPU if the profile favours that. Otherwise, returns why it did not.
const char* tryGpu(const Job& job) {
    constexpr const char* kCpuIsFaster = "the profile predicts that the CPU is faster";
    const auto inUse = currentProfile();
    if (!inUse) return "there is no profile";
    const auto predicted = inUse->profile.predict(thisThread.load, allowedThreads());
    if (!predicted) return "the profile does not cover this operation";

    Decision& decision = thisThread.decision;
    decision.cpuSeconds = predicted->cpu;
    decision.gpuSeconds = std::min(predicted->pinned, predicted->pageable);
    if (decision.cpuSeconds <= decision.gpuSeconds) return kCpuIsFaster;
    if (!inUse->fitsGpu()) return "the profile was measured on another GPU";
    try {
        decision.gpuSeconds =
            predicted->pageable + pinnedShare(job) * (predicted->pinned - predicted->pageable);
        if (decision.cpuSeconds <= decision.gpuSeconds) return kCpuIsFaster;
        computeOnGpu(job, nullptr, "the profile predicts that the GPU is faster");
        return nullptr;
    } catch (const Exception& error) {
        // No output aliases an input, so the CPU can start afresh.
        return error.code == Error::StsNoMem ? "the GPU ran out of memory" : "the GPU failed";
    }
}

void begin(const Job& job) {
    thisThread.decision = {};
    thisThread.decision.reason = "the call failed";
    thisThread.load = job.load();
}

}  // namespace

void runOnGpu(const Job& job, cuda::Stream* stream) {
    begin(job);
    computeOnGpu(job, stream, stream != nullptr ? "a cv::cuda call" : "an array is on the device");
}

void runWhereBest(const Job& job) {
    begin(job);
    const Backend requested = requestedBackend();
    const char* const asked =
        thisThread.scope ? "a BackendScope asks for it" : "PIXELOPS_BACKEND asks for it";
    if (requested == Backend::CUDA) return computeOnGpu(job, nullptr, asked);
    if (const char* const reason = requested == Backend::CPU ? asked : tryGpu(job)) {
        computeOnCpu(job, reason);
    }
}

bool isGpuRequested() {
    return requestedBackend() == Backend::CUDA;
}

const Load& lastLoad() {
    return thisThread.load;
}

}  // namespace detail

BackendScope::BackendScope(Backend backend)
    : outer_(std::exchange(detail::thisThread.scope, backend)) {}

BackendScope::~BackendScope() {
    detail::thisThread.scope = outer_;
}

Decision lastDecision() {
    return detail::thisThread.decision;
}

void releaseMemory() {
    detail::Scratch::release();
    detail::gpu::releaseMemory();
}

}  // namespace cv::pixelops
