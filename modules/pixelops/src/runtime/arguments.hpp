// The arrays that a caller passed, of whatever kind, reduced to a shape and an address.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <vector>

#include "runtime/errors.hpp"
#include "runtime/fixed_vector.hpp"
#include "runtime/operand.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxSide = 1 << 24;
constexpr double kMaxPixels = 0x1p33;

struct Array {
    const char* name = nullptr;
    int index = -1;  //!< Its place in a list.
    Size size;
    int type = 0;
    Side side = Side::Host;
    uint8_t* data = nullptr;
    ptrdiff_t step = 0;
    const _InputArray* source = nullptr;
    const _OutputArray* target = nullptr;  //!< Set for outputs.

    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }
    int pixelBytes() const { return CV_ELEM_SIZE(type); }
    double pixels() const { return static_cast<double>(size.width) * size.height; }
    std::string label() const;

    //! The array that this one is a view of, in this one's coordinates.
    Rect parent() const;

    bool isWanted() const { return target != nullptr && target->needed(); }
    //! Whether an output came with the size and type that it is to have.
    bool keepsItsStorage() const { return target->size() == size && target->type() == type; }
};

//! The level of white at CV_8U, CV_16U or in floats.
inline double whiteOf(int depth) {
    return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : 1;
}

//! Whether the argument is a list of arrays, such as a std::vector<Mat>.
bool isList(InputArray array);

class Arguments : public Checks {
public:
    explicit Arguments(const char* name) : Checks(name) {}
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;

    //! Refuses what is empty, too large or not two-dimensional.
    const Array& input(const char* name, InputArray array);
    //! The same, except that it may be of any length.
    const Array& buffer(const char* name, InputArray array);
    const Array& output(const char* name, OutputArray array, Size size, int type);
    //! The same, except that noArray() is allowed and gives a view that is not present().
    const Array& optionalOutput(const char* name, OutputArray array, Size size, int type);
    //! Carries one stage's result to the next, on whichever back end runs them.
    const Array& temporary(Size size, int type);

    int listLength(const char* name, InputArrayOfArrays list) const;
    const Array& input(const char* name, InputArrayOfArrays list, int index);
    //! Touches the list, so it comes after every check.
    void resizeList(const char* name, OutputArrayOfArrays list, int length);
    const Array& output(const char* name, OutputArrayOfArrays list, int index, Size size, int type);

    [[noreturn]] void refuseType(const Array& array, const std::string& accepted) const;
    //! Refuses an output size that is empty or too large.
    void requireSize(const char* argument, Size size) const;
    void requireShape(const Array& array, Size size, int type, const char* reason) const;

protected:
    const FixedVector<Array, kMaxViews>& arrays() const { return arrays_; }
    void locate(Array& array);
    void createOutputs();

private:
    const _OutputArray& keepItem(InputArrayOfArrays list, int index);
    Array& add(const char* name, int index, InputArray array);
    const Array& addInput(const char* name, int index, InputArray array, int maxSide = kMaxSide);
    const Array& addOutput(const char* name, int index, OutputArray array, Size size, int type);

    FixedVector<Array, kMaxViews> arrays_;
    std::vector<_OutputArray> listItems_;  //!< Never moved, since arrays point at them.
    // These keep alive what getMat() evaluated or mapped, and what resizing a list dropped.
    std::vector<UMat> keptMapped_;
    std::vector<Mat> keptOnHost_;
    std::vector<cuda::GpuMat> keptOnDevice_;
};

}  // namespace cv::pixelops::detail
