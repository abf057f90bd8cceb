// A program outside the project, which knows only the package.
#include <opencv2/pixelops.hpp>
#include <opencv2/pixelops/loop.hpp>

struct Triple {
    PIXELOPS_FUNCTION uchar operator()(uchar value) const { return 3 * value; }
};

int main() {
    cv::Mat image = cv::Mat::zeros(3, 3, CV_8UC1);
    image.at<uchar>(1, 1) = 90;
    cv::pixelops::blur(image, image, {3, 3});
    cv::pixelops::mapPixels(image, image, Triple());
    return image.at<uchar>(1, 1) == 30 ? 0 : 1;
}
