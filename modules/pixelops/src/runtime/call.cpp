#include "runtime/call.hpp"

#include <algorithm>

#include "runtime/choice.hpp"
#include "runtime/gpu.hpp"
#include "runtime/threads.hpp"

namespace cv::pixelops::detail {
namespace {

template <class Matrix>
const Matrix& held(InputArray array) {
    return *static_cast<const Matrix*>(array.getObj());
}

template <class Matrix>
Rect parentOf(const Matrix& matrix) {
    Size whole;
    Point offset;
    matrix.locateROI(whole, offset);
    return {-offset, whole};
}

Operand operandFor(const Array& array, const Region& region) {
    Operand operand;
    operand.isOutput = array.target != nullptr;
    if (array.data == nullptr || region.rect.empty()) return operand;
    const ptrdiff_t pixelBytes = array.pixelBytes();
    operand.view = {array.data + region.rect.y * array.step + region.rect.x * pixelBytes,
                    region.rowStride * array.step + region.columnStride * pixelBytes,
                    region.rect.height, region.rect.width};
    operand.pixelBytes = array.pixelBytes();
    operand.onDevice = array.onDevice;
    return operand;
}

bool keepsItsStorage(const Array& output) {
    return output.target->size() == output.size && output.target->type() == output.type;
}

bool isSingleArray(InputArray array) {
    return !array.isMatVector() && !array.isUMatVector() && !array.isGpuMatVector() &&
           array.kind() != _InputArray::STD_VECTOR_VECTOR &&
           array.kind() != _InputArray::STD_ARRAY_MAT;
}

std::shared_ptr<void> copyOnHost(Operand& operand) {
    std::shared_ptr<void> copy(fastMalloc(operand.bytes()), fastFree);
    const View original = operand.view;
    operand.moveTo(static_cast<uint8_t*>(copy.get()));
    const RowCopy rows{original, operand.view, {0, original.rows}, operand.rowBytes()};
    copyRows(&rows, 1);
    return copy;
}

}  // namespace

Rect Array::parent() const {
    if (source->isMat()) return parentOf(held<Mat>(*source));
    if (source->isUMat()) return parentOf(held<UMat>(*source));
    if (source->isGpuMat()) return parentOf(held<cuda::GpuMat>(*source));
    return {Point(), size};
}

Call::Call(const char* name, cuda::Stream* stream) : stream_(stream) {
    if (!kHasCuda && stream != nullptr) throwNoCuda(name);
    job_.name = name;
}

Array& Call::add(const char* name, InputArray array) {
    if (!isSingleArray(array)) refuse(name, "a list of arrays", "one array");
    if (!kHasCuda && array.isGpuMat()) throwNoCuda(job_.name);
    Array& added = arrays_.at(arrayCount_++);
    added.name = name;
    added.source = &array;
    added.onDevice = array.isGpuMat();
    return added;
}

void Call::locate(Array& array) {
    const auto take = [&](const auto& matrix) {
        array.data = matrix.data;
        array.step = static_cast<ptrdiff_t>(matrix.step);
    };
    if (array.onDevice) {
        take(held<cuda::GpuMat>(*array.source));
    } else if (array.source->isMat()) {
        take(held<Mat>(*array.source));
    } else {
        const Mat& converted = converted_.emplace_back(array.source->getMat());
        take(converted);
        // A std::vector comes back as a row, even if it was created as a column.
        if (converted.rows != array.size.height) array.step = array.pixelBytes();
    }
}

const Array& Call::input(const char* name, InputArray array) {
    Array& in = add(name, array);
    if (array.empty()) refuse(name, "empty", "an array with at least one pixel");
    if (array.dims() > 2) refuse(name, text(array.dims()) + "-dimensional", "two-dimensional");
    in.size = array.size();
    in.type = array.type();
    if (in.size.width > kMaxSide || in.size.height > kMaxSide) {
        refuse(name, text(in.size), "at most " + text(kMaxSide) + " a side");
    }
    locate(in);
    return in;
}

const Array& Call::output(const char* name, OutputArray array, Size size, int type) {
    if (!array.needed()) refuse(name, "noArray()", "an array");
    return optionalOutput(name, array, size, type);
}

const Array& Call::optionalOutput(const char* name, OutputArray array, Size size, int type) {
    Array& out = add(name, array);
    out.target = &array;
    out.size = size;
    out.type = type;
    if (array.fixedType() && array.type() != type) {
        refuse(name, "fixed to " + typeToString(array.type()), typeToString(type));
    }
    if (array.fixedSize() && array.size() != size) {
        refuse(name, "fixed to " + text(array.size()), text(size));
    }
    if (array.kind() == _InputArray::STD_VECTOR && size.width > 1 && size.height > 1) {
        refuse(name, "a std::vector", "a matrix, to hold " + text(size));
    }
    return out;
}

void Call::uses(const Array& array, RowMap map) {
    uses(array, {Rect(Point(), array.size)}, map);
}

void Call::uses(const Array& array, const Region& region, RowMap map) {
    job_.operands.at(useCount_).map = map;
    uses_.at(useCount_++) = {&array, region};
}

void Call::refuse(const char* argument, const std::string& given,
                  const std::string& accepted) const {
    detail::refuse(job_.name, argument, given, accepted);
}

void Call::refuseType(const Array& array, const std::string& accepted) const {
    refuse(array.name, typeToString(array.type), accepted);
}

//! The memory that an output has before the call, which creating it will overwrite or free.
Operand Call::presentStorage(const Array& output) {
    if (output.target == nullptr || output.target->empty() || output.target->dims() > 2) return {};
    Array present = output;
    present.size = output.target->size();
    present.type = output.target->type();
    locate(present);
    return operandFor(present, {Rect(Point(), present.size)});
}

void Call::refuseOverlappingOutputs(const Operands& storage) const {
    for (int i = 0; i < arrayCount_; ++i) {
        const Array& a = arrays_[i];
        if (a.target == nullptr || !a.target->needed()) continue;
        for (int j = 0; j < i; ++j) {
            const Array& b = arrays_[j];
            if (b.target == nullptr) continue;
            if (a.target->getObj() == b.target->getObj() ||
                (overlap(storage[i], storage[j]) && keepsItsStorage(a) && keepsItsStorage(b))) {
                refuse(a.name, std::string("in the memory of ") + b.name, "apart from it");
            }
        }
    }
}

void Call::bindOperands(bool outputs) {
    for (int i = 0; i < useCount_; ++i) {
        if ((uses_[i].array->target != nullptr) != outputs) continue;
        Operand& operand = job_.operands[i];
        const RowMap map = operand.map;
        operand = operandFor(*uses_[i].array, uses_[i].region);
        operand.map = map;
    }
}

void Call::execute() {
    Array* const arraysEnd = arrays_.data() + arrayCount_;
    const bool needsGpu =
        stream_ != nullptr ||
        std::any_of(arrays_.data(), arraysEnd, [](const Array& array) { return array.onDevice; });

    Operands storage;
    for (int i = 0; i < arrayCount_; ++i) storage[i] = presentStorage(arrays_[i]);
    refuseOverlappingOutputs(storage);

    // Kernels may assume that nothing aliases: an input in an output's way is copied aside.
    bindOperands(false);
    std::vector<std::shared_ptr<void>> copies;
    for (int i = 0; i < useCount_; ++i) {
        Operand& operand = job_.operands[i];
        const auto isInTheWay = [&](const Operand& output) { return overlap(operand, output); };
        if (std::none_of(storage.begin(), storage.begin() + arrayCount_, isInTheWay)) continue;
        copies.push_back(needsGpu ? gpu::copyOnDevice(operand, stream_) : copyOnHost(operand));
    }

    for (Array* array = arrays_.data(); array != arraysEnd; ++array) {
        if (array->target == nullptr || !array->target->needed()) continue;
        array->target->create(array->size, array->type);
        locate(*array);
    }
    bindOperands(true);

    if (needsGpu) {
        runOnGpu(job_, stream_);
    } else {
        runWhereBest(job_);
    }
}

}  // namespace cv::pixelops::detail
