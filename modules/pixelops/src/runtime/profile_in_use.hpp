// The profile that Backend::Auto follows.
#pragma once

#include <memory>
#include <mutex>

#include "runtime/profile.hpp"

namespace cv::pixelops::detail {

class ProfileInUse {
public:
    explicit ProfileInUse(Profile measured) : profile(std::move(measured)) {}

    //! Asking for the GPU's name starts the driver, so that waits until the answer matters.
    bool fitsGpu() const;

    const Profile profile;

private:
    mutable std::once_flag checked_;
    mutable bool fitsGpu_ = false;
};

//! Null if there is none. Unless one was set, the first call loads the default file.
std::shared_ptr<const ProfileInUse> currentProfile();

//! Makes Backend::Auto follow this profile, or none.
void adoptProfile(std::optional<Profile> profile);

}  // namespace cv::pixelops::detail
