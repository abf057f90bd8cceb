#include "yuv_frame.hpp"

namespace cv::pixelops::detail {

Frame::Frame(Call& call, InputArray src, const FrameFormat& format, Size size)
    : call_(call), format_(format), size_(size), isList_(isList(src)) {
    if (size != Size()) call.requireSize("params.size", size);
    if (isList_) {
        readList(src);
    } else {
        readBuffer(src);
    }
}

Frame::Frame(Call& call, OutputArray dst, const FrameFormat& format, const Array& picture)
    : call_(call), format_(format), size_(picture.size), isList_(isList(dst)) {
    const auto typeOf = [&](const Plane& shape) {
        return CV_MAKETYPE(format.depth, shape.channels);
    };
    if (!isList_) {
        arrays_[0] = &call.output("dst", dst, buffer().size, typeOf(buffer()));
        return;
    }
    call.resizeList("dst", dst, planeCount());
    for (int i = 0; i < planeCount(); ++i) {
        const Plane flat = plane(i).inOneChannel();
        const Plane shape =
            dst.size(i) == flat.size && dst.type(i) == typeOf(flat) ? flat : plane(i);
        arrays_[i] = &call.output("dst", dst, i, shape.size, typeOf(shape));
    }
}

int Frame::planeCount() const {
    const Layout layout = format_.layout;
    return layout == Layout::Semiplanar420                              ? 2
           : layout == Layout::Planar420 || layout == Layout::Planar444 ? 3
                                                                        : 1;
}

Frame::Plane Frame::plane(int index) const {
    const Size half(ceilDiv(size_.width, 2), ceilDiv(size_.height, 2));
    if (format_.layout == Layout::Packed444) return {size_, 3};
    if (format_.layout == Layout::Packed422) return {{2 * half.width, size_.height}, 2};
    if (index == 0 || format_.layout == Layout::Planar444) return {size_, 1};
    return {half, format_.layout == Layout::Semiplanar420 ? 2 : 1};
}

int64_t Frame::samples() const {
    return plane(0).samples() + (planeCount() - 1) * plane(1).samples();
}

double Frame::bytes() const {
    return static_cast<double>(samples()) * CV_ELEM_SIZE1(format_.depth);
}

Frame::Plane Frame::buffer() const {
    if (planeCount() == 1) return plane(0);
    if (!halvesRows(format_.layout) || (size_.width % 2 == 0 && size_.height % 2 == 0)) {
        return {{size_.width, static_cast<int>(samples() / size_.width)}, 1};
    }
    if (samples() > INT_MAX)
        call_.refuse("the picture", text(size_),
                     "even both ways, or give a frame of under 2^31 samples");
    return {{static_cast<int>(samples()), 1}, 1};
}

void Frame::readList(InputArray src) {
    if (const int length = call_.listLength("src", src); length != planeCount()) {
        call_.refuse("src", "a list of " + text(length),
                     "the layout's " + text(planeCount()) + " planes");
    }
    for (int i = 0; i < planeCount(); ++i) {
        const Array& array = *(arrays_[i] = &call_.input("src", src, i));
        if (size_ == Size()) size_ = array.size;
        const Plane wanted = array.channels() == 1 ? plane(i).inOneChannel() : plane(i);
        call_.requireShape(array, wanted.size, CV_MAKETYPE(format_.depth, wanted.channels),
                           "for this layout and picture");
    }
}

void Frame::readBuffer(InputArray src) {
    const Array& array = *(arrays_[0] = &call_.buffer("src", src));
    const bool hasSize = size_ != Size();
    if (!hasSize) {
        const int planeRows = planeCount() == 1
                                  ? array.size.height
                                  : array.size.height / 3 * (halvesRows(format_.layout) ? 2 : 1);
        size_ = {array.size.width, planeRows};
        if (size_.empty() || buffer().size != array.size) {
            call_.refuse("src", text(array.size),
                         planeCount() == 1 ? "of even width"
                         : halvesRows(format_.layout)
                             ? "w x 3h/2 with even w and h, unless a size is given"
                             : "w x 3h, unless a size is given");
        }
        call_.requireSize("the picture", size_);
    }
    const Plane shape = buffer();
    const int type = CV_MAKETYPE(format_.depth, shape.channels);
    if (array.size == shape.size && array.type == type) return;
    if (!hasSize || array.type != CV_MAKETYPE(format_.depth, 1))
        call_.refuseType(array, typeToString(type));
    if (array.pixels() != static_cast<double>(samples()) || samples() > INT_MAX) {
        call_.refuse("src", text(array.pixels()) + " samples",
                     format("the %lld of a %s frame, and under 2^31",
                            static_cast<long long>(samples()), text(size_).c_str()));
    }
    if (array.size.height > 1 && array.step != ptrdiff_t{array.size.width} * array.pixelBytes()) {
        call_.refuse("src", text(array.size) + " with gaps between rows",
                     "continuous, or " + text(shape.size));
    }
}

//! Every `rowStep`-th row of a plane.
Region Frame::region(int index, int firstRow, int rowStep) const {
    const Plane own = plane(index);
    const Array& array = *arrays_[isList_ ? index : 0];
    const Size size(own.size.width * own.channels / array.channels(),
                    ceilDiv(own.size.height - firstRow, rowStep));
    if (isList_) return {Rect(Point(0, firstRow), size), rowStep};

    const int64_t first = (index == 0 ? 0 : plane(0).samples() + (index - 1) * own.samples()) +
                          int64_t{firstRow} * size.width;
    if (array.size.width != size.width * rowStep)
        return {Rect(Point(static_cast<int>(first), 0), size), 0, size.width * rowStep};
    return {Rect(Point(static_cast<int>(first % array.size.width),
                       static_cast<int>(first / array.size.width)),
                 size)};
}

void Frame::declare(bool lumaAlone) const {
    for (int i = 0; i < (lumaAlone ? 1 : planeCount()); ++i) {
        const int parts = i > 0 && format_.layout == Layout::Planar420 ? 2 : 1;
        const RowMap map = RowMap::oneIn(i > 0 && halvesRows(format_.layout) ? 2 * parts : 1);
        for (int part = 0; part < parts; ++part)
            call_.uses(*arrays_[isList_ ? i : 0], region(i, part, parts), map);
    }
}

}  // namespace cv::pixelops::detail
