#include "runtime/profile_in_use.hpp"

#include <pthread.h>

#include <atomic>
#include <filesystem>
#include <opencv2/core/utils/logger.hpp>

#include "opencv2/pixelops/backend.hpp"
#include "runtime/gpu.hpp"
#include "runtime/machine.hpp"

namespace cv::pixelops {
namespace detail {
namespace {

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
        const std::scoped_lock lock(mutex_);
        return inUse_;
    }

    void set(std::shared_ptr<const ProfileInUse> inUse) {
        const std::scoped_lock lock(mutex_);
        inUse_.swap(inUse);
        state_ = inUse_ ? State::Full : State::Empty;
    }

private:
    enum class State { Unset, Empty, Full };

    mutable std::mutex mutex_;
    std::atomic<State> state_{State::Unset};
    std::shared_ptr<const ProfileInUse> inUse_;
};

}  // namespace

bool ProfileInUse::fitsGpu() const {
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

std::shared_ptr<const ProfileInUse> currentProfile() {
    [[maybe_unused]] static const bool loaded = [] {
        if (ProfileSlot::instance().wasSet()) return false;
        std::error_code ignored;
        const std::string path = defaultProfilePath();
        return std::filesystem::exists(path, ignored) && loadProfile(path);
    }();
    return ProfileSlot::instance().get();
}

void adoptProfile(std::optional<Profile> profile) {
    ProfileSlot::instance().set(profile ? std::make_shared<const ProfileInUse>(std::move(*profile))
                                        : nullptr);
}

}  // namespace detail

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

}  // namespace cv::pixelops
