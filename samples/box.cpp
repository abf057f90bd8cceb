// Replaces each pixel of a picture by the mean of its neighbourhood.
#include <opencv2/pixelops.hpp>

#include "input.hpp"
#include "options.hpp"
#include "output.hpp"

namespace {

const std::string kOptions =
    "{@input  | <none>  | the picture}"
    "{@output | <none>  | the picture to write}"
    "{size    | 3       | the side of the window, in pixels}"
    "{border  | exclude | exclude, zero, replicate, reflect, reflect101 or wrap}" +
    sample::kBackendOption;

void smooth(const sample::Options& options) {
    const int border = options.choice<int>("border", {{"exclude", cv::pixelops::BORDER_EXCLUDE},
                                                      {"zero", cv::BORDER_CONSTANT},
                                                      {"replicate", cv::BORDER_REPLICATE},
                                                      {"reflect", cv::BORDER_REFLECT},
                                                      {"reflect101", cv::BORDER_REFLECT_101},
                                                      {"wrap", cv::BORDER_WRAP}});
    cv::Mat picture = sample::loadImage(options.get<std::string>("@input"));
    const int side = options.get<int>("size");
    cv::pixelops::blur(picture, picture, {side, side}, {-1, -1}, border);
    sample::saveImage(options.get<std::string>("@output"), picture);
}

}  // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, "Smooths a picture with a box filter.", kOptions, smooth);
}
