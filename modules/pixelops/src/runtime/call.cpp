// From the arrays that an operation declared to a job, with aliasing dealt with and outputs made.
#include "runtime/call.hpp"

#include <algorithm>

#include "runtime/choice.hpp"
#include "runtime/copy.hpp"
#include "runtime/gpu.hpp"
#include "runtime/scratch.hpp"

namespace cv::pixelops::detail {
namespace {

void bind(Operand& operand, const Array& array, const Region& region) {
    operand.side = array.side;
    if (region.rect.empty() || (array.data == nullptr && array.side != Side::Temporary)) return;
    const ptrdiff_t pixelBytes = array.pixelBytes();
    operand.view = {array.data + region.rect.y * array.step + region.rect.x * pixelBytes,
                    region.rowStride * array.step + region.columnStride * pixelBytes,
                    region.rect.height, region.rect.width};
    operand.pixelBytes = array.pixelBytes();
}

std::shared_ptr<void> copyOnHost(Operand& operand) {
    auto copy = std::make_shared<Scratch>(operand.bytes());
    const View original = operand.view;
    operand.moveTo(copy->as<uint8_t>());
    const RowCopy rows{original, operand.view, {0, original.rows}, operand.rowBytes()};
    copyRows(&rows, 1);
    return copy;
}

}  // namespace

Call::Call(const char* name, cuda::Stream* stream) : Arguments(name), stream_(stream) {
    if (!kHasCuda && stream != nullptr) throwNoCuda(name);
    job_.name = name;
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): stage_ is optional only to be remade in place.
void Call::uses(const Array& array, RowMap map) {
    for (int i = 0; i < uses_.size() && job_.stages.size() > 0; ++i) {
        if (uses_[i].array != &array) continue;
        stage_->operands.add(static_cast<uint8_t>(i));
        return;
    }
    uses(array, {Rect(Point(), array.size)}, map);
}

void Call::uses(const Array& array, const Region& region, RowMap map) {
    stage_->operands.add(static_cast<uint8_t>(uses_.size()));
    uses_.add({&array, region});
    job_.operands.add({{}, 0, map, array.target != nullptr});
}

void Call::usesEarlierValues(const Array& output) {
    uses(output, {Rect(Point(), output.size)}, RowMap());
    job_.operands[uses_.size() - 1].isOutput = false;
}

void Call::stage(const Kernels& kernels, const Work& work) {
    stage_->kernels = kernels;
    stage_->work = work;
    job_.stages.add(*stage_);
    stage_.emplace();
}
// NOLINTEND(bugprone-unchecked-optional-access)

bool Call::needsGpu() const {
    const auto isOnDevice = [](const Array& array) { return array.side == Side::Device; };
    return stream_ != nullptr || std::any_of(arrays().begin(), arrays().end(), isOnDevice);
}

bool Call::isBoundForGpu() const {
    return needsGpu() || isGpuRequested();
}

FixedVector<Call::Storage, kMaxViews> Call::presentStorage() {
    FixedVector<Storage, kMaxViews> all;
    for (const Array& output : arrays()) {
        if (!output.isWanted()) continue;
        Storage own{&output, {}, false};
        if (!output.target->empty() && output.target->dims() <= 2) {
            Array present = output;
            present.size = output.target->size();
            present.type = output.target->type();
            locate(present);
            bind(own.memory, present, {Rect(Point(), present.size)});
            own.isKept = output.keepsItsStorage();
        }
        for (const Storage& other : all) {
            if (output.target->getObj() == other.owner->target->getObj() ||
                (own.isKept && other.isKept && overlap(own.memory, other.memory))) {
                refuse(output.label(), "in the memory of " + other.owner->label(), "apart from it");
            }
        }
        all.add(own);
    }
    return all;
}

void Call::run() {
    if (isBoundForGpu()) gpu::requireDevice(job_.name);
    const bool onGpu = needsGpu();
    const bool worksInPlace = job_.stages.back().work.worksInPlace;
    const auto storage = presentStorage();

    // Kernels may assume that nothing aliases: an input in an output's way is copied aside.
    std::vector<std::shared_ptr<void>> copies;
    for (int i = 0; i < uses_.size(); ++i) {
        if (uses_[i].array->target != nullptr) continue;
        Operand& operand = job_.operands[i];
        bind(operand, *uses_[i].array, uses_[i].region);
        const auto isInTheWay = [&](const Storage& output) {
            return !(worksInPlace && output.isKept && coincide(operand, output.memory)) &&
                   overlap(operand, output.memory);
        };
        if (operand.side == Side::Temporary || std::ranges::none_of(storage, isInTheWay)) continue;
        // Pageable memory has no work queued on it, and its copy can still go through in strips.
        const bool isQueued = onGpu && (operand.side == Side::Device || gpu::isPinned(operand));
        copies.push_back(isQueued ? gpu::copyOnDevice(operand, stream_) : copyOnHost(operand));
    }

    createOutputs();
    for (int i = 0; i < uses_.size(); ++i) {
        if (uses_[i].array->target != nullptr)
            bind(job_.operands[i], *uses_[i].array, uses_[i].region);
    }

    if (onGpu) {
        runOnGpu(job_, stream_);
    } else {
        runWhereBest(job_);
    }
}

}  // namespace cv::pixelops::detail
