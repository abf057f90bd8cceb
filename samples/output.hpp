// Files that are written whole or not at all.
#pragma once

#include <fstream>
#include <opencv2/core.hpp>
#include <string>
#include <string_view>

namespace sample {

//! A file that appears, or replaces an older one, only at finish(). "-" is standard output.
//! Only one may be open at a time.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::string_view bytes);
    void write(const cv::Mat& continuous);
    void finish();

private:
    void check(bool succeeded) const;

    std::string path_;
    std::string partial_;  //!< Empty for a pipe or a device, which is written to directly.
    std::ofstream file_;
    std::ostream* out_ = &file_;
};

//! In the format that the file's ending names, which must hold its depth and its alpha.
void saveImage(const std::string& path, const cv::Mat& image);

void saveBytes(const std::string& path, std::string_view bytes);

}  // namespace sample
