// The report's tables, as cells that a terminal and a page can both lay out.
#pragma once

#include "report/results.hpp"

namespace cv::pixelops::detail {

//! The first row is the heading.
using Table = std::vector<std::vector<std::string>>;

std::string duration(double seconds);

//! Each time beside its peers, its floor and its target. With a name, for that workload alone.
Table speedTable(const Measurements& speed, const std::string& only = "");

//! The rows of that table which are furthest over the rule: half the best peer, or 1.15 floors.
Table worstTable(const Measurements& speed, int rows);

//! For each way to use the GPU and each thread count, the size from which the GPU stays ahead.
Table crossoverTable(const Measurements& crossover, const std::string& workload);

//! Host data through the GPU, beside the link's own time and beside copying by hand.
Table linkTable(const Measurements& crossover);

//! Aligned columns, which are also a Markdown table.
std::string asText(const Table& table);

//! The whole report, for a terminal.
std::string textReport(const Results& results);

}  // namespace cv::pixelops::detail
