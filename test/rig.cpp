#include "rig.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <deque>
#include <fstream>

namespace cv::pixelops::test {
namespace {

//! Found without OpenCV, so that a fault in the module's own detection shows.
std::string expectedInstructionSet() {
#ifdef __x86_64__
    const char* const variable = std::getenv("OPENCV_CPU_DISABLE");
    const std::string disabled = variable != nullptr ? variable : "";
    if (!__builtin_cpu_supports("avx2") || disabled == "AVX2") return "baseline";
    const bool iceLake =
        __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
    return iceLake && disabled != "AVX512F" ? "AVX-512" : "AVX2";
#else
    return "baseline";
#endif
}

Mat betweenGuardPages(const Mat& content, Guard guard, std::shared_ptr<void>& mapping) {
    const int page = getpagesize();
    const size_t bytes = content.total() * content.elemSize();
    const size_t usable = alignSize(bytes, page);
    const size_t length = usable + size_t{2} * page;
    auto* const start =
        static_cast<uint8_t*>(mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    CV_Assert(start != MAP_FAILED && mprotect(start + page, usable, PROT_READ | PROT_WRITE) == 0);
    mapping.reset(start, [length](void* address) { munmap(address, length); });
    Mat guarded(content.size(), content.type(),
                start + page + (guard == Guard::After ? usable - bytes : 0));
    content.copyTo(guarded);
    return guarded;
}

//! On NEON, OpenCV's convertTo takes CV_32S to doubles by way of floats, which hides differences.
void widenRow(const Mat& row, Mat_<double>& out) {
    if (row.depth() != CV_32S) return row.reshape(1).convertTo(out, CV_64F);
    out.create(1, row.cols * row.channels());
    std::copy_n(row.ptr<int>(), out.cols, out[0]);
}

Rect innerRect(Size size) {
    return {Point(3, 1), size};
}

Mat randomSurround(Size size, int type, uint64_t seed) {
    return randomMat(size + Size(8, 3), type, seed);
}

}  // namespace

void needGpu() {
    if (cuda::getCudaEnabledDeviceCount() > 0) return;
    if (std::getenv("PIXELOPS_REQUIRE_GPU") != nullptr)
        FAIL() << "no GPU, but PIXELOPS_REQUIRE_GPU is set";
    GTEST_SKIP() << "no GPU";
}

Mat randomMat(Size size, int type, uint64_t seed) {
    Mat mat(size, type);
    RNG random(seed * 7919 + size.area());
    if (mat.depth() == CV_32F || mat.depth() == CV_64F) {
        random.fill(mat.reshape(1), RNG::UNIFORM, 0, 1);
    } else {
        Mat bytes(mat.rows, static_cast<int>(mat.step), CV_8UC1, mat.data);
        random.fill(bytes, RNG::UNIFORM, 0, 256);
    }
    return mat;
}

const Mat& allColors() {
    static const Mat colors = [] {
        Mat_<Vec3b> all(4096, 4096);
        for (int i = 0; i < 1 << 24; ++i) all(i) = Vec3b(i & 255, i >> 8 & 255, i >> 16);
        return all;
    }();
    return colors;
}

testing::AssertionResult matches(const Mat& actual, const Mat& expected, double tolerance) {
    if (actual.size() != expected.size() || actual.type() != expected.type()) {
        return testing::AssertionFailure()
               << actual.size() << " " << typeToString(actual.type()) << " instead of "
               << expected.size() << " " << typeToString(expected.type());
    }
    Mat_<double> got;
    Mat_<double> wanted;
    for (int y = 0; y < actual.rows; ++y) {
        if (std::memcmp(actual.ptr(y), expected.ptr(y), actual.cols * actual.elemSize()) == 0)
            continue;
        widenRow(actual.row(y), got);
        widenRow(expected.row(y), wanted);
        for (int i = 0; i < got.cols; ++i) {
            if (got(i) == wanted(i) || std::abs(got(i) - wanted(i)) <= tolerance ||
                (std::isnan(got(i)) && std::isnan(wanted(i)))) {
                continue;
            }
            return testing::AssertionFailure()
                   << got(i) << " instead of " << wanted(i) << " at x " << i / actual.channels()
                   << ", y " << y << ", channel " << i % actual.channels() << " of "
                   << actual.size() << " " << typeToString(actual.type());
        }
    }
    return testing::AssertionSuccess();
}

const std::vector<Size>& awkwardSizes() {
    static const std::vector<Size> sizes{{1, 1},    {2, 1},   {1, 2},   {2, 2},     {3, 3},
                                         {5, 3},    {1, 37},  {15, 4},  {16, 6},    {17, 7},
                                         {33, 2},   {63, 5},  {64, 8},  {65, 9},    {66, 10},
                                         {127, 64}, {512, 3}, {513, 6}, {1030, 13}, {642, 362}};
    return sizes;
}

std::string realData(const std::string& name) {
    const char* const folder = std::getenv("PIXELOPS_TEST_DATA");
    const std::string path = folder != nullptr ? std::string(folder) + "/" + name : "";
    return access(path.c_str(), R_OK) == 0 ? path : "";
}

Mat readRaw(const std::string& path, int headerBytes, Size size, int type) {
    Mat mat(size, type);
    std::ifstream file(path, std::ios::binary);
    CV_Assert(file.ignore(headerBytes).read(mat.ptr<char>(), mat.dataend - mat.data));
    return mat;
}

std::string refusalOf(const std::function<void()>& call) {
    try {
        call();
    } catch (const Exception& error) {
        return error.err;
    }
    return {};
}

int statusOfChild(const std::function<bool()>& succeeds) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(succeeds() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

Placed::Placed(const Mat& parent, Rect view, Memory memory, Guard guard) {
    if (memory == Memory::Device) {
        deviceParent_.upload(parent);
        deviceView_ = deviceParent_(view);
        return;
    }
    if (memory == Memory::Pinned) pinned_ = cuda::HostMem(parent);
    hostParent_ = memory == Memory::Pinned ? pinned_.createMatHeader()
                                           : betweenGuardPages(parent, guard, mapping_);
    hostView_ = hostParent_(view);
}

_InputOutputArray Placed::array() {
    return deviceView_.empty() ? _InputOutputArray(hostView_) : _InputOutputArray(deviceView_);
}

Mat Placed::parent() const {
    return deviceParent_.empty() ? hostParent_.clone() : Mat(deviceParent_);
}

size_t Place::index() const {
    const auto isThis = [&](const Place& place) { return std::strcmp(place.name, name) == 0; };
    return std::find_if(places().begin(), places().end(), isThis) - places().begin();
}

void Place::run(const Runner& runner, const Arrays& arrays) const {
    const BackendScope scope(backend);
    if (withStream) {
        cuda::Stream stream;
        runner(arrays, &stream);
        stream.waitForCompletion();
    } else {
        runner(arrays, nullptr);
    }
    EXPECT_EQ(lastDecision().backend, backend);
    if (backend == Backend::CPU) {
        EXPECT_EQ(lastDecision().instructionSet, expectedInstructionSet());
    }
}

void PrintTo(const Place& place, std::ostream* out) {
    *out << place.name;
}

const std::vector<Place>& places() {
    static const std::vector<Place> all{
        {"Cpu", Backend::CPU, Memory::Pageable, 1, false},
        {"CpuThreads", Backend::CPU, Memory::Pageable, 5, false},
        {"GpuStream", Backend::CUDA, Memory::Device, 1, true},
        {"GpuPinned", Backend::CUDA, Memory::Pinned, 1, true},
        {"GpuPageable", Backend::CUDA, Memory::Pageable, 3, false},
    };
    return all;
}

void Everywhere::SetUp() {
    if (GetParam().backend == Backend::CUDA) needGpu();
    if (getNumThreads() != GetParam().threads) setNumThreads(GetParam().threads);
}

std::vector<Mat> Everywhere::runAll(const Runner& runner, const std::vector<Mat>& inputs,
                                    int outputs, double floatTolerance) {
    std::vector<Mat> onCpu = inputs;
    onCpu.resize(inputs.size() + outputs);
    {
        const BackendScope scope(Backend::CPU);
        runner(Arrays(onCpu.begin(), onCpu.end()), nullptr);
    }

    std::vector<Mat> results;
    for (const bool asViews : {true, false}) {
        SCOPED_TRACE(asViews ? "views" : "whole arrays");
        std::deque<Placed> placed;
        std::vector<Mat> before;
        std::vector<Rect> rects;
        Arrays arrays;
        for (const Mat& content : onCpu) {
            const Size size = content.size();
            const uint64_t seed = 100 + placed.size();
            rects.push_back(asViews ? innerRect(size) : Rect(Point(), size));
            before.push_back(asViews ? randomSurround(size, content.type(), seed)
                                     : randomMat(size, content.type(), seed));
            if (placed.size() < inputs.size()) content.copyTo(before.back()(rects.back()));
            arrays.push_back(
                placed.emplace_back(before.back(), rects.back(), GetParam().memory).array());
        }
        runOn(runner, arrays);

        results.clear();
        for (size_t i = 0; i < onCpu.size(); ++i) {
            const Mat after = placed[i].parent();
            if (i >= inputs.size()) {
                results.push_back(after(rects[i]));
                const bool isFloat = after.depth() == CV_32F || after.depth() == CV_64F;
                EXPECT_TRUE(matches(results.back(), onCpu[i], isFloat ? floatTolerance : 0))
                    << "array " << i;
                results.back().copyTo(before[i](rects[i]));
            }
            EXPECT_TRUE(matches(after, before[i])) << "a stray write around array " << i;
        }
    }
    return results;
}

}  // namespace cv::pixelops::test
