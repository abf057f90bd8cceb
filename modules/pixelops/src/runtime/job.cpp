#include "runtime/job.hpp"

#include <algorithm>

namespace cv::pixelops::detail {
namespace {

//! Kernels count the bytes of a row in an int, and a pixel has at most 32.
constexpr int64_t kMaxJoinedPixels = (1 << 26) - (1 << 16);

struct KernelArguments {
    std::array<View, kMaxViews> views;
    Rows rows;
};

bool canJoinRows(const Operands& operands, Rows rows) {
    return std::all_of(operands.begin(), operands.end(), [&](const Operand& operand) {
        return static_cast<size_t>(operand.view.step) == operand.rowBytes() &&
               int64_t{operand.view.cols} * rows.count() <= kMaxJoinedPixels;
    });
}

// Pointwise work on packed rows becomes one long row, so narrow and odd widths cost nothing.
KernelArguments argumentsFor(const Work& work, const Operands& operands, Rows rows) {
    const bool join = work.pointwise && canJoinRows(operands, rows);
    KernelArguments arguments{{}, join ? Rows{0, 1} : rows};
    for (int i = 0; i < kMaxViews; ++i) {
        const View& view = operands[i].view;
        arguments.views[i] = join && view.present()
                                 ? View{view.row(rows.begin), 0, 1, view.cols * rows.count()}
                                 : view;
    }
    return arguments;
}

}  // namespace

Load Job::load() const {
    Load load{name, 0, 0, work.nanoseconds};
    for (const Operand& operand : operands) {
        (operand.isOutput ? load.bytesOut : load.bytesIn) += operand.bytes();
    }
    return load;
}

void Job::computeOnCpu(Tier tier, Rows rows) const {
    const KernelArguments arguments = argumentsFor(work, operands, rows);
    cpu(plan, tier, arguments.views.data(), arguments.rows);
}

void Job::queueOnGpu(const Operands& reachable, Rows rows, CudaStream stream) const {
    const KernelArguments arguments = argumentsFor(work, reachable, rows);
    cuda(plan, arguments.views.data(), arguments.rows, stream);
}

}  // namespace cv::pixelops::detail
