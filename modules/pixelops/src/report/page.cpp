#include "report/page.hpp"

#include "report/chart.hpp"
#include "report/crossover.hpp"
#include "report/tables.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr const char* kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>pixelops: CPU or GPU?</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 1060px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-top: 1px solid #ddd; padding-top: 1em }
.scroll { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 14px 3px 0; text-align: left; vertical-align: top; border-bottom: 1px solid #eee }
.verdicts td { font-size: 14px; padding: 6px 14px 6px 0 }
.drawings { display: flex; flex-wrap: wrap; gap: 2em; align-items: center }
svg { max-width: 100% }
</style>
<h1>Should this run on the GPU?</h1>
)";

constexpr const char* kMethod =
    "Times are medians of wall time as the caller sees it, after a warm-up, sampled until they are "
    "known to 1% or their time is up. Data is random, unless examples were given. In the curves, "
    "both sides reuse their buffers, so whatever fits a cache stays there. Beside the peers, GPU "
    "calls are queued back to back on buffers rotated past its cache. A crossover is the first "
    "measured size from which the GPU stays ahead; the range in brackets is where the curves meet "
    "when each is moved by its samples' spread. A floor is the time of a plain pass over the same "
    "bytes.";

std::string element(const std::string& tag, const std::string& words) {
    return "<" + tag + ">" + escaped(words) + "</" + tag + ">";
}

std::string asHtml(const Table& table) {
    if (table.size() < 2) return {};
    std::string html = "<div class=\"scroll\"><table>\n";
    for (const auto& row : table) {
        html += "<tr>";
        for (const std::string& cell : row)
            html += element(&row == &table.front() ? "th" : "td", cell);
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string verdictTable(const Measurements& crossover) {
    std::string html = "<table class=\"verdicts\">\n";
    int index = 0;
    for (const std::string& workload : crossover.workloads()) {
        html += format("<tr><td><a href=\"#w%d\">", index++) + escaped(workload) + "</a></td><td>";
        const std::vector<std::string> lines = verdicts(crossover, workload);
        for (const std::string& line : lines)
            html += element(&line == lines.data() ? "b" : "span", line) + "<br>";
        html += "</td></tr>\n";
    }
    return html + "</table>\n";
}

}  // namespace

std::string htmlReport(const Results& results) {
    const bool hasGpu = !results.gpu.empty();
    std::string html =
        kHead + element("p", results.cpu + (hasGpu ? " against " + results.gpu : "") + ".");
    html += hasGpu ? verdictTable(results.crossover)
                   : element("p", results.withoutGpu + " These are the times of the CPU.");
    if (!hasGpu || results.crossover.all().empty()) html += asHtml(speedTable(results.speed));

    int index = 0;
    for (const std::string& workload : results.crossover.workloads()) {
        html += format("<h2 id=\"w%d\">", index++) + escaped(workload) +
                "</h2>\n<div class=\"drawings\">" + curvesSvg(results.crossover, {workload}, 1) +
                splitSvg(results.crossover, workload) + "</div>\n";
        if (hasGpu)
            html += asHtml(crossoverTable(results.crossover, workload)) +
                    asHtml(speedTable(results.speed, workload));
    }
    if (const std::string link = asHtml(linkTable(results.crossover)); !link.empty()) {
        html += element("h2", "The link") + link;
    }

    Table machine{{"part", "name"},
                  {"CPU", results.cpu},
                  {"GPU", hasGpu ? results.gpu : "none"},
                  {"OpenCV", results.opencv}};
    if (results.contextSeconds > 0) {
        machine.push_back({"CUDA context", duration(results.contextSeconds) +
                                               " to create, once in a process; in no time above"});
    }
    return html + element("h2", "Hardware and method") + asHtml(machine) + element("p", kMethod) +
           "\n</html>\n";
}

}  // namespace cv::pixelops::detail
