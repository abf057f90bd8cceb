#ifndef OPENCV_PIXELOPS_BACKEND_HPP
#define OPENCV_PIXELOPS_BACKEND_HPP

#include <opencv2/core.hpp>
#include <optional>
#include <string>

namespace cv {
namespace pixelops {

//! @addtogroup pixelops_backend
//! @{

/** @brief Where a cv::pixelops call on host data runs.

Calls with any device data, and all cv::cuda calls, run on the GPU whatever is set here. Outside a
BackendScope the environment variable PIXELOPS_BACKEND decides (`auto`, `cpu` or `cuda`).
*/
enum class Backend {
    Auto,  //!< Where the profile predicts the shorter time; without a profile, the CPU.
    CPU,   //!< Always the CPU.
    CUDA   //!< Always the GPU, with transfers.
};

//! Sets the back end of the calling thread, until the scope ends. Scopes nest.
class CV_EXPORTS BackendScope {
public:
    //! Puts `backend` in force.
    explicit BackendScope(Backend backend);
    //! Brings back the one that was in force before.
    ~BackendScope();
    BackendScope(const BackendScope&) = delete;
    BackendScope& operator=(const BackendScope&) = delete;

private:
    std::optional<Backend> outer_;
};

//! Where a call ran, and why.
struct CV_EXPORTS Decision {
    Backend backend = Backend::Auto;     //!< CPU or CUDA; Auto before the thread's first call.
    const char* reason = "no call yet";  //!< In words, for people to read.
    const char* instructionSet = "";     //!< On the CPU: "baseline", "AVX2" or "AVX-512".
    int threads = 0;                     //!< On the CPU: the threads that the work was offered to.
    double cpuSeconds = 0;               //!< The profile's prediction, or 0 if it was not asked.
    double gpuSeconds = 0;               //!< The same for the GPU, with transfers.
};

//! The decision behind the calling thread's last operation that was not refused.
CV_EXPORTS_W Decision lastDecision();

/** @brief The file that Backend::Auto reads at its first call.

It is PIXELOPS_PROFILE, or else `pixelops/profile.yml` under XDG_CONFIG_HOME or `~/.config`.
*/
CV_EXPORTS_W std::string defaultProfilePath();

/** @brief Times every operation on both back ends, saves the profile, and follows it from now on.

It needs a GPU, and a machine that is otherwise idle. It changes cv::setNumThreads() as it goes, so
no other thread may use OpenCV meanwhile. The file is replaced in one step, or not at all.
*/
CV_EXPORTS_W void calibrate(const std::string& path = defaultProfilePath());

/** @brief Makes Backend::Auto follow the profile in `path`.

@return false if the file is missing, damaged, or was measured on another CPU. Auto then has no
profile. The GPU's identity is checked when the profile first favours it.
*/
CV_EXPORTS_W bool loadProfile(const std::string& path);

//! Frees the memory that is kept between calls: the current device's, pinned memory, and the
//! calling thread's scratch.
CV_EXPORTS_W void releaseMemory();

//! @}

}  // namespace pixelops
}  // namespace cv

#endif
