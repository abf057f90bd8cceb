#include <opencv2/core/cuda_stream_accessor.hpp>

#include "bare_launch.hpp"

namespace cv::pixelops::perf {
namespace {

__global__ void doNothing() {}

}  // namespace

void launchNothing(cuda::Stream& stream) {
    doNothing<<<1, 1, 0, cuda::StreamAccessor::getStream(stream)>>>();
}

int launchesOf(const std::function<void()>& call, cuda::Stream& stream) {
    cudaStream_t handle = cuda::StreamAccessor::getStream(stream);
    cudaGraph_t graph = nullptr;
    CV_Assert(cudaStreamBeginCapture(handle, cudaStreamCaptureModeGlobal) == cudaSuccess);
    call();
    CV_Assert(cudaStreamEndCapture(handle, &graph) == cudaSuccess);
    std::vector<cudaGraphNode_t> nodes(64);
    size_t count = nodes.size();
    cudaGraphGetNodes(graph, nodes.data(), &count);
    const auto kernels = std::count_if(nodes.begin(), nodes.begin() + count, [](auto node) {
        cudaGraphNodeType type{};
        return cudaGraphNodeGetType(node, &type) == cudaSuccess && type == cudaGraphNodeTypeKernel;
    });
    cudaGraphDestroy(graph);
    return static_cast<int>(kernels);
}

}  // namespace cv::pixelops::perf
