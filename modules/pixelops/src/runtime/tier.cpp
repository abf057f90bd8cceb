#include "runtime/tier.hpp"

#include <algorithm>
#include <initializer_list>
#include <opencv2/core/utility.hpp>

namespace cv::pixelops::detail {
namespace {

bool hasAll(std::initializer_list<int> features) {
    return std::ranges::all_of(features, checkHardwareSupport);
}

// OPENCV_CPU_DISABLE does not cascade, so a tier asks for the lower tiers' features too.
Tier detectTier() {
    if (!hasAll({CV_CPU_SSE3, CV_CPU_SSSE3, CV_CPU_SSE4_1, CV_CPU_SSE4_2, CV_CPU_POPCNT, CV_CPU_AVX,
                 CV_CPU_AVX2, CV_CPU_FMA3, CV_CPU_FP16})) {
        return Tier::Baseline;
    }
    if (!hasAll({CV_CPU_AVX_512F, CV_CPU_AVX_512CD, CV_CPU_AVX_512BW, CV_CPU_AVX_512DQ,
                 CV_CPU_AVX_512VL, CV_CPU_AVX_512VBMI, CV_CPU_AVX_512VBMI2, CV_CPU_AVX_512VNNI,
                 CV_CPU_AVX512_SKX, CV_CPU_AVX512_ICL})) {
        return Tier::Avx2;
    }
    return Tier::Avx512;
}

}  // namespace

Tier activeTier() {
    // OpenCV hides every feature while optimisation is off, so that state must not be remembered.
    if (!useOptimized()) return Tier::Baseline;
    static const Tier detected = detectTier();
    return detected;
}

const char* tierName(Tier tier) {
    return tier == Tier::Avx512 ? "AVX-512" : tier == Tier::Avx2 ? "AVX2" : "baseline";
}

}  // namespace cv::pixelops::detail
