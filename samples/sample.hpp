// What the samples share: options, errors in one line, and files that are written whole or not at
// all.
#pragma once

#include <fstream>
#include <functional>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/pixelops.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sample {

//! cv::CommandLineParser, but a wrong or unknown option throws.
class Options {
public:
    Options(int argc, char** argv, const std::string& keys);

    bool has(const std::string& name) const { return parser_.has(name); }

    template <class T>
    T get(const std::string& name) const {
        std::string text = textOf(name);
        if constexpr (std::is_same_v<T, std::string>) {
            return text;
        } else {
            return number<T>(name, text);
        }
    }

    template <class T>
    T get(const std::string& name, T otherwise) const {
        return has(name) ? get<T>(name) : otherwise;
    }

    //! An option that takes no value.
    bool flag(const std::string& name) const {
        return has(name) && choice<bool>(name, {{"true", true}, {"false", false}});
    }

    //! A list with commas between.
    std::vector<double> numbers(const std::string& name) const;

    //! All that are not options. There may be any number if the last one's name ends in s.
    const std::vector<std::string>& arguments() const { return arguments_; }

    template <class T>
    T choice(const std::string& name, const std::map<std::string, T>& choices) const {
        const auto text = get<std::string>(name);
        if (const auto found = choices.find(text); found != choices.end()) return found->second;
        std::string names;
        for (const auto& [word, value] : choices) names += (names.empty() ? "" : ", ") + word;
        throw std::runtime_error(shown(name) + " is '" + text + "'; it must be one of " + names);
    }

    void printHelp(const std::string& about);

private:
    static std::string shown(const std::string& name);
    std::string textOf(const std::string& name) const;

    template <class T>
    static T number(const std::string& name, const std::string& text) {
        std::istringstream stream(text);
        T value{};
        if (stream >> value && stream.eof()) return value;
        throw std::runtime_error(shown(name) + " is '" + text + "'; it must be " +
                                 (std::is_integral_v<T> ? "a whole number" : "a number"));
    }

    cv::CommandLineParser parser_;
    std::vector<std::string> arguments_;
};

//! The option that run() turns into a BackendScope.
inline const std::string kBackendOption = "{backend | | auto, cpu or cuda (default: auto)}";

//! The body of main(): handles --help and --backend, and turns an exception into one line.
int run(int argc, char** argv, const std::string& about, const std::string& keys,
        const std::function<void(const Options&)>& body);

//! Throws, with the cause, if it cannot be read.
std::ifstream openFile(const std::string& path);

//! With a `size`, a picture of another is refused.
cv::Mat loadImage(const std::string& path, int flags, cv::Size size = {});

//! A file that appears, or replaces an older one, only at finish(). "-" is standard output.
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

//! In the format that the file's ending names.
void saveImage(const std::string& path, const cv::Mat& image);

void saveBytes(const std::string& path, std::string_view bytes);

}  // namespace sample
