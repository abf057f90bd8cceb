#include "measure/buffers.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

namespace cv::pixelops::detail {

std::vector<Mat> randomArrays(const Workload& workload, Size size) {
    RNG random(static_cast<uint64_t>(size.width) * size.height);
    std::vector<Mat> arrays(workload.inputs + workload.outputs);
    for (int i = 0; i < workload.inputs; ++i) {
        Mat& input = arrays[i];
        const Shape shape =
            workload.shapeOf ? workload.shapeOf(i, size) : Shape{size, workload.inputType};
        if (!workload.examples.empty()) {
            resize(workload.examples[i], input, shape.size, 0, 0, INTER_NEAREST);
            continue;
        }
        input.create(shape.size, shape.type);
        const int depth = input.depth();
        const bool isSigned = depth == CV_8S || depth == CV_16S || depth == CV_32S;
        const double top = std::array{256, 128, 65536, 32768, 32768, 1, 1}.at(depth);
        random.fill(input.reshape(1), RNG::UNIFORM, isSigned ? -top : 0, top);
    }
    return arrays;
}

Buffers::Buffers(const std::vector<Mat>& contents, Memory memory, bool askew) {
    const auto fill = [&](auto& storage, const auto& copyOf) {
        storage.reserve(contents.size());
        for (const Mat& content : contents) {
            auto& array = storage.emplace_back();
            if (!content.empty()) array = copyOf(content);
            arrays_.emplace_back(array);
        }
    };
    const auto placed = [&](const Mat& mat, auto parent) {
        parent.create(mat.rows, mat.cols + (askew ? 1 : 0), mat.type());
        auto view = parent.colRange(parent.cols - mat.cols, parent.cols);
        mat.copyTo(view);
        return view;
    };
    if (memory == Memory::Pageable)
        fill(pageable_, [&](const Mat& mat) { return placed(mat, Mat()); });
    if (memory == Memory::Pinned) fill(pinned_, [](const Mat& mat) { return cuda::HostMem(mat); });
    if (memory == Memory::Device)
        fill(device_, [&](const Mat& mat) { return placed(mat, cuda::GpuMat()); });
}

Mat Buffers::toHost(size_t index) const {
    return device_.empty() ? arrays_[index].getMat().clone() : Mat(device_[index]);
}

}  // namespace cv::pixelops::detail
