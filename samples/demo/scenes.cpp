#include "scenes.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace demo {
namespace {

void drawHouse(cv::Mat& picture, cv::Rect front, cv::RNG& random) {
    const cv::Scalar wall(random.uniform(70, 190), random.uniform(90, 200),
                          random.uniform(130, 235));
    picture(front) = wall;
    const int eaves = front.width / 16;
    const std::vector<cv::Point> roof{{front.x - eaves, front.y},
                                      {front.x + front.width / 2, front.y - front.width / 3},
                                      {front.br().x + eaves, front.y}};
    cv::fillConvexPoly(picture, roof, cv::Scalar(45, 55, 130), cv::LINE_AA);
    const int pitch = front.width / 4;
    for (int y = front.y + pitch / 2; y + pitch < front.br().y; y += pitch * 3 / 2) {
        for (int x = front.x + pitch / 3; x + pitch < front.br().x; x += pitch * 5 / 4) {
            const cv::Rect window(x, y, pitch * 3 / 4, pitch);
            picture(window) =
                random.uniform(0, 4) == 0 ? cv::Scalar(150, 225, 250) : cv::Scalar(95, 70, 50);
            cv::rectangle(picture, window, cv::Scalar::all(240), 2);
        }
    }
}

//! How strongly tissue scatters, at a place in millimetres from the probe's face.
double echogenicity(cv::Point2d at) {
    if (cv::norm(at - cv::Point2d(-22, 40)) < 10 || cv::norm(at - cv::Point2d(-30, 82)) < 7)
        return 0.02;
    return cv::norm(at - cv::Point2d(28, 65)) < 12 ? 3 : 1;
}

//! The height over the wall, in picture heights.
double relief(cv::Point2d at) {
    const double fromCenter = cv::norm(at - cv::Point2d(0.55, 0.5));
    if (fromCenter < 0.3) return std::sqrt(0.3 * 0.3 - fromCenter * fromCenter);
    return cv::Rect2d(1.05, 0.25, 0.4, 0.5).contains(at) ? 0.06 + 0.25 * (at.x - 1.05) : 0;
}

}  // namespace

cv::Mat street(cv::Size size) {
    cv::Mat picture(size, CV_8UC3);
    const int ground = size.height * 3 / 4;
    for (int y = 0; y < size.height; ++y) {
        const double haze = static_cast<double>(y) / ground;
        picture.row(y) = y < ground ? cv::Scalar(215 + 30 * haze, 140 + 85 * haze, 70 + 140 * haze)
                                    : cv::Scalar::all(150 - 45 * haze);
    }
    cv::RNG random(4);
    const int lots = 3 * size.width / size.height;
    const int lot = size.width / lots;
    for (int left = 0; left + lot <= size.width; left += lot) {
        const int height = random.uniform(ground / 3, ground * 3 / 4);
        drawHouse(picture, {left + lot / 8, ground - height, lot * 2 / 3, height}, random);
        const cv::Point crown(left + lot * 7 / 8, ground - lot / 4);
        cv::line(picture, crown, {crown.x, ground}, cv::Scalar(30, 55, 80), lot / 30 + 1);
        cv::circle(picture, crown, lot / 8, cv::Scalar(50, 125, 60), cv::FILLED, cv::LINE_AA);
        picture(cv::Rect(left, size.height * 7 / 8, lot / 2, size.height / 80)) =
            cv::Scalar::all(235);
    }
    return picture;
}

cv::Mat mirrorFrame(cv::Size size, double innerRadius) {
    const int radius = size.height / 2;
    cv::Mat polar;
    cv::rotate(street({cvRound(CV_2PI * radius), cvRound(radius - innerRadius)}), polar,
               cv::ROTATE_90_CLOCKWISE);
    cv::copyMakeBorder(polar, polar, 0, 0, radius - polar.cols, 0, cv::BORDER_CONSTANT);
    cv::Mat frame;
    cv::warpPolar(polar, frame, size, cv::Point(size.width / 2, radius), radius,
                  cv::INTER_LINEAR | cv::WARP_INVERSE_MAP | cv::WARP_FILL_OUTLIERS);
    return withSensorNoise(frame, 2);
}

cv::Mat withSensorNoise(const cv::Mat& picture, double deviation) {
    cv::Mat noise(picture.size(), CV_32FC(picture.channels()));
    cv::randn(noise, cv::Scalar::all(0), cv::Scalar::all(deviation));
    cv::Mat noisy;
    cv::add(picture, noise, noisy, cv::noArray(), CV_8U);
    return noisy;
}

cv::Mat phantomLines(cv::Size size, const cv::pixelops::Probe& probe, double frequency) {
    const double length = probe.end - probe.start;
    const double carrier = frequency * 2 * length / (1540e3 * size.width);
    cv::Mat_<float> scatterers(size);
    cv::randn(scatterers, 0, 300);
    for (int wire = 1; wire < 8; ++wire) scatterers(size.height / 2, wire * size.width / 8) = 60000;
    scatterers.forEach([&](float& strength, const int* at) {
        const double depth = length * at[1] / size.width;
        const double angle =
            probe.firstAngle + (probe.lastAngle - probe.firstAngle) * at[0] / (size.height - 1);
        const cv::Point2d place =
            (probe.start + depth) * cv::Point2d(std::sin(angle), std::cos(angle)) -
            cv::Point2d(0, probe.start);
        const double lostDecibels = 2 * 0.35 * (depth / 10) * (frequency / 1e6);
        strength *= static_cast<float>(echogenicity(place) * std::pow(10, -lostDecibels / 20));
    });

    const int reach = cvRound(3 / carrier);
    cv::Mat_<float> pulse(1, 2 * reach + 1);
    for (int i = -reach; i <= reach; ++i) {
        const double cycles = carrier * i;
        pulse(i + reach) =
            static_cast<float>(std::exp(-cycles * cycles) * std::cos(CV_2PI * cycles));
    }
    cv::Mat echoes;
    cv::sepFilter2D(scatterers, echoes, CV_32F, pulse, cv::getGaussianKernel(7, 1, CV_32F));
    echoes.convertTo(echoes, CV_16S);
    return echoes;
}

std::vector<cv::Mat> fringeCaptures(cv::Size size, const cv::pixelops::FringeSequence& sequence) {
    cv::Mat_<float> projectorColumn(size);
    cv::Mat_<float> reflectance(size);
    projectorColumn.forEach([&](float& column, const int* at) {
        const double height = relief(cv::Point2d(at[1], at[0]) / size.height);
        column = static_cast<float>(at[1] + 0.4 * height * size.height);
        reflectance(at[0], at[1]) = height > 0 ? 1 : 0.6F;
    });
    std::vector<cv::Mat> captures;
    cv::Mat cosine;
    cv::Mat sine;
    cv::Mat light;
    for (const double period : sequence.periods) {
        // Every shift of a fringe is a blend of these two, which spares a cosine a pixel and frame.
        cv::polarToCart(reflectance, projectorColumn * (CV_2PI / period), cosine, sine);
        for (int step = 0; step < sequence.steps; ++step) {
            const double shift = CV_2PI * step / sequence.steps;
            cv::addWeighted(cosine, 100 * std::cos(shift), sine, 100 * std::sin(shift), 0, light);
            cv::scaleAdd(reflectance, 125, light, light);
            captures.push_back(withSensorNoise(light, 1));
        }
    }
    return captures;
}

}  // namespace demo
