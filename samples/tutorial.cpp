// From a slow loop to both back ends, and to the verdict on which one to use.
#include <iostream>
#include <opencv2/pixelops/loop.hpp>

namespace {

struct FlatField {
    float gain;

    PIXELOPS_FUNCTION uchar operator()(uchar raw, uchar dark, uchar white) const {
        const auto signal = static_cast<float>(raw - dark);
        const auto range = static_cast<float>(white - dark);
        return cv::pixelops::saturate<uchar>(gain * signal / range);
    }
};

}  // namespace

int main() {
    const cv::Mat dark(1080, 1920, CV_8UC1, 12);
    const cv::Mat white(dark.size(), CV_8UC1, 230);
    cv::Mat raw(dark.size(), CV_8UC1);
    cv::randu(raw, 0, 256);

    cv::Mat slow(raw.size(), CV_8UC1);
    for (int y = 0; y < raw.rows; ++y) {
        for (int x = 0; x < raw.cols; ++x) {
            const auto signal = static_cast<float>(raw.at<uchar>(y, x) - dark.at<uchar>(y, x));
            const auto range = static_cast<float>(white.at<uchar>(y, x) - dark.at<uchar>(y, x));
            slow.at<uchar>(y, x) = cv::saturate_cast<uchar>(255 * signal / range);
        }
    }

    // The same call takes GpuMats, and cv::cuda::mapPixels also a stream.
    cv::Mat fast;
    cv::pixelops::mapPixels({raw, dark, white}, fast, FlatField{255});
    if (cv::norm(fast, slow) != 0) return 1;

    std::cout << "The same picture.\n" << cv::pixelops::measureCrossover(FlatField{255}).verdict;
}
