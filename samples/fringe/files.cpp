#include "files.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace fringe {

namespace fs = std::filesystem;

std::vector<std::string> capturesIn(const std::vector<std::string>& arguments) {
    if (arguments.empty())
        throw std::runtime_error("name a folder of captures, or the files; see --help");
    std::vector<std::string> paths = arguments;
    if (paths.size() == 1 && fs::is_directory(paths[0])) {
        paths.clear();
        for (const fs::path path : fs::directory_iterator(arguments[0])) {
            if (path.filename().string()[0] != '.' && cv::haveImageWriter(path))
                paths.push_back(path);
        }
        if (paths.empty()) throw std::runtime_error(arguments[0] + " holds no pictures");
    } else {
        // A shell sorts what a wildcard matches by the locale, which sets punctuation and case
        // aside.
        const auto letters = [](std::string name) {
            name.erase(std::remove_if(name.begin(), name.end(),
                                      [](unsigned char c) { return std::ispunct(c) != 0; }),
                       name.end());
            return cv::toLowerCase(name);
        };
        const auto byLetters = [&](const std::string& a, const std::string& b) {
            return letters(a) < letters(b);
        };
        if (!std::is_sorted(paths.begin(), paths.end()) &&
            !std::is_sorted(paths.begin(), paths.end(), byLetters))
            return paths;
    }
    std::sort(paths.begin(), paths.end(), [](const std::string& a, const std::string& b) {
        return strverscmp(a.c_str(), b.c_str()) < 0;
    });
    return paths;
}

std::vector<cv::Mat> loadCaptures(const std::vector<std::string>& paths, int wanted) {
    const int count = static_cast<int>(paths.size());
    if (count != wanted) {
        throw std::runtime_error(
            cv::format("the sequence has %d frames, but there are %d: ", wanted, count) +
            (count < wanted ? paths.back() + " is the last"
                            : paths[wanted] + " is the first too many"));
    }
    std::vector<cv::Mat> frames;
    for (const std::string& path : paths) {
        frames.push_back(sample::loadImage(path, cv::IMREAD_ANYDEPTH,
                                           frames.empty() ? cv::Size() : frames[0].size()));
        if (frames.back().depth() != frames[0].depth())
            throw std::runtime_error(path + " has another bit depth than " + paths[0]);
    }
    return frames;
}

cv::pixelops::ScannerCalibration loadCalibration(const std::string& path) {
    sample::openFile(path);
    std::map<std::string, cv::Mat> matrices;
    try {
        const cv::FileStorage file(path, cv::FileStorage::READ);
        for (const char* key :
             {"cameraMatrix", "cameraDistortion", "projectorMatrix", "rotation", "translation"})
            file[key] >> matrices[key];
    } catch (const cv::Exception&) {
        throw std::runtime_error(path + " is not a cv::FileStorage file of matrices");
    }
    const auto numbers = [&](const std::string& key, size_t count) {
        const cv::Mat_<double> matrix =
            matrices[key].empty() ? cv::Mat() : matrices[key].reshape(1);
        if (count != 0 && matrix.total() != count)
            throw std::runtime_error(path +
                                     cv::format(" has no %s of %zu numbers", key.c_str(), count));
        return matrix.empty() ? std::vector<double>()
                              : std::vector<double>(matrix.begin(), matrix.end());
    };
    return {cv::Matx33d(numbers("cameraMatrix", 9).data()), numbers("cameraDistortion", 0),
            cv::Matx33d(numbers("projectorMatrix", 9).data()),
            cv::Matx33d(numbers("rotation", 9).data()),
            cv::Vec3d(numbers("translation", 3).data())};
}

size_t saveCloud(const std::string& path, const cv::Mat_<cv::Vec3f>& points) {
    std::vector<cv::Vec3f> valid;
    std::copy_if(points.begin(), points.end(), std::back_inserter(valid),
                 [](const cv::Vec3f& point) { return !std::isnan(point[2]); });
    sample::OutputFile file(path);
    file.write(
        cv::format("ply\nformat binary_little_endian 1.0\nelement vertex %zu\nproperty float "
                   "x\nproperty float y\nproperty float z\nend_header\n",
                   valid.size()));
    file.write(cv::Mat(valid));
    file.finish();
    return valid.size();
}

}  // namespace fringe
