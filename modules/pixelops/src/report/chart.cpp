#include "report/chart.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "report/crossover.hpp"
#include "report/tables.hpp"
#include "runtime/errors.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kPanelWidth = 480;
constexpr int kPanelHeight = 310;
constexpr int kLegendRow = 18;

// Colours that colour-blind readers can tell apart.
constexpr const char* kBlue = "#0072b2";
constexpr const char* kSky = "#56b4e9";
constexpr const char* kGreen = "#009e73";
constexpr const char* kOrange = "#e69f00";
constexpr const char* kRed = "#d55e00";
constexpr const char* kGrey = "#777777";

std::string label(Point2d at, const std::string& words, const char* anchor = "start",
                  const char* style = "") {
    return format(R"(<text x="%.1f" y="%.1f" text-anchor="%s"%s>)", at.x, at.y, anchor, style) +
           escaped(words) + "</text>\n";
}

std::string line(const std::vector<Point2d>& points, const char* color, double width,
                 bool dashed = false) {
    std::string path;
    for (const Point2d& point : points) path += format("%.1f,%.1f ", point.x, point.y);
    return format(R"(<polyline fill="none" stroke="%s" stroke-width="%g"%s points=")", color, width,
                  dashed ? R"( stroke-dasharray="5 3")" : "") +
           path + "\"/>\n";
}

std::string document(Size size, const std::string& content) {
    return format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%d" )"
                  R"(font-family="sans-serif" font-size="11" fill="#222">)"
                  R"(<rect width="100%%" height="100%%" fill="white"/>)",
                  size.width, size.height, size.width) +
           "\n" + content + "</svg>\n";
}

struct Series {
    std::string name;
    const char* color;
    Mode mode;
    int threads;
    bool isPeer = false;

    std::vector<const Measurement*> of(const Measurements& times,
                                       const std::string& workload) const {
        std::vector<const Measurement*> own = times.curve(workload, mode, threads);
        if (!isPeer) return own;
        std::vector<const Measurement*> peers;
        for (const Measurement* point : own) {
            if (const auto found = times.peersOf(*point); !found.empty()) peers.push_back(found[0]);
        }
        return peers;
    }
};

std::vector<Series> seriesOf(const Measurements& times, const std::vector<std::string>& workloads) {
    const std::vector<int> counts = times.threadCounts();
    const int most = counts.empty() ? 1 : counts.back();
    std::vector<Series> all{{"CPU, 1 thread", kSky, Mode::Cpu, 1},
                            {format("CPU, %d threads", most), kBlue, Mode::Cpu, most},
                            {format("OpenCV, %d threads", most), kGrey, Mode::Cpu, most, true},
                            {format("GPU, Mats, %d threads", most), kRed, Mode::Pageable, most},
                            {"GPU, pinned", kOrange, Mode::Pinned, 1},
                            {"GPU, data on the device", kGreen, Mode::Resident, 1}};
    if (most == 1) all.erase(all.begin() + 1);
    const auto isUnmeasured = [&](const Series& series) {
        return std::ranges::all_of(workloads, [&](const std::string& workload) {
            return series.of(times, workload).empty();
        });
    };
    std::erase_if(all, isUnmeasured);
    return all;
}

//! Logarithmic axes over the measurements of one workload.
class Axes {
public:
    Axes(const std::vector<const Measurement*>& points, Point corner)
        : area_(corner.x + 52, corner.y + 28, kPanelWidth - 84, kPanelHeight - 62) {
        for (const Measurement* point : points) {
            const Point2d at(std::log10(point->size.area()), std::log10(point->timing.median));
            low_ = {std::min(low_.x, at.x), std::min(low_.y, std::floor(at.y))};
            high_ = {std::max(high_.x, at.x + 0.01), std::max(high_.y, std::floor(at.y) + 1)};
        }
    }

    Point2d at(double pixels, double seconds) const {
        return {area_.x + area_.width * (std::log10(pixels) - low_.x) / (high_.x - low_.x),
                area_.br().y - area_.height * (std::log10(seconds) - low_.y) / (high_.y - low_.y)};
    }

    std::string grid(const std::vector<const Measurement*>& sizes) const {
        std::string svg;
        for (int power = cvRound(low_.y); power <= cvRound(high_.y); ++power) {
            const double y = at(1, std::pow(10, power)).y;
            const std::string name = power < -3 ? format("%g \u00b5s", std::pow(10, power + 6))
                                                : format("%g ms", std::pow(10, power + 3));
            svg += line({{area_.x, y}, {area_.br().x, y}}, "#e3e3e3", 1) +
                   label({area_.x - 6, y + 4}, name, "end");
        }
        double lastLabel = 1e9;
        for (const Measurement* point : std::views::reverse(sizes)) {
            const double x = at(point->size.area(), 1).x;
            if (lastLabel - x < 58) continue;
            lastLabel = x;
            svg += line({{x, area_.y}, {x, area_.br().y}}, "#e3e3e3", 1) +
                   label({x, area_.br().y + 15}, text(point->size), "middle", R"( font-size="10")");
        }
        return svg;
    }

private:
    Rect2d area_;
    Point2d low_{1e9, 1e9};
    Point2d high_{-1e9, -1e9};
};

std::string panel(const Measurements& times, const std::string& workload,
                  const std::vector<Series>& all, Point corner) {
    std::vector<const Measurement*> points;
    for (const Series& series : all) {
        for (const Measurement* point : series.of(times, workload)) points.push_back(point);
    }
    if (points.empty()) return {};
    const Axes axes(points, corner);
    std::string svg =
        label(corner + Point(52, 18), workload, "start", R"( font-weight="bold" font-size="13")") +
        axes.grid(times.curve(workload, Mode::Cpu));
    std::string marks;
    for (const Series& series : all) {
        std::vector<Point2d> path;
        for (const Measurement* point : series.of(times, workload)) {
            path.push_back(axes.at(point->size.area(), point->timing.median));
        }
        svg += line(path, series.color, 2, series.isPeer);
        for (const Series& cpu : all) {
            if (series.mode == Mode::Cpu || cpu.mode != Mode::Cpu || cpu.isPeer) continue;
            if (series.mode == Mode::Pageable && series.threads != cpu.threads) continue;
            const auto found = findCrossover(times, workload, series.mode, cpu.threads);
            if (!found || found->likely.kind != Crossing::From) continue;
            const Point2d at = axes.at(found->likely.pixels, found->likely.seconds);
            marks += format(
                R"(<circle cx="%.1f" cy="%.1f" r="4.5" fill="white" stroke="#222" stroke-width="1.5">)"
                "<title>%s overtakes %s</title></circle>\n",
                at.x, at.y, series.name.c_str(), cpu.name.c_str());
        }
    }
    return svg + marks;
}

}  // namespace

std::string escaped(const std::string& text) {
    std::string safe;
    for (const char c : text) {
        safe +=
            c == '<' || c == '>' || c == '&' || c == '"' ? format("&#%d;", c) : std::string(1, c);
    }
    return safe;
}

std::string curvesSvg(const Measurements& crossover, const std::vector<std::string>& workloads,
                      int panelsAcross) {
    const std::vector<Series> all = seriesOf(crossover, workloads);
    const int keysAcross = 3 * panelsAcross;
    const int legendHeight = ceilDiv(static_cast<int>(all.size()), keysAcross) * kLegendRow + 8;
    std::string svg;
    int index = 0;
    for (const Series& series : all) {
        const Point key(12 + index % keysAcross * 154, 14 + index / keysAcross * kLegendRow);
        svg += line({key, key + Point(18, 0)}, series.color, 2, series.isPeer) +
               label(key + Point(23, 4), series.name);
        ++index;
    }
    index = 0;
    for (const std::string& workload : workloads) {
        svg += panel(crossover, workload, all,
                     {index % panelsAcross * kPanelWidth,
                      legendHeight + index / panelsAcross * kPanelHeight});
        ++index;
    }
    return document(
        {panelsAcross * kPanelWidth, legendHeight + ceilDiv(index, panelsAcross) * kPanelHeight},
        svg);
}

std::string splitSvg(const Measurements& crossover, const std::string& workload) {
    const Measurement* pinned = nullptr;
    for (const Measurement* point : crossover.curve(workload, Mode::Pinned)) {
        if (point->size.width <= 3840) pinned = point;
    }
    if (pinned == nullptr) return {};

    struct Part {
        const char* name;
        const char* color;
        const Measurement* time;
    };
    const std::array<Part, 4> parts{{{"upload", kSky, crossover.beside(*pinned, Mode::Upload)},
                                     {"kernel", kGreen, crossover.beside(*pinned, Mode::Resident)},
                                     {"download", kBlue, crossover.beside(*pinned, Mode::Download)},
                                     {"overlapped", kOrange, pinned}}};
    if (std::ranges::any_of(parts, [](const Part& part) { return part.time == nullptr; }))
        return {};
    const double inTurn =
        parts[0].time->timing.median + parts[1].time->timing.median + parts[2].time->timing.median;
    const double scale = (kPanelWidth - 160) / std::max(inTurn, pinned->timing.median);

    std::string svg = label({0, 12}, "From pinned memory at " + text(pinned->size), "start",
                            R"( font-weight="bold")");
    double start = 0;
    double y = 22;
    for (const Part& part : parts) {
        const double width = std::max(part.time->timing.median * scale, 1.0);
        if (part.time == pinned) start = 0;
        svg += label({0, y + 11}, part.name) +
               format(R"(<rect x="%.1f" y="%g" width="%.1f" height="14" fill="%s"/>)", 75 + start,
                      y, width, part.color) +
               label({80 + start + width, y + 11}, duration(part.time->timing.median));
        start += width;
        y += kLegendRow;
    }
    return document({kPanelWidth, 100}, svg);
}

}  // namespace cv::pixelops::detail
