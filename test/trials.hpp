// Property tests. A family says how to draw a call at random and what its result must be; the
// arrays are then laid out at random. PIXELOPS_TRIALS and PIXELOPS_SEED say how many, and which.
#pragma once

#include "rig.hpp"

namespace cv::pixelops::test {

class Dice {
public:
    explicit Dice(uint64_t seed);

    //! Both ends included.
    int whole(int low, int high) { return random_.uniform(low, high + 1); }
    double real(double low, double high) { return random_.uniform(low, high); }
    bool oneIn(int cases) { return whole(1, cases) == 1; }

    //! From 1, as often in one octave as in another.
    int upTo(int most);

    //! Of any shape, and small more often than large.
    Size size(int mostPixels = 12000);

    Mat mat(Size size, int type) { return randomMat(size, type, random_.next()); }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[whole(0, static_cast<int>(choices.size()) - 1)];
    }

private:
    RNG random_;
};

struct Trial {
    //! Asserts that new outputs are right.
    using Check = std::function<void(const std::vector<Mat>& outputs)>;

    Trial(Runner runner, std::vector<Mat> given, Check checker, int outputCount = 1,
          double tolerance = 0);

    Runner run;
    std::vector<Mat> inputs;
    Check check;
    int outputs;
    double floatTolerance;  //!< Between back ends.
};

//! Checks each trial's result on the CPU, and then requires the same in `place` with random steps,
//! alignments and overlaps, with nothing else written.
void runTrials(const Place& place, const std::function<Trial(Dice&)>& draw);

}  // namespace cv::pixelops::test

//! Opens a function from `Dice& dice` to a Trial, and makes it a test of the suite.
#define PIXELOPS_PROPERTY(Suite, Name)     \
    Trial draw##Name(Dice& dice);          \
    TEST_P(Suite, Random##Name) {          \
        runTrials(GetParam(), draw##Name); \
    }                                      \
    Trial draw##Name(Dice& dice)
