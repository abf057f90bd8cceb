#include "output.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <stdexcept>
#include <vector>

namespace sample {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinishedPath{nullptr};

void removeUnfinishedAndDie(int signal) {
    if (const char* const path = unfinishedPath) unlink(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void removeIfInterrupted(const char* path) {
    unfinishedPath = path;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // What nohup or a shell ignores stays ignored.
        if (std::signal(signal, removeUnfinishedAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

//! So that a link keeps pointing at its file, also one that is not there yet.
fs::path linkedFile(fs::path path) {
    while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

std::string endingOf(const std::string& path) {
    return cv::toLowerCase(fs::path(path).extension());
}

std::vector<std::string> endingsFor(int depth) {
    if (depth == CV_8U || depth == CV_16U)
        return {".png", ".tif", ".tiff", ".pgm", ".ppm", ".pnm", ".jp2"};
    if (depth == CV_32F) return {".tif", ".tiff", ".pfm", ".exr"};
    return {".tif", ".tiff"};
}

//! OpenCV would drop, without a word, what a format cannot hold.
void requireEnding(const std::string& path, const std::vector<std::string>& endings,
                   const std::string& contents) {
    if (std::ranges::find(endings, endingOf(path)) != endings.end()) return;
    std::string available;
    for (const std::string& ending : endings) {
        if (cv::haveImageWriter(ending)) available += " " + ending;
    }
    throw std::runtime_error(path + " cannot hold this picture's " + contents + "; use one of" +
                             available);
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
    if (path == "-") {
        out_ = &std::cout;
        return;
    }
    const fs::file_status older = fs::status(path);
    if (!fs::exists(older) || fs::is_regular_file(older)) {
        partial_ = linkedFile(path).string() + "." + std::to_string(getpid()) + ".part";
    }
    file_.open(partial_.empty() ? path : partial_, std::ios::binary);
    check(file_.good());
    if (!partial_.empty()) removeIfInterrupted(partial_.c_str());
    std::error_code ignored;  // Some file systems have no modes.
    if (fs::is_regular_file(older)) fs::permissions(partial_, older.permissions(), ignored);
}

OutputFile::~OutputFile() {
    if (!partial_.empty()) std::remove(partial_.c_str());
    unfinishedPath = nullptr;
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
    if (!partial_.empty()) check(std::rename(partial_.c_str(), linkedFile(path_).c_str()) == 0);
}

void saveImage(const std::string& path, const cv::Mat& image) {
    if (!cv::haveImageWriter(path)) {
        throw std::runtime_error("the ending of " + path + " names no picture format; try .png");
    }
    if (image.depth() != CV_8U || endingOf(path) == ".pbm") {
        requireEnding(path, endingsFor(image.depth()),
                      std::string(cv::depthToString(image.depth())) + " samples");
    }
    if (image.channels() == 4)
        requireEnding(path, {".png", ".tif", ".tiff", ".webp", ".jp2", ".exr"}, "alpha");
    // OpenCV 4.6 would compress a TIFF of three floats with loss.
    const std::vector<int> uncompressed{cv::IMWRITE_TIFF_COMPRESSION, 1};
    const bool isFloatTiff = image.depth() == CV_32F && endingOf(path).starts_with(".tif");
    std::vector<uchar> bytes;
    if (!cv::imencode(endingOf(path), image, bytes,
                      isFloatTiff ? uncompressed : std::vector<int>())) {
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
