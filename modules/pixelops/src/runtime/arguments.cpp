#include "runtime/arguments.hpp"

#include "runtime/kernel.hpp"

namespace cv::pixelops::detail {
namespace {

template <class Held>
Held& held(InputArray array) {
    return *static_cast<Held*>(array.getObj());
}

template <class Matrix>
Rect parentOf(const Matrix& matrix) {
    Size whole;
    Point offset;
    matrix.locateROI(whole, offset);
    return {-offset, whole};
}

//! OpenCV 5 gives a 1-D Mat and its views the step of one element, which misleads locateROI.
bool hasElementStep(const Mat& mat) {
    return mat.dims < 2 || mat.step[0] < mat.cols * mat.elemSize();
}

Rect parentOf(const Mat& mat) {
    if (!hasElementStep(mat)) return parentOf<Mat>(mat);
    const auto columnAt = [&](const uint8_t* at) {
        return static_cast<int>((at - mat.datastart) / mat.elemSize());
    };
    return {-columnAt(mat.data), 0, columnAt(mat.dataend), 1};
}

}  // namespace

bool isList(InputArray array) {
    const int kind = array.kind();
    return kind == _InputArray::STD_VECTOR_MAT || kind == _InputArray::STD_VECTOR_UMAT ||
           kind == _InputArray::STD_VECTOR_CUDA_GPU_MAT || kind == _InputArray::STD_VECTOR_VECTOR ||
           kind == _InputArray::STD_ARRAY_MAT;
}

std::string Array::label() const {
    return index < 0 ? name : format("%s[%d]", name, index);
}

Rect Array::parent() const {
    if (source->isMat()) return parentOf(held<Mat>(*source));
    if (source->isUMat()) return parentOf(held<UMat>(*source));
    if (source->isGpuMat()) return parentOf(held<cuda::GpuMat>(*source));
    return {Point(), size};
}

const _OutputArray& Arguments::keepItem(InputArrayOfArrays list, int index) {
    listItems_.reserve(kMaxViews);
    if (list.isGpuMatVector())
        return listItems_.emplace_back(held<std::vector<cuda::GpuMat>>(list)[index]);
    return listItems_.emplace_back(held<std::vector<Mat>>(list)[index]);
}

Array& Arguments::add(const char* name, int index, InputArray array) {
    const bool isOnDevice = array.isGpuMat();
    if (!isOnDevice && isList(array)) refuse(name, "a list of arrays", "one array");
    if (!kHasCuda && isOnDevice) throwNoCuda(function());
    return arrays_.add(
        {name, index, {}, 0, isOnDevice ? Side::Device : Side::Host, nullptr, 0, &array});
}

void Arguments::locate(Array& array) {
    const auto take = [&](const auto& matrix) {
        array.data = matrix.data;
        // The step of OpenCV 5's 1-D Mats is less than their row.
        array.step =
            static_cast<ptrdiff_t>(std::max<size_t>(matrix.step, matrix.cols * matrix.elemSize()));
    };
    if (array.side == Side::Device) {
        take(held<cuda::GpuMat>(*array.source));
    } else if (array.source->isMat()) {
        take(held<Mat>(*array.source));
    } else {
        if (array.source->isUMat()) keptMapped_.push_back(held<UMat>(*array.source));
        const Mat& converted = keptOnHost_.emplace_back(array.source->getMat());
        take(converted);
        // A std::vector comes back as a row, even if it was created as a column.
        if (converted.rows != array.size.height) array.step = array.pixelBytes();
    }
}

const Array& Arguments::addInput(const char* name, int index, InputArray array, int maxSide) {
    Array& in = add(name, index, array);
    const auto describe = [&](const auto& matrix, int dims) {
        if (matrix.empty()) refuse(in.label(), "empty", "an array with at least one pixel");
        if (dims > 2) refuse(in.label(), text(dims) + "-dimensional", "two-dimensional");
        in.size = matrix.size();
        in.type = matrix.type();
    };
    // Each question to an InputArray is a call that tries its kinds in turn, and GpuMat late.
    if (in.side == Side::Device) {
        describe(held<cuda::GpuMat>(array), 2);
    } else {
        describe(array, array.dims());
    }
    if (in.size.width > maxSide || in.size.height > maxSide) {
        refuse(in.label(), text(in.size), "at most " + text(maxSide) + " a side");
    }
    if (maxSide == kMaxSide && in.pixels() > kMaxPixels)
        refuse(in.label(), text(in.size), "at most 2^33 pixels");
    locate(in);
    return in;
}

const Array& Arguments::addOutput(const char* name, int index, OutputArray array, Size size,
                                  int type) {
    Array& out = add(name, index, array);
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

const Array& Arguments::input(const char* name, InputArray array) {
    return addInput(name, -1, array);
}

const Array& Arguments::buffer(const char* name, InputArray array) {
    return addInput(name, -1, array, INT_MAX);
}

const Array& Arguments::output(const char* name, OutputArray array, Size size, int type) {
    if (!array.needed()) refuse(name, "noArray()", "an array");
    return addOutput(name, -1, array, size, type);
}

const Array& Arguments::optionalOutput(const char* name, OutputArray array, Size size, int type) {
    return addOutput(name, -1, array, size, type);
}

const Array& Arguments::temporary(Size size, int type) {
    return arrays_.add({"an intermediate", -1, size, type, Side::Temporary});
}

int Arguments::listLength(const char* name, InputArrayOfArrays list) const {
    if (list.isGpuMatVector())
        return static_cast<int>(held<std::vector<cuda::GpuMat>>(list).size());
    if (!list.isMatVector()) refuse(name, "of another kind", "a std::vector of Mat or of GpuMat");
    return static_cast<int>(held<std::vector<Mat>>(list).size());
}

const Array& Arguments::input(const char* name, InputArrayOfArrays list, int index) {
    return addInput(name, index, keepItem(list, index));
}

void Arguments::resizeList(const char* name, OutputArrayOfArrays list, int length) {
    const int present = listLength(name, list);
    if (present == length) return;
    if (list.fixedSize())
        refuse(name, "fixed to " + text(present) + " arrays", "a list of " + text(length));
    const auto resize = [&](auto& items, auto& kept) {
        kept.insert(kept.end(), items.begin(), items.end());
        items.resize(length);
    };
    if (list.isGpuMatVector()) return resize(held<std::vector<cuda::GpuMat>>(list), keptOnDevice_);
    resize(held<std::vector<Mat>>(list), keptOnHost_);
}

const Array& Arguments::output(const char* name, OutputArrayOfArrays list, int index, Size size,
                               int type) {
    const _OutputArray& item = keepItem(list, index);
    if (const int fixed = CV_MAT_TYPE(list.getFlags()); list.fixedType() && fixed != type) {
        refuse(name, "fixed to " + typeToString(fixed), typeToString(type));
    }
    // A new array in a temporary list would never reach the caller.
    if (list.fixedSize() && (item.size() != size || item.type() != type)) {
        refuse(format("%s[%d]", name, index), text(item.size()) + " " + typeToString(item.type()),
               text(size) + " " + typeToString(type) + ", in a constant list");
    }
    return addOutput(name, index, item, size, type);
}

void Arguments::createOutputs() {
    for (Array& array : arrays_) {
        if (!array.isWanted()) continue;
        array.target->create(array.size, array.type);
        locate(array);
    }
}

void Arguments::refuseType(const Array& array, const std::string& accepted) const {
    refuse(array.label(), typeToString(array.type), accepted);
}

void Arguments::requireSize(const char* argument, Size size) const {
    if (size.empty() || size.width > kMaxSide || size.height > kMaxSide ||
        1.0 * size.width * size.height > kMaxPixels) {
        refuse(argument, text(size), "from 1 to 2^24 a side, and at most 2^33 pixels");
    }
}

void Arguments::requireShape(const Array& array, Size size, int type, const char* reason) const {
    if (array.type != type) refuseType(array, typeToString(type) + ", " + reason);
    if (array.size != size) refuse(array.label(), text(array.size), text(size) + ", " + reason);
}

}  // namespace cv::pixelops::detail
