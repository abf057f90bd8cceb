#include "neighbourhood.hpp"

#include "opencv2/pixelops/box.hpp"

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

}  // namespace

Neighbourhood usesNeighbourhood(Call& call, const Array& in, Point reach, int borderType) {
    const Border border = checkedBorder(call, borderType);
    const Rect own(Point(), in.size);
    const Rect image = (borderType & BORDER_ISOLATED) != 0 ? own : in.parent();
    const Rect read = border == Border::Wrap ? image : image & Rect(-reach, own.br() + reach);
    if (read.width > kMaxSide + 2 * kMaxWindow) {
        call.refuse("src", "in a parent of " + text(image.size()),
                    "in one at most " + text(kMaxSide) + " wide, for BORDER_WRAP");
    }
    call.uses(in, {read},
              border == Border::Wrap ? RowMap::all()
                                     : RowMap::shifted(-read.y - reach.y, -read.y + reach.y));
    return {read, border};
}

}  // namespace cv::pixelops::detail
