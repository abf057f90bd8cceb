#include "runtime/job.hpp"

#include <algorithm>
#include <opencv2/core/utility.hpp>

namespace cv::pixelops::detail {
namespace {

//! Kernels count the bytes of a row in an int, and a pixel has at most 32.
constexpr int64_t kMaxJoinedPixels = (1 << 26) - (1 << 16);

struct KernelArguments {
    FixedVector<View, kMaxViews> views;
    Rows rows{};
};

// Pointwise work on packed rows becomes one long row, so narrow and odd widths cost nothing.
KernelArguments argumentsFor(const Stage& stage, const Operands& operands, Rows rows) {
    const auto isPacked = [&](int index) {
        const Operand& operand = operands[index];
        return static_cast<size_t>(operand.view.step) == operand.rowBytes() &&
               int64_t{operand.view.cols} * rows.count() <= kMaxJoinedPixels;
    };
    const bool join = stage.work.pointwise && std::ranges::all_of(stage.operands, isPacked);
    KernelArguments arguments;
    arguments.rows = join ? Rows{0, 1} : rows;
    for (const int index : stage.operands) {
        const View& view = operands[index].view;
        arguments.views.add(join && view.present()
                                ? View{view.row(rows.begin), 0, 1, view.cols * rows.count()}
                                : view);
    }
    return arguments;
}

size_t temporaryStep(const Operand& operand) {
    return alignSize(operand.rowBytes(), 64);
}

}  // namespace

void Stage::computeOnCpu(const Operands& reachable, Tier tier, Rows rows) const {
    const KernelArguments arguments = argumentsFor(*this, reachable, rows);
    kernels.cpu(kernels.plan, tier, arguments.views.begin(), arguments.rows);
}

void Stage::queueOnGpu(const Operands& reachable, Rows rows, CudaStream stream) const {
    const KernelArguments arguments = argumentsFor(*this, reachable, rows);
    kernels.cuda(kernels.plan, arguments.views.begin(), arguments.rows, stream);
}

Load Job::load() const {
    Load load{name, 0, 0, 0};
    for (const Stage& stage : stages) load.nanoseconds += stage.work.nanoseconds;
    for (const Operand& operand : operands) {
        if (operand.side == Side::Temporary) continue;
        (operand.isOutput ? load.bytesOut : load.bytesIn) += operand.bytes();
    }
    return load;
}

size_t Job::temporaryBytes() const {
    size_t bytes = 0;
    for (const Operand& operand : operands) {
        if (operand.side == Side::Temporary) bytes += temporaryStep(operand) * operand.view.rows;
    }
    return bytes;
}

void placeTemporaries(Operands& operands, uint8_t* memory) {
    for (Operand& operand : operands) {
        if (operand.side != Side::Temporary) continue;
        operand.view.data = memory;
        operand.view.step = static_cast<ptrdiff_t>(temporaryStep(operand));
        memory = operand.view.row(operand.view.rows);
    }
}

}  // namespace cv::pixelops::detail
