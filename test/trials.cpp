#include "trials.hpp"

#include <cmath>
#include <deque>

namespace cv::pixelops::test {
namespace {

int setting(const char* name, int fallback) {
    const char* const value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : fallback;
}

//! Where an array lies in a block of bytes.
struct Slot {
    size_t block;
    size_t offset;
    size_t step;
    Size size;
    int type;

    size_t end() const {
        return offset + (size.height - 1) * step + size_t{1} * size.width * CV_ELEM_SIZE(type);
    }

    template <class Matrix>
    Matrix in(const Matrix& bytes) const {
        return Matrix(size, type, bytes.data + offset, step);
    }
};

Slot slotFor(const Mat& array, size_t block, Dice& dice) {
    const size_t unit = dice.oneIn(3) ? 16 : array.elemSize1();
    const size_t packed = array.cols * array.elemSize();
    return {block, dice.oneIn(2) ? 0 : unit * dice.whole(0, 40),
            dice.oneIn(3) ? packed
                          : alignSize(packed, static_cast<int>(unit)) + unit * dice.whole(0, 20),
            array.size(), array.type()};
}

//! A trial's arrays in blocks of random bytes, which serve as canaries.
struct Layout {
    std::vector<Slot> slots;
    std::vector<Mat> blocks;
    bool overlaps;

    Layout(const std::vector<Mat>& arrays, int inputs, Dice& dice)
        : overlaps(inputs > 0 && dice.oneIn(4)) {
        for (const Mat& array : arrays) slots.push_back(slotFor(array, slots.size(), dice));
        if (overlaps) {
            const Slot& in = slots[dice.whole(0, inputs - 1)];
            Slot& out = slots[inputs];
            out.block = in.block;
            if (out.size == in.size && out.type == in.type && dice.oneIn(2)) out = in;
        }
        std::vector<size_t> lengths(slots.size(), 8);
        for (const Slot& slot : slots)
            lengths[slot.block] = std::max(lengths[slot.block], slot.end());
        for (size_t i = 0; i < slots.size(); ++i) {
            // A shared block must end on a whole channel of both arrays.
            const size_t length =
                alignSize(lengths[i], overlaps ? 8 : CV_ELEM_SIZE1(slots[i].type));
            blocks.push_back(dice.mat({static_cast<int>(length), 1}, CV_8U));
        }
        for (int i = 0; i < inputs; ++i) arrays[i].copyTo(array(i));
    }

    Mat array(size_t index) const { return slots[index].in(blocks[slots[index].block]); }
};

void runOnCpu(const Trial& trial, std::vector<Mat>& arrays) {
    const BackendScope scope(Backend::CPU);
    trial.run(Arrays(arrays.begin(), arrays.end()), nullptr);
}

void runTrial(const Place& place, const Trial& trial, Dice& dice) {
    const int inputs = static_cast<int>(trial.inputs.size());
    std::vector<Mat> apart = trial.inputs;
    apart.resize(inputs + trial.outputs);
    runOnCpu(trial, apart);
    trial.check({apart.begin() + inputs, apart.end()});

    // Some calls keep what an output held, so the CPU goes again from the same contents.
    const Layout layout(apart, inputs, dice);
    for (size_t i = inputs; i < apart.size(); ++i) apart[i] = layout.array(i).clone();
    runOnCpu(trial, apart);

    const bool mixes = place.backend == Backend::CUDA && !layout.overlaps && dice.oneIn(3);
    const Memory ofOutputs =
        mixes ? dice.pick({Memory::Pageable, Memory::Pinned, Memory::Device}) : place.memory;
    std::deque<Placed> placed;
    for (const Mat& block : layout.blocks) {
        placed.emplace_back(block, Rect(Point(), block.size()),
                            static_cast<int>(placed.size()) < inputs ? place.memory : ofOutputs,
                            dice.pick({Guard::Before, Guard::After}));
    }
    std::deque<Mat> onHost;
    std::deque<cuda::GpuMat> onDevice;
    Arrays arrays;
    for (const Slot& slot : layout.slots) {
        const _InputOutputArray block = placed[slot.block].array();
        arrays.push_back(block.isGpuMat()
                             ? _InputOutputArray(onDevice.emplace_back(slot.in(block.getGpuMat())))
                             : _InputOutputArray(onHost.emplace_back(slot.in(block.getMat()))));
    }
    place.run(trial.run, arrays);

    std::vector<Mat> after;
    for (const Placed& block : placed) after.push_back(block.parent());
    for (size_t i = inputs; i < apart.size(); ++i) {
        const Mat result = layout.slots[i].in(after[layout.slots[i].block]);
        ASSERT_TRUE(matches(result, apart[i], result.depth() >= CV_32F ? trial.floatTolerance : 0))
            << "array " << i << (layout.overlaps ? ", overlapping" : "");
        result.copyTo(layout.array(i));
    }
    for (size_t i = 0; i < after.size(); ++i)
        ASSERT_TRUE(matches(after[i], layout.blocks[i])) << "a stray write around array " << i;
}

}  // namespace

Dice::Dice(uint64_t seed) : random_((seed + 1) * 0x9e3779b97f4a7c15) {
    random_.next();
}

int Dice::upTo(int most) {
    return cvFloor(std::exp(real(0, std::log(most + 1.0))));
}

Size Dice::size(int mostPixels) {
    const int width = oneIn(4) ? std::min(16 * upTo(64), mostPixels) : upTo(mostPixels / 2);
    return {width, upTo(std::min(mostPixels / width, 300))};
}

Trial::Trial(Runner runner, std::vector<Mat> given, Check checker, int outputCount,
             double tolerance)
    : run(std::move(runner)),
      inputs(std::move(given)),
      check(std::move(checker)),
      outputs(outputCount),
      floatTolerance(tolerance) {}

void runTrials(const Place& place, const std::function<Trial(Dice&)>& draw) {
    // While one small block is held, CUDA keeps the pages from which it cuts the others.
    std::deque<Placed> ballast;
    for (const Memory memory : {Memory::Pinned, Memory::Device}) {
        if (place.backend == Backend::CUDA) ballast.emplace_back(Mat(1, 1, CV_8U, 1), memory);
    }
    // Each place has trials of its own, unless a seed is given.
    const int first = setting("PIXELOPS_SEED", 1000000 * static_cast<int>(place.index()));
    const int count = setting("PIXELOPS_TRIALS", 150);
    for (int seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("PIXELOPS_SEED=" + std::to_string(seed));
        Dice dice(seed);
        runTrial(place, draw(dice), dice);
    }
}

}  // namespace cv::pixelops::test
