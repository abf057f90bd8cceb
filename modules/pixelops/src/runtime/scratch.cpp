#include "runtime/scratch.hpp"

#include <array>
#include <memory>
#include <opencv2/core.hpp>
#include <utility>

namespace cv::pixelops::detail {
namespace {

constexpr size_t kMostKeptBytes = 32 << 20;

struct Block {
    std::unique_ptr<void, void (*)(void*)> memory{nullptr, fastFree};
    size_t bytes = 0;
};

// Scratch is nested, so each depth meets the same sizes from call to call.
thread_local int depth = 0;
thread_local bool threadHasEnded = false;

struct Shelf {
    std::array<Block, 4> blocks;
    ~Shelf() { threadHasEnded = true; }
};

thread_local Shelf shelf;

//! Null for a call from a destructor that runs after the shelf's own.
Block* keptBlock() {
    return !threadHasEnded && depth < static_cast<int>(shelf.blocks.size()) ? &shelf.blocks[depth]
                                                                            : nullptr;
}

}  // namespace

Scratch::Scratch(size_t bytes) : bytes_(bytes) {
    if (bytes == 0) return;
    if (Block* const kept = keptBlock(); kept != nullptr && kept->bytes >= bytes) {
        memory_ = kept->memory.release();
        bytes_ = std::exchange(kept->bytes, 0);
    } else {
        memory_ = fastMalloc(bytes);
    }
    ++depth;
}

Scratch::~Scratch() {
    if (memory_ == nullptr) return;
    --depth;
    if (Block* const kept = keptBlock(); kept != nullptr && bytes_ <= kMostKeptBytes) {
        kept->memory.reset(memory_);
        kept->bytes = bytes_;
    } else {
        fastFree(memory_);
    }
}

void Scratch::release() {
    if (!threadHasEnded) shelf.blocks = {};
}

}  // namespace cv::pixelops::detail
