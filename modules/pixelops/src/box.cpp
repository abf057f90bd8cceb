#include "opencv2/pixelops/box.hpp"

#include "math/box.hpp"
#include "runtime/call.hpp"

namespace cv::pixelops::detail {
namespace {

Border checkedBorder(const Call& call, int borderType) {
    const int type = borderType & ~BORDER_ISOLATED;
    if ((type < BORDER_CONSTANT || type > BORDER_REFLECT_101) && type != BORDER_EXCLUDE) {
        call.refuse("borderType", text(borderType),
                    "BORDER_CONSTANT, _REPLICATE, _REFLECT, _REFLECT_101, _WRAP or _EXCLUDE");
    }
    return static_cast<Border>(type);
}

Point checkedAnchor(const Call& call, Point anchor, Size ksize) {
    const Point resolved(anchor.x == -1 ? ksize.width / 2 : anchor.x,
                         anchor.y == -1 ? ksize.height / 2 : anchor.y);
    if (!Rect(Point(), ksize).contains(resolved)) {
        call.refuse("anchor", text(Point2d(anchor)),
                    "inside the " + text(ksize) + " window, or -1");
    }
    return resolved;
}

void blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType,
          cuda::Stream* stream) {
    Call call("blur", stream);
    const Array& in = call.input("src", src);
    if (in.depth() != CV_8U || in.channels() > 4) call.refuseType(in, "CV_8UC1 to CV_8UC4");
    if (ksize != Size(3, 3)) call.refuse("ksize", text(ksize), "3x3");
    anchor = checkedAnchor(call, anchor, ksize);
    const Border border = checkedBorder(call, borderType);

    // A reflection turns one side's reach to the other side, and wrapping goes right across.
    const Point reach(std::max(anchor.x, ksize.width - 1 - anchor.x),
                      std::max(anchor.y, ksize.height - 1 - anchor.y));
    const Rect own(Point(), in.size);
    const Rect image = (borderType & BORDER_ISOLATED) != 0 ? own : in.parent();
    const Rect read = border == Border::Wrap ? image : image & Rect(-reach, own.br() + reach);
    if (read.width > kMaxSide) {
        call.refuse("src", "in a parent of " + text(image.size()),
                    "in one at most " + text(kMaxSide) + " wide, for BORDER_WRAP");
    }
    call.uses(in, {read},
              border == Border::Wrap ? RowMap::all()
                                     : RowMap::shifted(-read.y - reach.y, -read.y + reach.y));
    call.uses(call.output("dst", dst, in.size, in.type));

    const BoxPlan plan{{ksize.width, -read.x - anchor.x, read.width, border},
                       {ksize.height, -read.y - anchor.y, read.height, border},
                       in.channels()};
    call.run(plan, {in.size.height, 0.07 * in.pixels() * in.channels(), 2});
}

}  // namespace
}  // namespace cv::pixelops::detail

void cv::pixelops::blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType) {
    detail::blur(src, dst, ksize, anchor, borderType, nullptr);
}

void cv::cuda::blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType,
                    Stream& stream) {
    pixelops::detail::blur(src, dst, ksize, anchor, borderType, &stream);
}
