// Pinned memory, and a device that is short of its own.
#ifdef PIXELOPS_CUDA

#include <cuda_runtime_api.h>

#include "rig.hpp"
#include "runtime/gpu.hpp"
#include "runtime/profile_in_use.hpp"

namespace cv::pixelops::test {
namespace {

size_t freeDeviceBytes() {
    size_t free = 0;
    size_t total = 0;
    cudaMemGetInfo(&free, &total);
    return free;
}

//! Leaves the device no memory, until it goes out of scope.
std::vector<std::shared_ptr<void>> exhaustDevice() {
    releaseMemory();
    std::vector<std::shared_ptr<void>> taken;
    for (size_t bytes = freeDeviceBytes(); bytes >= 1 << 16; bytes /= 2) {
        for (void* block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;)
            taken.emplace_back(block, cudaFree);
    }
    cudaGetLastError();
    return taken;
}

TEST_F(Gpu, RecognisesARegisteredMatButNotAPartlyRegisteredOne) {
    Mat image = randomMat({4096, 512}, CV_8U);
    Mat upper = image.rowRange(0, 256);
    const auto isPinned = [](const Mat& mat) {
        detail::Operand operand;
        operand.view = {mat.data, static_cast<ptrdiff_t>(mat.step), mat.rows, mat.cols};
        operand.pixelBytes = 1;
        return detail::gpu::isPinned(operand);
    };
    cuda::registerPageLocked(upper);
    EXPECT_TRUE(isPinned(upper));
    EXPECT_FALSE(isPinned(image));
    for (const Mat& src : {upper, image}) {
        Mat expected;
        Mat dst;
        pixelops::blur(src, expected, {3, 3});
        cuda::blur(src, dst, {3, 3});
        EXPECT_TRUE(matches(dst, expected));
    }
    cuda::unregisterPageLocked(upper);
}

TEST_F(Gpu, KeepsLittleMemoryAndReleasesIt) {
    const Mat src = randomMat({8192, 8192}, CV_8UC3);
    Mat dst;
    cuda::blur(src, dst, {3, 3});
    releaseMemory();
    const size_t before = freeDeviceBytes();
    cuda::blur(src, dst, {3, 3});
    EXPECT_LT(before - freeDeviceBytes(), src.total() * src.elemSize() / 2);
    releaseMemory();
    EXPECT_GE(freeDeviceBytes(), before);
}

TEST_F(Gpu, ATallWindowOnAThinImageKeepsLittleMemory) {
    const Mat src = randomMat({1 << 19, 4}, CV_8UC4);
    Mat expected;
    Mat dst;
    pixelops::blur(src, expected, {1, 1023});
    auto spare = std::make_unique<cuda::GpuMat>(1, 192 << 20, CV_8U);
    const auto taken = exhaustDevice();
    spare.reset();
    cuda::blur(src, dst, {1, 1023});
    EXPECT_TRUE(matches(dst, expected));
}

void favourTheGpu() {
    const detail::Curves slowCpu{"unwrapPanorama", 1, {1}, {1e-9}, {1e-9}, {{1}}, {{1e-9}}};
    detail::adoptProfile(detail::Profile{"", detail::gpu::deviceName(), {1}, {slowCpu}});
}

TEST_F(Gpu, AForkedChildGoesBackToTheCpu) {
    const Mat src = randomMat({640, 480}, CV_8UC3);
    Mat expected;
    favourTheGpu();
    pixelops::unwrapPanorama(src, expected);
    EXPECT_EQ(lastDecision().backend, Backend::CUDA);
    EXPECT_EQ(statusOfChild([&] {
                  Mat dst;
                  pixelops::unwrapPanorama(src, dst);
                  return lastDecision().backend == Backend::CPU && matches(dst, expected) &&
                         !refusalOf([&] { cuda::unwrapPanorama(src, dst); }).empty();
              }),
              0);
    detail::adoptProfile(std::nullopt);
}

TEST_F(Gpu, OutOfMemoryStillPassesHostDataInStrips) {
    const Size size(16000, 16000);
    constexpr size_t kLeftBytes = 192 << 20;
    for (const detail::Workload& workload :
         {detail::boxWorkload(CV_8UC1, 31),
          detail::conversionWorkload("i420", CV_8UC3, COLOR_BGR2YUV_I420),
          detail::firWorkload(CV_16SC1, 30, true), detail::ratioWorkload(CV_8UC1)}) {
        const Mat parent = repeat(randomMat(size / 8 + Size(1, 0), workload.inputType), 8, 8);
        std::vector<Mat> inputs = staggered(parent, {Point(2, 0), size}, workload.inputs);
        Mat& src = inputs[0];
        Mat expected;
        Mat dst;
        const auto runInto = [&](Mat& out, Backend backend) {
            const BackendScope scope(backend);
            Arrays arrays(inputs.begin(), inputs.end());
            arrays.emplace_back(out);
            workload.run(arrays, nullptr);
        };
        runInto(expected, Backend::CPU);
        auto spare = std::make_unique<cuda::GpuMat>(1, kLeftBytes, CV_8U);
        const auto taken = exhaustDevice();
        spare.reset();
        ASSERT_LT(freeDeviceBytes(), src.total() * src.elemSize());
        runInto(dst, Backend::CUDA);
        EXPECT_TRUE(matches(dst, expected, dst.depth() == CV_32F ? 2e-6 : 0)) << workload.name;
        if (dst.type() != src.type()) continue;
        cuda::Stream stream;
        workload.run({src, src}, &stream);
        EXPECT_TRUE(matches(src, expected)) << workload.name << " in place";
    }
}

TEST_F(Gpu, OutOfMemoryIsAnErrorOnlyWhenAskedFor) {
    const Mat src = randomMat({4000, 4000}, CV_8UC3);
    Mat expected;
    pixelops::unwrapPanorama(src, expected);
    favourTheGpu();

    Mat dst;
    pixelops::unwrapPanorama(src, dst);
    EXPECT_EQ(lastDecision().backend, Backend::CUDA);
    {
        const auto taken = exhaustDevice();
        EXPECT_REFUSED(cuda::unwrapPanorama(src, dst), "out of memory, while");
        dst = 0;
        pixelops::unwrapPanorama(src, dst);
    }
    EXPECT_STREQ(lastDecision().reason, "the GPU ran out of memory");
    EXPECT_TRUE(matches(dst, expected));
    detail::adoptProfile(std::nullopt);
}

}  // namespace
}  // namespace cv::pixelops::test

#endif
