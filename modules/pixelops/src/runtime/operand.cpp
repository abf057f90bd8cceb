#include "runtime/operand.hpp"

#include <algorithm>

namespace cv::pixelops::detail {

Rows Operand::rowsFor(Rows work) const {
    if (map.whole) return {0, view.rows};
    return {std::clamp(work.begin / map.divisor + map.before, 0, view.rows),
            std::clamp(ceilDiv(work.end, map.divisor) + map.after, 0, view.rows)};
}

void Operand::moveTo(uint8_t* packed, int firstRow) {
    view.step = static_cast<ptrdiff_t>(rowBytes());
    view.data = packed - firstRow * view.step;
}

bool overlap(const Operand& a, const Operand& b) {
    const auto aBegin = reinterpret_cast<uintptr_t>(a.view.data);
    const auto bBegin = reinterpret_cast<uintptr_t>(b.view.data);
    if (aBegin + a.extent() <= bBegin || bBegin + b.extent() <= aBegin) return false;

    // Merge the two sorted lists of rows.
    for (int aRow = 0, bRow = 0; aRow < a.view.rows && bRow < b.view.rows;) {
        const uintptr_t aFirst = aBegin + aRow * a.view.step;
        const uintptr_t bFirst = bBegin + bRow * b.view.step;
        if (aFirst + a.rowBytes() <= bFirst) {
            ++aRow;
        } else if (bFirst + b.rowBytes() <= aFirst) {
            ++bRow;
        } else {
            return true;
        }
    }
    return false;
}

bool coincide(const Operand& a, const Operand& b) {
    return a.view.data == b.view.data && a.view.step == b.view.step && a.pixelBytes == b.pixelBytes;
}

}  // namespace cv::pixelops::detail
