#include "runtime/choice.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <opencv2/core/utils/logger.hpp>

#include "opencv2/pixelops/backend.hpp"
#include "runtime/errors.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"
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

std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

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

class ProfileInUse {
public:
    explicit ProfileInUse(Profile measured) : profile(std::move(measured)) {}

    //! Asking for the GPU's name starts the driver, so that waits until the answer matters.
    bool fitsGpu() const {
        std::call_once(checked_, [&] {
            const std::string name = gpu::deviceName();
            fitsGpu_ = name == profile.gpu;
            if (fitsGpu_) return;
            CV_LOG_WARNING(nullptr, "pixelops: ignoring the profile: it was measured on "
                                        << profile.gpu << ", and here is "
                                        << (name.empty() ? "no usable GPU" : name));
        });
        return fitsGpu_;
    }

    const Profile profile;

private:
    mutable std::once_flag checked_;
    mutable bool fitsGpu_ = false;
};

class ProfileSlot {
public:
    //! Never destroyed, so that calls from other objects' destructors still find it.
    static ProfileSlot& instance() {
        static ProfileSlot* const slot = [] {
            // A child must not inherit the lock from a thread that it does not have.
            const auto unlock = [] { instance().mutex_.unlock(); };
            pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
            return new ProfileSlot;
        }();
        return *slot;
    }

    bool wasSet() const { return state_ != State::Unset; }

    std::shared_ptr<const ProfileInUse> get() const {
        if (state_ != State::Full) return nullptr;
        const std::lock_guard<std::mutex> lock(mutex_);
        return inUse_;
    }

    void set(std::shared_ptr<const ProfileInUse> inUse) {
        const std::lock_guard<std::mutex> lock(mutex_);
        inUse_.swap(inUse);
        state_ = inUse_ ? State::Full : State::Empty;
    }

private:
    enum class State { Unset, Empty, Full };

    mutable std::mutex mutex_;
    std::atomic<State> state_{State::Unset};
    std::shared_ptr<const ProfileInUse> inUse_;
};

std::shared_ptr<const ProfileInUse> currentProfile() {
    [[maybe_unused]] static const bool loaded = [] {
        if (ProfileSlot::instance().wasSet()) return false;
        std::error_code ignored;
        const std::string path = defaultProfilePath();
        return std::filesystem::exists(path, ignored) && loadProfile(path);
    }();
    return ProfileSlot::instance().get();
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

void adoptProfile(std::optional<Profile> profile) {
    ProfileSlot::instance().set(profile ? std::make_shared<const ProfileInUse>(std::move(*profile))
                                        : nullptr);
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

std::string defaultProfilePath() {
    using detail::environment;
    if (std::string path = environment("PIXELOPS_PROFILE"); !path.empty()) return path;
    const std::string config = environment("XDG_CONFIG_HOME");
    return (config.empty() ? environment("HOME") + "/.config" : config) + "/pixelops/profile.yml";
}

bool loadProfile(const std::string& path) {
    try {
        detail::Profile profile = detail::readProfile(path);
        if (const std::string cpu = detail::cpuName(); profile.cpu != cpu) {
            throw std::runtime_error("it was measured on " + profile.cpu + ", and here is " + cpu);
        }
        detail::adoptProfile(std::move(profile));
        return true;
    } catch (const std::exception& error) {
        CV_LOG_WARNING(nullptr, "pixelops: ignoring the profile " << path << ": " << error.what());
        detail::adoptProfile(std::nullopt);
        return false;
    }
}

void releaseMemory() {
    detail::Scratch::release();
    detail::gpu::releaseMemory();
}

}  // namespace cv::pixelops
