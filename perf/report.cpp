// Draws the report from the benchmarks' XML.
#include <cmath>
#include <iostream>
#include <pugixml.hpp>

#include "options.hpp"
#include "output.hpp"
#include "report/chart.hpp"
#include "report/page.hpp"
#include "report/tables.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr const char* kOptions =
    "{@xml  |<none>| what pixelops_perf --gtest_output=xml:FILE wrote}"
    "{html  |      | write the page to this file}"
    "{svg   |      | write the curves alone to this file}"
    "{worst |      | print only this many times, those furthest over the rule}"
    "{only  |      | the workloads for --svg, with commas between (default: all)}";

Measurement measurementOf(const pugi::xml_node& testCase) {
    const auto property = [&](const char* name) {
        return testCase.child("properties")
            .find_child_by_attribute("name", name)
            .attribute("value");
    };
    Measurement m{property("workload").value(),
                  property("mode").value(),
                  property("peer").value(),
                  Size(property("width").as_int(), property("height").as_int()),
                  property("threads").as_int(),
                  {},
                  property("targetOverPeer").as_double(),
                  property("targetOverFloor").as_double()};
    m.timing.median = property("median").as_double() / property("frequency").as_double();
    m.timing.gstddev = property("gstddev").as_double();
    return m;
}

Results readResults(const std::string& path) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_file(path.c_str()); !parsed) {
        throw std::runtime_error("cannot read " + path + ": " + parsed.description());
    }
    const pugi::xml_node root = document.child("testsuites");
    const auto fact = [&](const char* name) {
        // GoogleTest moved a run's properties from attributes to elements.
        const auto element = root.child("properties").find_child_by_attribute("name", name);
        return element.empty() ? root.attribute(name) : element.attribute("value");
    };
    Results results{fact("cpu").value(),
                    fact("gpu").value(),
                    fact("opencv").value(),
                    fact("contextSeconds").as_double(),
                    {},
                    {}};
    for (const pugi::xml_node& suite : root.children("testsuite")) {
        const bool isCrossover =
            std::string(suite.attribute("name").value()).starts_with("Crossover");
        for (const pugi::xml_node& testCase : suite.children("testcase")) {
            Measurement m = measurementOf(testCase);
            if (m.workload.empty()) continue;
            if (!std::isnormal(m.timing.median) || m.timing.median < 0 || m.size.empty()) {
                throw std::runtime_error(path + ": " + m.workload +
                                         " has a case without a time or a size");
            }
            (isCrossover ? results.crossover : results.speed).add(std::move(m));
        }
    }
    if (results.speed.all().empty() && results.crossover.all().empty()) {
        throw std::runtime_error(path + " holds no timings from pixelops_perf");
    }
    return results;
}

std::vector<std::string> workloadsToDraw(const sample::Options& options, const Results& results) {
    std::vector<std::string> measured = results.crossover.workloads();
    if (measured.empty())
        throw std::runtime_error(options.get<std::string>("@xml") + " holds no curves for --svg");
    if (!options.has("only")) return measured;
    std::vector<std::string> chosen = options.list("only");
    for (const std::string& name : chosen) sample::Options::requireOneOf("only", name, measured);
    return chosen;
}

void draw(const sample::Options& options) {
    if (!options.has("svg")) options.refuse({"only"}, "--svg");
    const Results results = readResults(options.get<std::string>("@xml"));
    if (options.has("svg")) {
        sample::saveBytes(options.get<std::string>("svg"),
                          curvesSvg(results.crossover, workloadsToDraw(options, results), 2));
    }
    if (options.has("html"))
        sample::saveBytes(options.get<std::string>("html"), htmlReport(results));
    std::cout << (options.has("worst")
                      ? asText(worstTable(results.speed, options.get<int>("worst")))
                      : textReport(results));
}

}  // namespace
}  // namespace cv::pixelops::detail

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Prints the benchmarks' tables, and draws their page.",
                       cv::pixelops::detail::kOptions, cv::pixelops::detail::draw);
}
