// Turns a file of beamformed lines into a B-mode picture.
#include <filesystem>
#include <fstream>
#include <opencv2/pixelops.hpp>

#include "input.hpp"
#include "options.hpp"
#include "output.hpp"

namespace {

namespace pixelops = cv::pixelops;

const std::string kOptions =
    "{@input   |<none> | raw little-endian samples, one line after another}"
    "{@output  |<none> | the picture to write}"
    "{lines    |       | how many lines there are}"
    "{samples  |       | the samples, or I/Q pairs, in each}"
    "{type     |int16  | int16, int32 or float32}"
    "{iq       |       | the samples are I/Q pairs}"
    "{header   |0      | bytes to skip at the start}"
    "{probe    |convex | convex, phased or linear}"
    "{depth    |       | the length of a line, in millimetres}"
    "{radius   |       | a convex probe's, in millimetres}"
    "{angle    |       | a fan's whole angle, or a linear probe's steering, in degrees}"
    "{width    |       | a linear probe's, in millimetres}"
    "{carrier  |       | the centre frequency in MHz, which RF needs}"
    "{sampling |       | the sampling rate in MHz (default: from the depth, at 1540 m/s)}"
    "{method   |hilbert| hilbert, demodulate or rectify}"
    "{tgc      |       | decibels of gain at the deepest sample (default: 0.3 dB/cm/MHz)}"
    "{range    |60     | the decibels from black to white}"
    "{gain     |0      | decibels added everywhere}"
    "{spacing  |0      | millimetres a pixel (default: to fit 1024x768)}" +
    sample::kBackendOption;

cv::Mat readLines(const sample::Options& options) {
    const auto path = options.get<std::string>("@input");
    const cv::Size size(options.get<int>("samples"), options.get<int>("lines"));
    const int type = CV_MAKETYPE(
        options.choice<int>("type", {{"int16", CV_16S}, {"int32", CV_32S}, {"float32", CV_32F}}),
        options.flag("iq") ? 2 : 1);
    const int header = options.get<int>("header");
    if (size.empty() || header < 0)
        throw std::runtime_error(
            "--lines and --samples must be positive, and --header not negative");

    const double wanted = header + 1.0 * size.width * size.height * CV_ELEM_SIZE(type);
    std::ifstream file = sample::openFile(path);
    const auto bytes = static_cast<double>(std::filesystem::file_size(path));
    if (bytes != wanted)
        throw std::runtime_error(
            path + cv::format(" has %.0f bytes, but this header, type and shape take %.0f", bytes,
                              wanted));
    cv::Mat lines(size, type);
    if (!file.ignore(header).read(lines.ptr<char>(), lines.dataend - lines.data))
        throw std::runtime_error("cannot read " + path);
    return lines;
}

pixelops::Probe probeOf(const sample::Options& options) {
    enum Kind { Convex, Phased, Linear };
    const auto kind =
        options.choice<Kind>("probe", {{"convex", Convex}, {"phased", Phased}, {"linear", Linear}});
    if (kind != Convex) options.refuse({"radius"}, "--probe=convex");
    if (kind != Linear) options.refuse({"width"}, "--probe=linear");
    const auto depth = options.get<double>("depth");
    if (kind == Linear)
        return pixelops::Probe::linear(options.get<double>("width"), depth,
                                       options.get<double>("angle", 0) * CV_PI / 180);
    return pixelops::Probe::convex(kind == Convex ? options.get<double>("radius") : 0,
                                   options.get<double>("angle") * CV_PI / 180, depth);
}

void draw(const sample::Options& options) {
    pixelops::BModeParams params;
    params.probe = probeOf(options);
    params.centerFrequency = 1e6 * (options.flag("iq") ? options.get<double>("carrier", 0)
                                                       : options.get<double>("carrier"));
    params.samplingRate = 1e6 * options.get<double>("sampling", 0);
    if (options.flag("iq")) options.refuse({"method"}, "RF lines, not --iq");
    params.method = options.choice<pixelops::EnvelopeMethod>(
        "method", {{"hilbert", pixelops::ENVELOPE_HILBERT},
                   {"demodulate", pixelops::ENVELOPE_DEMODULATE},
                   {"rectify", pixelops::ENVELOPE_RECTIFY}});
    if (options.has("tgc"))
        params.gain = pixelops::DepthGain{{{0, 0}, {1, options.get<double>("tgc")}}};
    params.curve = pixelops::CompressionCurve::decibels(std::nullopt, options.get<double>("range"),
                                                        options.get<double>("gain"));
    params.picture.pixelSpacing = options.get<double>("spacing");

    cv::Mat picture;
    pixelops::bMode(readLines(options), picture, params);
    sample::saveImage(options.get<std::string>("@output"), picture);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Draws a B-mode picture. This is no medical device.", kOptions,
                       draw);
}
