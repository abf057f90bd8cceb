// The profile's file. Every later release must read each version that was ever written.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "runtime/profile.hpp"

namespace cv::pixelops::detail {
namespace {

constexpr int kFormatVersion = 1;

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

template <class T>
std::vector<T> readPositive(const FileNode& node, const std::string& name) {
    require(node.isSeq() && node.begin() != node.end(), name + " is not a list");
    std::vector<T> values;
    for (const FileNode& item : node) {
        const bool isNumber = item.isInt() || (item.isReal() && !std::is_integral_v<T>);
        require(isNumber && std::isfinite(item.real()) && item.real() > 0,
                name + " holds something other than a positive number");
        values.push_back(static_cast<T>(item.real()));
    }
    return values;
}

template <class T>
std::vector<T> readAxis(const FileNode& node, const std::string& name) {
    std::vector<T> axis = readPositive<T>(node, name);
    require(std::adjacent_find(axis.begin(), axis.end(), std::greater_equal<>()) == axis.end(),
            name + " does not rise");
    return axis;
}

Curves readCurves(const FileNode& node, size_t threadCounts) {
    require(node.isMap() && node["operation"].isString(), "a curve names no operation");
    Curves curves;
    curves.operation = node["operation"].string();
    const std::string prefix = curves.operation + ".";
    curves.intensity = node["intensity"].real();
    require(std::isnormal(curves.intensity) && curves.intensity > 0,
            prefix + "intensity is not positive");
    curves.bytes = readAxis<double>(node["bytes"], prefix + "bytes");

    const auto times = [&](const FileNode& list, const char* name) {
        std::vector<double> values = readPositive<double>(list, prefix + name);
        require(values.size() == curves.bytes.size(),
                prefix + name + " lacks a time for each size");
        return values;
    };
    const auto timesByThreads = [&](const char* name) {
        require(node[name].isSeq() && node[name].size() == threadCounts,
                prefix + name + " lacks a list for each thread count");
        std::vector<std::vector<double>> lists;
        for (const FileNode& list : node[name]) lists.push_back(times(list, name));
        return lists;
    };
    curves.resident = times(node["resident"], "resident");
    curves.pinned = times(node["pinned"], "pinned");
    curves.cpu = timesByThreads("cpu");
    curves.pageable = timesByThreads("pageable");
    return curves;
}

std::string serialise(const Profile& profile) {
    FileStorage file(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    file << "format_version" << kFormatVersion << "cpu" << profile.cpu << "gpu" << profile.gpu;
    file << "threads" << profile.threads << "curve_count"
         << static_cast<int>(profile.curves.size());
    file.startWriteStruct("curves", FileNode::SEQ);
    for (const Curves& curves : profile.curves) {
        file.startWriteStruct("", FileNode::MAP);
        file << "operation" << curves.operation << "intensity" << curves.intensity;
        file << "bytes" << curves.bytes << "resident" << curves.resident << "pinned"
             << curves.pinned;
        file << "cpu" << curves.cpu << "pageable" << curves.pageable;
        file.endWriteStruct();
    }
    file.endWriteStruct();
    return file.releaseAndGetString();
}

}  // namespace

Profile readProfile(const std::string& path) {
    require(std::filesystem::is_regular_file(path), "it is not a file");
    FileStorage file;
    try {
        require(file.open(path, FileStorage::READ), "it cannot be opened");
    } catch (const Exception&) {
        throw std::runtime_error("it is not a well-formed cv::FileStorage file");
    }
    require(file.root().isMap() && file["format_version"].isInt(), "it has no format_version");
    const int version = file["format_version"];
    require(version == kFormatVersion,
            format("its format is %d, and this release reads %d", version, kFormatVersion));

    Profile profile{
        file["cpu"].string(), file["gpu"].string(), readAxis<int>(file["threads"], "threads"), {}};
    require(file["curves"].isSeq(), "curves is not a list");
    for (const FileNode& node : file["curves"]) {
        profile.curves.push_back(readCurves(node, profile.threads.size()));
    }
    require(static_cast<int>(profile.curves.size()) == static_cast<int>(file["curve_count"]),
            "it is cut short");
    return profile;
}

void writeProfile(const Profile& profile, const std::string& path) {
    const std::string text = serialise(profile);
    std::error_code ignored;  // If it matters, opening the file says why.
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);

    const std::string partial = format("%s.%d.part", path.c_str(), getpid());
    const int file = open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const bool saved =
        file >= 0 && ::write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
        fsync(file) == 0 && rename(partial.c_str(), path.c_str()) == 0;
    const int cause = errno;
    if (file >= 0) close(file);
    if (saved) return;
    unlink(partial.c_str());
    CV_Error(Error::StsError, "cannot write the profile " + path + ": " + std::strerror(cause));
}

}  // namespace cv::pixelops::detail
