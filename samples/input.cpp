#include "input.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <stdexcept>

namespace sample {
namespace {

//! Keeps what decoders print on standard error. It redirects the whole process, so one at a time.
class DecoderComplaints {
public:
    DecoderComplaints() { dup2(kept_, STDERR_FILENO); }
    ~DecoderComplaints() {
        dup2(original_, STDERR_FILENO);
        close(original_);
        close(kept_);
    }
    DecoderComplaints(const DecoderComplaints&) = delete;
    DecoderComplaints& operator=(const DecoderComplaints&) = delete;

    std::string text() const {
        std::string text(std::max<off_t>(lseek(kept_, 0, SEEK_END), 0), ' ');
        return pread(kept_, text.data(), text.size(), 0) > 0 ? text : "";
    }

private:
    int original_ = dup(STDERR_FILENO);
    int kept_ = memfd_create("complaints", 0);
};

cv::Mat decode(const std::string& path, int flags) {
    openFile(path);
    cv::Mat image;
    std::string complaint;
    {
        const DecoderComplaints complaints;
        image = cv::imread(path, flags);
        complaint = complaints.text();
    }
    // libjpeg only warns of missing data, and fills the rest of the picture with grey.
    if (cv::toLowerCase(complaint).contains("premature end"))
        throw std::runtime_error(path + " is cut short");
    if (image.empty()) throw std::runtime_error(path + " is not a picture that OpenCV can read");
    if (!complaint.empty()) std::cerr << path << ": " << complaint;
    return image;
}

//! Any picture that may be at fault is left empty, since a complaint does not name its file.
std::vector<cv::Mat> decodeTogether(const std::string* paths, int count, int flags) {
    std::vector<cv::Mat> images(count);
    const DecoderComplaints complaints;
    try {
        cv::parallel_for_(cv::Range(0, count), [&](const cv::Range& range) {
            for (int i = range.start; i < range.end; ++i) images[i] = cv::imread(paths[i], flags);
        });
    } catch (const cv::Exception&) {
        return std::vector<cv::Mat>(count);
    }
    return complaints.text().empty() ? images : std::vector<cv::Mat>(count);
}

}  // namespace

std::ifstream openFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
    return file;
}

cv::Mat loadImage(const std::string& path) {
    // Only IMREAD_UNCHANGED keeps alpha, but it ignores EXIF data. A JPEG has no alpha.
    std::ifstream file = openFile(path);
    const bool isJpeg = file.get() == 0xFF && file.get() == 0xD8;
    return decode(path, isJpeg ? cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED);
}

void forEachImage(const std::vector<std::string>& paths, int flags,
                  const std::function<void(const cv::Mat&)>& use) {
    cv::Mat first;
    for (auto path = paths.begin(); path != paths.end();) {
        const int count = std::clamp(cv::getNumThreads(), 1, static_cast<int>(paths.end() - path));
        for (cv::Mat& image : decodeTogether(&*path, count, flags)) {
            if (image.empty()) image = decode(*path, flags);
            if (first.empty()) first = image;
            if (image.size() != first.size()) {
                throw std::runtime_error(
                    *path + cv::format(" is %dx%d, but the pictures before it are %dx%d",
                                       image.cols, image.rows, first.cols, first.rows));
            }
            if (image.depth() != first.depth())
                throw std::runtime_error(*path + " has another bit depth than " + paths[0]);
            use(image);
            ++path;
        }
    }
}

}  // namespace sample
