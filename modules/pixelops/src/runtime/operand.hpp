// A piece of memory that a call reads or writes, and how its rows follow the rows of the work.
#pragma once

#include "math/view.hpp"

namespace cv::pixelops::detail {

//! The rows of an operand that a range of work rows touches.
struct RowMap {
    int divisor = 1;  //!< Work rows for each row of the operand.
    int before = 0;   //!< Added to the first row.
    int after = 0;    //!< Added to the last row.
    bool whole = false;

    static RowMap all() { return {1, 0, 0, true}; }
    static RowMap oneIn(int workRows) { return {workRows, 0, 0, false}; }
    static RowMap shifted(int before, int after) { return {1, before, after, false}; }
};

//! A temporary is wherever the job runs.
enum class Side { Host, Device, Temporary };

struct Operand {
    View view{};
    int pixelBytes = 0;
    RowMap map;
    bool isOutput = false;
    Side side = Side::Host;

    bool isOnHost() const { return view.present() && side == Side::Host; }

    size_t rowBytes() const { return static_cast<size_t>(view.cols) * pixelBytes; }
    size_t bytes() const { return rowBytes() * view.rows; }

    //! From the first byte to just past the last, gaps between rows included.
    size_t extent() const { return view.present() ? (view.rows - 1) * view.step + rowBytes() : 0; }

    Rows rowsFor(Rows work) const;

    //! Points the view at a packed copy of the rows from `firstRow` on.
    void moveTo(uint8_t* packed, int firstRow = 0);
};

//! Whether any byte belongs to both. Views that lie side by side in one parent do not overlap.
bool overlap(const Operand& a, const Operand& b);

//! Whether the two are the same pixels.
bool coincide(const Operand& a, const Operand& b);

}  // namespace cv::pixelops::detail
