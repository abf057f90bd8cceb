// The OpenMP threads that help a caller.
#pragma once

namespace cv::pixelops::detail {

//! Work in `threads` shares of `pieces` pieces each. Piece i of all is `run(context, i)`.
struct SharedWork {
    void (*run)(const void* context, int piece);
    const void* context;
    int threads;
    int pieces;
};

constexpr int kMaxThreads = 256;

//! Runs every piece, on the calling thread and up to `threads - 1` helpers. Returns false, having
//! run nothing, while the team is helping another caller.
bool runOnTeam(const SharedWork& work);

}  // namespace cv::pixelops::detail
