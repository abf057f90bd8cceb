// A sample's command line, and its errors in one line.
#pragma once

#include <functional>
#include <map>
#include <opencv2/core.hpp>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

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
    std::vector<std::string> list(const std::string& name) const;
    std::vector<double> numbers(const std::string& name) const;

    //! Throws if one of these options was given, as it has no effect without `needed`.
    void refuse(const std::vector<std::string>& names, const std::string& needed) const;

    //! All that are not options. There may be any number if the last one's name ends in s.
    const std::vector<std::string>& arguments() const { return arguments_; }

    template <class T>
    T choice(const std::string& name, const std::map<std::string, T>& choices) const {
        const auto text = get<std::string>(name);
        std::vector<std::string> words;
        for (const auto& [word, value] : choices) words.push_back(word);
        requireOneOf(name, text, words);
        return choices.at(text);
    }

    static void requireOneOf(const std::string& name, const std::string& text,
                             const std::vector<std::string>& words);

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
    std::set<std::string> given_;  //!< has() is also true of an option with a default.
};

//! The option that run() turns into a BackendScope.
inline const std::string kBackendOption = "{backend | | auto, cpu or cuda (default: auto)}";

//! The body of main(): handles --help and --backend, and turns an exception into one line.
int run(int argc, char** argv, const std::string& about, const std::string& keys,
        const std::function<void(const Options&)>& body);

}  // namespace sample
