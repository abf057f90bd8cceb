// Ordering and capture on a real device.
#ifdef PIXELOPS_CUDA

#include <cuda_runtime_api.h>
#include <unistd.h>

#include <atomic>
#include <deque>
#include <opencv2/core/cuda_stream_accessor.hpp>
#include <thread>

#include "loops.hpp"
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

//! Two calls of a workload, as a graph.
class Captured {
public:
    Captured(const Workload& workload, Memory memory)
        : workload_(workload),
          buffers_(withOutputs(workload, detail::randomArrays(workload, {1280, 720})), memory) {
        cudaGraph_t graph = nullptr;
        EXPECT_EQ(cudaStreamBeginCapture(handle(), cudaStreamCaptureModeGlobal), cudaSuccess);
        workload.run(buffers_.arrays(), &stream_);
        workload.run(buffers_.arrays(), &stream_);
        EXPECT_EQ(cudaStreamEndCapture(handle(), &graph), cudaSuccess);
        cudaGraphExec_t replay = nullptr;
        EXPECT_EQ(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
        replay_.reset(replay, cudaGraphExecDestroy);
        cudaGraphDestroy(graph);
    }

    void expectAReplayOnNewInputsToBeRight() {
        std::vector<Mat> contents(buffers_.arrays().size());
        for (int i = 0; i < workload_.inputs; ++i) {
            flip(buffers_.toHost(i), contents[i], -1);
            contents[i].copyTo(buffers_.arrays()[i]);
        }
        cudaDeviceSynchronize();
        ASSERT_EQ(cudaGraphLaunch(replay_.get(), handle()), cudaSuccess);
        stream_.waitForCompletion();
        EXPECT_TRUE(
            matches(buffers_.toHost(workload_.inputs), onCpu(workload_, contents), kFloatBound))
            << workload_.name;
    }

private:
    cudaStream_t handle() const { return cuda::StreamAccessor::getStream(stream_); }

    Workload workload_;
    Buffers buffers_;
    cuda::Stream stream_;
    std::shared_ptr<CUgraphExec_st> replay_;
};

TEST_F(Gpu, CallsCanBeCapturedAndReplayedAfterManyOthers) {
    std::vector<Workload> all = workloads();
    all.push_back({"coordinates", CV_8UC3,
                   warping({0.9F, 0.1F, 3, 0, 1, 0}, {}, INTER_LINEAR, BORDER_REFLECT, {})});
    all.push_back({"windows", CV_8UC1, weighing(false, BORDER_DEFAULT)});
    std::deque<Captured> graphs;
    for (const Workload& workload : all) {
        // Its table is made on the host.
        if (workload.name == "phase_error_table") continue;
        for (const Memory memory : {Memory::Device, Memory::Pinned})
            graphs.emplace_back(workload, memory).expectAReplayOnNewInputsToBeRight();
    }
    const Mat lines = randomMat({900, 60}, CV_16S);
    Mat dst;
    for (int i = 0; i < 500; ++i)
        cuda::bMode(lines, dst, {Probe::phased(1, 50.0 + i), 0.1 + i * 5e-4, 1});
    releaseMemory();
    for (Captured& graph : graphs) graph.expectAReplayOnNewInputsToBeRight();
}

TEST_F(Gpu, CallsLeaveAnotherThreadsCaptureAlone) {
    const Workload workload = detail::bModeWorkload("b_mode", CV_16SC1);
    const std::vector<Mat> contents =
        withOutputs(workload, detail::randomArrays(workload, {1280, 720}));
    for (const Memory memory : {Memory::Pageable, Memory::Pinned, Memory::Device}) {
        const Buffers buffers({contents[0], Mat::zeros(contents[1].size(), CV_8U)}, memory);
        cuda::Stream capturing(cudaStreamNonBlocking);
        cuda::Stream other(cudaStreamNonBlocking);
        releaseMemory();
        cudaStream_t handle = cuda::StreamAccessor::getStream(capturing);
        ASSERT_EQ(cudaStreamBeginCapture(handle, cudaStreamCaptureModeGlobal), cudaSuccess);
        std::thread([&] {
            EXPECT_EQ(refusalOf([&] { workload.run(buffers.arrays(), &other); }), "");
        }).join();
        cudaGraph_t graph = nullptr;
        ASSERT_EQ(cudaStreamEndCapture(handle, &graph), cudaSuccess);
        cudaGraphDestroy(graph);
        other.waitForCompletion();
        EXPECT_TRUE(matches(buffers.toHost(1), contents[1]));
    }
}

TEST_F(Gpu, CallsNeitherTakeNorLeaveAnError) {
    const Mat src = randomMat({1920, 1080}, CV_8UC3);
    Mat dst;
    void* tooMuch = nullptr;
    ASSERT_NE(cudaMalloc(&tooMuch, size_t{1} << 50), cudaSuccess);
    cuda::blur(src, dst, {3, 3});
    EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);

    const cuda::HostMem pinned(src);
    std::array<cuda::HostMem, 12> results;
    std::array<cuda::Stream, 12> streams;
    for (size_t i = 0; i < 36; ++i)
        cuda::blur(pinned, results[i % 12], {3, 3}, {-1, -1}, BORDER_DEFAULT, streams[i % 12]);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    cudaDeviceSynchronize();
    for (const cuda::HostMem& result : results) EXPECT_TRUE(matches(result.createMatHeader(), dst));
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

TEST_F(Gpu, ManyThreadsRunEveryOperationAtOnce) {
    std::array<std::thread, 12> callers;
    for (int i = 0; i < 12; ++i) {
        callers[i] = std::thread([i] {
            cuda::setDevice(i % cuda::getCudaEnabledDeviceCount());
            cuda::Stream stream;
            for (size_t turn = 0; turn < workloads().size(); ++turn) {
                const Workload& workload = workloads()[(turn + i) % workloads().size()];
                const std::vector<Mat> contents =
                    detail::randomArrays(workload, {320 + 32 * i, 240});
                const Buffers buffers(contents, static_cast<Memory>(i % 3));
                workload.run(buffers.arrays(), &stream);
                stream.waitForCompletion();
                EXPECT_TRUE(matches(buffers.toHost(workload.inputs), onCpu(workload, contents),
                                    kFloatBound))
                    << workload.name;
            }
        });
    }
    for (std::thread& caller : callers) caller.join();
}

TEST_F(Gpu, WorksOnEachDeviceAndAfterAReset) {
    for (int round = 0; round < 2 * cuda::getCudaEnabledDeviceCount(); ++round) {
        cuda::setDevice(round / 2);
        const BackendScope scope(Backend::CUDA);
        for (const Workload& workload : workloads()) {
            std::vector<Mat> arrays = detail::randomArrays(workload, {1280, 720});
            const Mat expected = onCpu(workload, arrays);
            workload.run(Arrays(arrays.begin(), arrays.end()), nullptr);
            EXPECT_TRUE(matches(arrays[workload.inputs], expected, kFloatBound)) << workload.name;
        }
        cuda::resetDevice();
    }
    cuda::setDevice(0);
}

TEST_F(Gpu, TheProcessMayEndWithWorkInFlight) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto queueAndExit = [] {
        alarm(60);
        const Workload workload = detail::bModeWorkload("b_mode", CV_16SC1);
        const std::vector<Mat> contents =
            withOutputs(workload, detail::randomArrays(workload, {3840, 2160}));
        const Buffers pinned(contents, Memory::Pinned);
        const Buffers resident(contents, Memory::Device);
        cuda::Stream stream;
        for (int i = 0; i < 100; ++i)
            workload.run((i % 2 == 0 ? pinned : resident).arrays(), &stream);
        std::exit(stream.queryIfComplete() ? 1 : 0);
    };
    EXPECT_EXIT(queueAndExit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace cv::pixelops::test

#endif
