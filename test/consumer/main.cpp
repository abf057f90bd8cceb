// A program outside the project, which knows only the installed package.
#include <opencv2/pixelops.hpp>

int main() {
    cv::Mat image = cv::Mat::zeros(3, 3, CV_8UC1);
    image.at<uchar>(1, 1) = 90;
    cv::pixelops::blur(image, image, {3, 3});
    return image.at<uchar>(1, 1) == 10 ? 0 : 1;
}
