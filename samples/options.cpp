#include "options.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <opencv2/pixelops.hpp>
#include <optional>
#include <regex>

namespace sample {

// cv::CommandLineParser passes over what it does not know, so a misspelt option would go unnoticed.
Options::Options(int argc, char** argv, const std::string& keys) : parser_(argc, argv, keys) {
    std::vector<std::string> names;
    const std::regex key(R"(\{ *([@\w-]+) *(\w*))");
    for (std::sregex_iterator match(keys.begin(), keys.end(), key), end; match != end; ++match) {
        names.insert(names.end(), {(*match)[1], (*match)[2]});
    }
    size_t places = 0;
    for (const std::string& name : names) {
        if (name[0] == '@') places += name.back() == 's' ? argc : 1;
    }
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
        if (argument.size() < 2 || argument[0] != '-') {
            arguments_.push_back(argument);
            if (arguments_.size() <= places) continue;
            throw std::runtime_error(
                "'" + argument + "' is one argument too many; options are written --name=value");
        }
        const size_t start = argument[1] == '-' ? 2 : 1;
        const std::string name = argument.substr(start, argument.find('=') - start);
        if (name.empty() || std::ranges::find(names, name) == names.end()) {
            throw std::runtime_error("there is no option " + argument + "; see --help");
        }
        given_.insert(name);
    }
}

std::string Options::textOf(const std::string& name) const {
    auto text = parser_.get<std::string>(name);
    if (!parser_.check() || text.empty())
        throw std::runtime_error(shown(name) + " is missing; see --help");
    return text;
}

std::vector<std::string> Options::list(const std::string& name) const {
    std::vector<std::string> items;
    std::istringstream text(textOf(name));
    for (std::string item; std::getline(text, item, ',');) items.push_back(item);
    return items;
}

std::vector<double> Options::numbers(const std::string& name) const {
    std::vector<double> values;
    for (const std::string& item : list(name)) values.push_back(number<double>(name, item));
    return values;
}

void Options::refuse(const std::vector<std::string>& names, const std::string& needed) const {
    for (const std::string& name : names) {
        if (given_.contains(name)) throw std::runtime_error(shown(name) + " needs " + needed);
    }
}

void Options::requireOneOf(const std::string& name, const std::string& text,
                           const std::vector<std::string>& words) {
    if (std::ranges::find(words, text) != words.end()) return;
    std::string listed;
    for (const std::string& word : words) listed += (listed.empty() ? "" : ", ") + word;
    throw std::runtime_error(shown(name) + " is '" + text + "'; it must be one of " + listed);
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
        if (keys.contains(kBackendOption) && options.has("backend")) {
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
    std::ranges::replace(message, '\n', ' ');
    std::cerr << std::filesystem::path(argv[0]).filename().string() << ": " << message << "\n";
    return 1;
}

}  // namespace sample
