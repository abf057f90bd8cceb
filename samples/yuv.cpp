// Converts a picture, or a numbered sequence of them, to raw YUV or Y4M.
#include <filesystem>
#include <opencv2/pixelops.hpp>
#include <regex>

#include "input.hpp"
#include "options.hpp"
#include "output.hpp"

namespace {

namespace pixelops = cv::pixelops;

const std::string kOptions =
    "{@input  |<none> | a picture, or a sequence such as frame%03d.png that starts at 0 or 1}"
    "{@output |<none> | the file to write, or - for standard output}"
    "{layout  |i420   | i420, yv12, nv12, nv21, yuy2, uyvy, yvyu, i444, packed444 or p010}"
    "{matrix  |601    | 601, 709 or 2020}"
    "{range   |limited| limited or full}"
    "{y4m     |       | write Y4M, as the ending .y4m also does (i420 and i444 only)}"
    "{fps     |25     | the frame rate that Y4M states}" +
    sample::kBackendOption;

std::vector<std::string> picturesNamed(const std::string& pattern) {
    std::smatch parts;
    if (std::filesystem::exists(pattern) ||
        !std::regex_match(pattern, parts, std::regex("(.*)%0?([0-9]?)d(.*)")))
        return {pattern};
    const auto numbered = [&](int number) {
        return parts.str(1) + cv::format("%0*d", std::stoi("0" + parts.str(2)), number) +
               parts.str(3);
    };
    int number = std::filesystem::exists(numbered(0)) ? 0 : 1;
    std::vector<std::string> paths{numbered(number)};
    while (std::filesystem::exists(numbered(++number))) paths.push_back(numbered(number));
    return paths;
}

std::string y4mHeader(cv::Size size, int fps, const pixelops::YUVParams& params) {
    if (params.layout != pixelops::YUV_I420 && params.layout != pixelops::YUV_I444)
        throw std::runtime_error("Y4M holds only the layouts i420 and i444");
    if (fps < 1) throw std::runtime_error("--fps must be at least 1");
    return cv::format("YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C%s XCOLORRANGE=%s\n", size.width,
                      size.height, fps, params.layout == pixelops::YUV_I420 ? "420jpeg" : "444",
                      params.range == pixelops::YUV_FULL ? "FULL" : "LIMITED");
}

void convert(const sample::Options& options) {
    pixelops::YUVParams params;
    params.layout =
        options.choice<pixelops::YUVLayout>("layout", {{"i420", pixelops::YUV_I420},
                                                       {"yv12", pixelops::YUV_YV12},
                                                       {"nv12", pixelops::YUV_NV12},
                                                       {"nv21", pixelops::YUV_NV21},
                                                       {"yuy2", pixelops::YUV_YUY2},
                                                       {"uyvy", pixelops::YUV_UYVY},
                                                       {"yvyu", pixelops::YUV_YVYU},
                                                       {"i444", pixelops::YUV_I444},
                                                       {"packed444", pixelops::YUV_PACKED_444},
                                                       {"p010", pixelops::YUV_P010}});
    params.matrix = options.choice<pixelops::YUVMatrix>("matrix", {{"601", pixelops::YUV_BT601},
                                                                   {"709", pixelops::YUV_BT709},
                                                                   {"2020", pixelops::YUV_BT2020}});
    params.range = options.choice<pixelops::YUVRange>(
        "range", {{"limited", pixelops::YUV_LIMITED}, {"full", pixelops::YUV_FULL}});
    const std::vector<std::string> paths = picturesNamed(options.get<std::string>("@input"));
    const std::filesystem::path target = options.get<std::string>("@output");
    const bool isY4m = options.flag("y4m") || cv::toLowerCase(target.extension()) == ".y4m";
    if (!isY4m) options.refuse({"fps"}, "--y4m");
    const int flags =
        cv::IMREAD_COLOR | (params.layout == pixelops::YUV_P010 ? cv::IMREAD_ANYDEPTH : 0);

    sample::OutputFile output(target);
    cv::Mat frame;
    sample::forEachImage(paths, flags, [&](const cv::Mat& picture) {
        if (isY4m && frame.empty())
            output.write(y4mHeader(picture.size(), options.get<int>("fps"), params));
        if (isY4m) output.write("FRAME\n");
        pixelops::encodeYUV(picture, frame, params);
        output.write(frame);
    });
    output.finish();
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Converts pictures to raw YUV or Y4M.", kOptions, convert);
}
