// Ordering and capture on a real device.
#ifdef PIXELOPS_CUDA

#include <cuda_runtime_api.h>

#include <atomic>
#include <deque>
#include <opencv2/core/cuda_stream_accessor.hpp>
#include <thread>

#include "rig.hpp"

namespace cv::pixelops::test {
namespace {

using detail::Buffers;
using detail::Workload;
using detail::workloads;

constexpr double kFloatBound = 2e-6;

std::vector<Mat> withOutputs(const Workload& workload, std::vector<Mat> contents) {
    const BackendScope scope(Backend::CPU);
    workload.run(Arrays(contents.begin(), contents.end()), nullptr);
    return contents;
}

Mat onCpu(const Workload& workload, const std::vector<Mat>& contents) {
    return withOutputs(workload, contents)[workload.inputs];
}

TEST_F(Gpu, TakesEachArrayFromEitherSide) {
    const Memory kinds[] = {Memory::Pageable, Memory::Pinned, Memory::Device};
    for (const Workload& workload : workloads()) {
        const std::vector<Mat> contents = detail::randomArrays(workload, {1922, 1082});
        const Mat expected = onCpu(workload, contents);
        for (int mix = 0; mix < 9; ++mix) {
            const Buffers in(contents, kinds[mix % 3]);
            const Buffers out(contents, kinds[mix / 3]);
            Arrays arrays = out.arrays();

            std::copy_n(in.arrays().begin(), workload.inputs, arrays.begin());
            const BackendScope scope(Backend::CUDA);
            workload.run(arrays, nullptr);
            ASSERT_TRUE(matches(out.toHost(workload.inputs), expected, kFloatBound))
                << workload.name << mix;
        }
    }
}

TEST_F(Gpu, CallsCanBeCapturedAndReplayed) {
    for (const Workload& workload : workloads()) {
        // Its table is made on the host.
        if (workload.name == "phase_error_table") continue;
        for (const Memory memory : {Memory::Device, Memory::Pinned}) {
            const Buffers buffers(
                withOutputs(workload, detail::randomArrays(workload, {1280, 720})), memory);
            const Arrays& arrays = buffers.arrays();
            cuda::Stream stream;
            cudaStream_t handle = cuda::StreamAccessor::getStream(stream);
            workload.run(arrays, &stream);

            cudaGraph_t graph = nullptr;
            cudaGraphExec_t replay = nullptr;
            ASSERT_EQ(cudaStreamBeginCapture(handle, cudaStreamCaptureModeGlobal), cudaSuccess);
            workload.run(arrays, &stream);
            workload.run(arrays, &stream);
            ASSERT_EQ(cudaStreamEndCapture(handle, &graph), cudaSuccess);
            ASSERT_EQ(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
            stream.waitForCompletion();

            std::vector<Mat> contents(arrays.size());
            for (int i = 0; i < workload.inputs; ++i) {
                flip(buffers.toHost(i), contents[i], -1);
                contents[i].copyTo(arrays[i]);
            }
            cudaDeviceSynchronize();
            ASSERT_EQ(cudaGraphLaunch(replay, handle), cudaSuccess);
            stream.waitForCompletion();
            EXPECT_TRUE(
                matches(buffers.toHost(workload.inputs), onCpu(workload, contents), kFloatBound))
                << workload.name;
            cudaGraphExecDestroy(replay);
            cudaGraphDestroy(graph);
        }
    }
}

TEST_F(Gpu, QueuedCallsSeeOneAnothersResults) {
    Mat expected = randomMat({1920, 1080}, CV_8UC3);
    cuda::GpuMat first(expected);
    cuda::GpuMat second(first.size(), first.type());
    cuda::HostMem pinned(first.size(), first.type());
    cuda::Stream stream;
    for (int i = 0; i < 20; ++i) {
        const auto blurTo = [&](InputArray src, OutputArray dst) {
            cuda::blur(src, dst, {3, 3}, {i % 3, 0}, BORDER_REFLECT, stream);
        };
        blurTo(first, second);
        blurTo(second, first);
        blurTo(first, first);
        blurTo(first, pinned);
        blurTo(pinned, pinned);
        blurTo(pinned, first);
    }
    stream.waitForCompletion();
    for (int i = 0; i < 20 * 6; ++i)
        pixelops::blur(expected, expected, {3, 3}, {i / 6 % 3, 0}, BORDER_REFLECT);
    EXPECT_TRUE(matches(Mat(first), expected));
}

TEST_F(Gpu, ThreadsAndStreamsDoNotDisturbOneAnother) {
    const Mat lines = randomMat({4096, 300}, CV_16S);
    std::atomic<int> right{0};
    std::array<std::thread, 12> callers;
    for (int i = 0; i < 12; ++i) {
        callers[i] = std::thread([&, i] {
            const Mat taps = randomMat({8 + i, 1}, CV_8S);
            Mat expected;
            pixelops::firEnvelope(lines, expected, taps, 3, 4, 1024);
            const Buffers buffers({lines, Mat()}, static_cast<Memory>(i % 3));
            cuda::Stream stream;
            for (int round = 0; round < 10; ++round) {
                cuda::firEnvelope(buffers.arrays()[0], buffers.arrays()[1], taps, 3, 4, 1024,
                                  stream);
                stream.waitForCompletion();
                right += matches(buffers.toHost(1), expected) ? 1 : 0;
            }
        });
    }
    for (std::thread& caller : callers) caller.join();
    EXPECT_EQ(right, 12 * 10);
}

TEST_F(Gpu, WorksAfterAReset) {
    const Mat src = randomMat({1920, 1080}, CV_8UC3);
    Mat expected;
    pixelops::unwrapPanorama(src, expected);
    for (int round = 0; round < 2; ++round) {
        Mat dst;
        cuda::unwrapPanorama(src, dst);
        EXPECT_TRUE(matches(dst, expected));
        if (round == 0) cuda::resetDevice();
    }
}

}  // namespace
}  // namespace cv::pixelops::test

#endif
