#include "primitives_check.hpp"
#include "rig.hpp"
#include "runtime/tier.hpp"

namespace cv::pixelops::test {
namespace {

using detail::Tier;

TEST(CpuPrimitives, MatchScalars) {
    auto* check = detail::checkPrimitives<Tier::Baseline>;
#ifdef PIXELOPS_X86_TIERS
    if (detail::activeTier() == Tier::Avx2) check = detail::checkPrimitives<Tier::Avx2>;
    if (detail::activeTier() == Tier::Avx512) check = detail::checkPrimitives<Tier::Avx512>;
#endif
    for (int seed = 0; seed < 50 && !HasFailure(); ++seed) {
        check(randomMat({2048, 1}, CV_8U, seed).data,
              [](const char* name, int64_t actual, int64_t expected) {
                  EXPECT_EQ(actual, expected) << name;
              });
    }
}

TEST(CpuPrimitives, AreTheBaselinesWhileOpenCVsOptimisationIsOff) {
    setUseOptimized(false);
    const Tier tier = detail::activeTier();
    setUseOptimized(true);
    EXPECT_EQ(tier, Tier::Baseline);
}

}  // namespace
}  // namespace cv::pixelops::test
