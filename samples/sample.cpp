#include "sample.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <opencv2/core/utils/logger.hpp>
#include <optional>
#include <regex>

namespace sample {
namespace {

namespace fs = std::filesystem;

// cv::CommandLineParser passes over what it does not know, so a misspelt option would go unnoticed.
void refuseUnknown(int argc, char** argv, const std::string& keys) {
    std::vector<std::string> names;
    const std::regex key(R"(\{ *([@\w-]+) *(\w*))");
    for (std::sregex_iterator match(keys.begin(), keys.end(), key), end; match != end; ++match) {
        names.insert(names.end(), {(*match)[1], (*match)[2]});
    }
    auto places =
        std::count_if(names.begin(), names.end(), [](const auto& name) { return name[0] == '@'; });
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
        if (argument.size() < 2 || argument[0] != '-') {
            if (--places >= 0) continue;
            throw std::runtime_error(
                "'" + argument + "' is one argument too many; options are written --name=value");
        }
        const size_t start = argument[1] == '-' ? 2 : 1;
        const std::string name = argument.substr(start, argument.find('=') - start);
        if (name.empty() || std::find(names.begin(), names.end(), name) == names.end()) {
            throw std::runtime_error("there is no option " + argument + "; see --help");
        }
    }
}

//! Decoders print complaints of their own, beside the one line that the sample gives.
class QuietErrors {
public:
    QuietErrors() : saved_(dup(STDERR_FILENO)) {
        if (FILE* const nowhere = std::fopen("/dev/null", "w")) {
            dup2(fileno(nowhere), STDERR_FILENO);
            std::fclose(nowhere);
        }
    }
    ~QuietErrors() {
        dup2(saved_, STDERR_FILENO);
        close(saved_);
    }
    QuietErrors(const QuietErrors&) = delete;
    QuietErrors& operator=(const QuietErrors&) = delete;

private:
    int saved_;
};

}  // namespace

Options::Options(int argc, char** argv, const std::string& keys) : parser_(argc, argv, keys) {
    refuseUnknown(argc, argv, keys);
}

std::string Options::shown(const std::string& name) {
    return name[0] == '@' ? "the argument '" + name.substr(1) + "'" : "--" + name;
}

void Options::printHelp(const std::string& about) {
    parser_.about(about);
    parser_.printMessage();
}

int run(int argc, char** argv, const std::string& about, const std::string& keys,
        const std::function<void(const Options&)>& body) {
    using cv::pixelops::Backend;
    std::string message;
    try {
        Options options(argc, argv, "{help h | | print this}" + keys);
        if (options.has("help")) {
            options.printHelp(about);
            return 0;
        }
        std::optional<cv::pixelops::BackendScope> scope;
        if (keys.find(kBackendOption) != std::string::npos && options.has("backend")) {
            scope.emplace(options.choice<Backend>(
                "backend",
                {{"auto", Backend::Auto}, {"cpu", Backend::CPU}, {"cuda", Backend::CUDA}}));
        }
        body(options);
        return 0;
    } catch (const cv::Exception& error) {
        message = error.err;
    } catch (const std::exception& error) {
        message = error.what();
    }
    std::replace(message.begin(), message.end(), '\n', ' ');
    std::cerr << fs::path(argv[0]).filename().string() << ": " << message << "\n";
    return 1;
}

cv::Mat loadImage(const std::string& path, int flags) {
    if (!std::ifstream(path))
        throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
    const QuietErrors quiet;
    cv::Mat image = cv::imread(path, flags);
    if (image.empty()) throw std::runtime_error(path + " is not a picture that OpenCV can read");
    return image;
}

void saveImage(const std::string& path, const cv::Mat& image) {
    if (!cv::haveImageWriter(path)) {
        throw std::runtime_error("the ending of " + path + " names no picture format; try .png");
    }
    std::vector<uchar> bytes;
    if (!cv::imencode(fs::path(path).extension(), image, bytes)) {
        throw std::runtime_error("this picture does not fit the format of " + path);
    }
    saveBytes(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void saveBytes(const std::string& path, std::string_view bytes) {
    // A pipe or a device is written to, never replaced; and a link keeps pointing at its file.
    const bool isSpecial = fs::exists(path) && !fs::is_regular_file(path);
    const fs::path target = isSpecial ? fs::path(path) : fs::weakly_canonical(path);
    const std::string written =
        isSpecial ? path : target.string() + "." + std::to_string(getpid()) + ".part";
    std::ofstream file(written, std::ios::binary);
    file << bytes;
    file.close();
    if (file && (isSpecial || std::rename(written.c_str(), target.c_str()) == 0)) return;
    const std::string cause = std::strerror(errno);
    if (!isSpecial) std::remove(written.c_str());
    throw std::runtime_error("cannot write " + path + ": " + cause);
}

}  // namespace sample
