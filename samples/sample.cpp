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
std::vector<std::string> checkedArguments(int argc, char** argv, const std::string& keys) {
    std::vector<std::string> names;
    const std::regex key(R"(\{ *([@\w-]+) *(\w*))");
    for (std::sregex_iterator match(keys.begin(), keys.end(), key), end; match != end; ++match) {
        names.insert(names.end(), {(*match)[1], (*match)[2]});
    }
    size_t places = 0;
    for (const std::string& name : names) {
        if (name[0] == '@') places += name.back() == 's' ? argc : 1;
    }
    std::vector<std::string> arguments;
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
        if (argument.size() < 2 || argument[0] != '-') {
            arguments.push_back(argument);
            if (arguments.size() <= places) continue;
            throw std::runtime_error(
                "'" + argument + "' is one argument too many; options are written --name=value");
        }
        const size_t start = argument[1] == '-' ? 2 : 1;
        const std::string name = argument.substr(start, argument.find('=') - start);
        if (name.empty() || std::find(names.begin(), names.end(), name) == names.end()) {
            throw std::runtime_error("there is no option " + argument + "; see --help");
        }
    }
    return arguments;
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

Options::Options(int argc, char** argv, const std::string& keys)
    : parser_(argc, argv, keys), arguments_(checkedArguments(argc, argv, keys)) {}

std::string Options::textOf(const std::string& name) const {
    auto text = parser_.get<std::string>(name);
    if (!parser_.check() || text.empty())
        throw std::runtime_error(shown(name) + " is missing; see --help");
    return text;
}

std::vector<double> Options::numbers(const std::string& name) const {
    std::vector<double> values;
    std::istringstream list(textOf(name));
    for (std::string item; std::getline(list, item, ',');)
        values.push_back(number<double>(name, item));
    return values;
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

std::ifstream openFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
    return file;
}

cv::Mat loadImage(const std::string& path, int flags, cv::Size size) {
    openFile(path);
    const QuietErrors quiet;
    cv::Mat image = cv::imread(path, flags);
    if (image.empty()) throw std::runtime_error(path + " is not a picture that OpenCV can read");
    if (!size.empty() && image.size() != size) {
        throw std::runtime_error(path +
                                 cv::format(" is %dx%d, but the pictures before it are %dx%d",
                                            image.cols, image.rows, size.width, size.height));
    }
    return image;
}

OutputFile::OutputFile(const std::string& path) : path_(path) {
    if (path == "-") {
        out_ = &std::cout;
        return;
    }
    // A link keeps pointing at its file.
    if (!fs::exists(path) || fs::is_regular_file(path))
        partial_ = fs::weakly_canonical(path).string() + "." + std::to_string(getpid()) + ".part";
    file_.open(partial_.empty() ? path : partial_, std::ios::binary);
    check(file_.good());
}

OutputFile::~OutputFile() {
    if (!partial_.empty()) std::remove(partial_.c_str());
}

void OutputFile::check(bool succeeded) const {
    if (!succeeded) throw std::runtime_error("cannot write " + path_ + ": " + std::strerror(errno));
}

void OutputFile::write(std::string_view bytes) {
    check((*out_ << bytes).good());
}

void OutputFile::write(const cv::Mat& continuous) {
    write(std::string_view(continuous.ptr<char>(), continuous.total() * continuous.elemSize()));
}

void OutputFile::finish() {
    check(out_->flush().good());
    if (!partial_.empty())
        check(std::rename(partial_.c_str(), fs::weakly_canonical(path_).c_str()) == 0);
}

void saveImage(const std::string& path, const cv::Mat& image) {
    if (!cv::haveImageWriter(path)) {
        throw std::runtime_error("the ending of " + path + " names no picture format; try .png");
    }
    const std::string ending = cv::toLowerCase(fs::path(path).extension());
    // OpenCV would clip such a picture to 8 bits without a word.
    if (image.depth() != CV_8U && ending != ".tif" && ending != ".tiff" &&
        (image.depth() != CV_16U || ending != ".png")) {
        throw std::runtime_error("this picture has more than 8 bits, which " + path +
                                 " cannot hold; use .png or .tif");
    }
    std::vector<uchar> bytes;
    if (!cv::imencode(ending, image, bytes)) {
        throw std::runtime_error("this picture does not fit the format of " + path);
    }
    saveBytes(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void saveBytes(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.finish();
}

}  // namespace sample
