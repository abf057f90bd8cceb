// What the samples share: options, errors in one line, and files that are written whole or not at
// all.
#pragma once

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
        const auto text = parser_.get<std::string>(name);
        if (!parser_.check() || text.empty())
            throw std::runtime_error(shown(name) + " is missing; see --help");
        if constexpr (std::is_same_v<T, std::string>) {
            return text;
        } else {
            std::istringstream stream(text);
            T value{};
            if (stream >> value && stream.eof()) return value;
            throw std::runtime_error(shown(name) + " is '" + text + "'; it must be " +
                                     (std::is_integral_v<T> ? "a whole number" : "a number"));
        }
    }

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

    cv::CommandLineParser parser_;
};

//! The option that run() turns into a BackendScope.
inline const std::string kBackendOption = "{backend | | auto, cpu or cuda (default: auto)}";

//! The body of main(): handles --help and --backend, and turns an exception into one line.
int run(int argc, char** argv, const std::string& about, const std::string& keys,
        const std::function<void(const Options&)>& body);

cv::Mat loadImage(const std::string& path, int flags);

//! In the format that the file's ending names.
void saveImage(const std::string& path, const cv::Mat& image);

void saveBytes(const std::string& path, std::string_view bytes);

}  // namespace sample
