#include "files.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <regex>

#include "input.hpp"
#include "output.hpp"

namespace fringe {

namespace fs = std::filesystem;

std::vector<std::string> capturesIn(const std::vector<std::string>& arguments) {
    if (arguments.empty())
        throw std::runtime_error("name a folder of captures, or the files; see --help");
    const auto byNumbers = [](const std::string& a, const std::string& b) {
        return strverscmp(a.c_str(), b.c_str()) < 0;
    };
    std::vector<std::string> paths;
    if (arguments.size() == 1 && fs::is_directory(arguments[0])) {
        const std::regex noCapture(R"(\..*|.*_(phase|height)\.png)");
        for (const auto& entry : fs::directory_iterator(arguments[0])) {
            const fs::path& path = entry.path();
            if (!std::regex_match(path.filename().string(), noCapture) && cv::haveImageWriter(path))
                paths.push_back(path);
        }
        if (paths.empty()) throw std::runtime_error(arguments[0] + " holds no pictures");
        std::ranges::sort(paths, byNumbers);
        return paths;
    }
    // A wildcard lists frame10 before frame2, and in some locales before frame1 too.
    const auto series = [](const std::string& name) {
        return std::regex_replace(name, std::regex(R"(\d+(\D*)$)"), "$1");
    };
    paths = arguments;
    for (auto first = paths.begin(), last = first; first != paths.end(); first = last) {
        last = std::find_if(first, paths.end(), [&](const std::string& name) {
            return series(name) != series(*first);
        });
        const auto byStem = [](const fs::path& a, const fs::path& b) {
            return a.stem().string() + "z" < b.stem().string() + "z";
        };
        if (std::is_sorted(first, last) || std::is_sorted(first, last, byStem))
            std::sort(first, last, byNumbers);
    }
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
    sample::forEachImage(paths, cv::IMREAD_ANYDEPTH,
                         [&](const cv::Mat& frame) { frames.push_back(frame); });
    return frames;
}

cv::pixelops::ScannerCalibration loadCalibration(const std::string& path) {
    sample::openFile(path);
    cv::FileStorage file;
    try {
        file.open(path, cv::FileStorage::READ);
    } catch (const cv::Exception&) {
        throw std::runtime_error(path + " is not a cv::FileStorage file");
    }
    const auto numbers = [&](const std::string& key, size_t count) {
        cv::Mat stored;
        try {
            file[key] >> stored;
        } catch (const cv::Exception&) {
            throw std::runtime_error(key + " in " + path + " is not an opencv-matrix");
        }
        const cv::Mat_<double> matrix = stored.empty() ? cv::Mat() : stored.reshape(1);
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
    valid.reserve(points.total());
    std::ranges::copy_if(points, std::back_inserter(valid),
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
