// A parallel region for each call would end in a barrier, and one thread that the scheduler is
// keeping waiting, as happens after OpenCV's own threaded calls, then costs milliseconds. So the
// helpers live in a lasting region of their own, and a caller waits for pieces, never for threads.
// Each thread starts on its own share, which its cache may still hold, then takes from late ones.
#include "runtime/team.hpp"

#include <omp.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace cv::pixelops::detail {
namespace {

using Clock = std::chrono::steady_clock;

//! How long a helper stays awake for the next call. Waking one takes about as long.
constexpr auto kLinger = std::chrono::microseconds(200);

//! Polls for a few microseconds.
template <class Condition>
bool pollBriefly(const Condition& isMet) {
    for (int i = 0; i < 256; ++i) {
        if (isMet()) return true;
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        asm volatile("yield");
#endif
    }
    return false;
}

class Team {
public:
    bool run(const SharedWork& work) {
        if (busy_.exchange(true, std::memory_order_acquire)) return false;
        if (work.threads > size_) grow(work.threads);

        work_ = work;
        threads_.store(work.threads, std::memory_order_relaxed);
        unfinished_.store(work.threads * work.pieces, std::memory_order_relaxed);
        ++calls_;
        for (int i = work.threads - 1; i >= 0; --i) {
            seats_[i].unclaimed.store(work.pieces, std::memory_order_release);
            seats_[i].call.store(calls_, std::memory_order_release);
        }
        const auto start = Clock::now();
        takePart(0);
        // On a busy machine, a core that is offered comes back after milliseconds. So it is kept
        // for as long as a helper that is running could need.
        const auto isDone = [&] { return unfinished_.load(std::memory_order_acquire) == 0; };
        if (!isDone()) {
            const auto waitingSince = Clock::now();
            const auto patience = (waitingSince - start) + kLinger / 4;
            while (!pollBriefly(isDone)) {
                if (Clock::now() - waitingSince > patience) std::this_thread::yield();
            }
        }
        busy_.store(false, std::memory_order_release);
        return true;
    }

private:
    struct alignas(128) Seat {
        std::atomic<int> unclaimed{0};
        std::atomic<unsigned> call{0};
        std::atomic<bool> asleep{false};
        std::mutex mutex;
        std::condition_variable wake;
    };

    // If the system grants fewer threads, the others take the empty seats' shares.
    void grow(int threads) {
        try {
            std::thread([this, first = size_, count = threads - size_] {
#pragma omp parallel num_threads(count)
                {
                    const int own = omp_get_thread_num();
                    arrived_ += own > 0 ? 1 : 1 + count - omp_get_num_threads();
                    help(first + own);
                }
            }).detach();
        } catch (const std::exception&) {
            return;
        }
        // Otherwise the process could end while a helper is still inside OpenMP's runtime.
        const auto deadline = Clock::now() + std::chrono::seconds(1);
        while (arrived_ < threads && Clock::now() < deadline) std::this_thread::yield();
        size_ = threads;
    }

    [[noreturn]] void help(int index) {
        Seat& seat = seats_[index];
        for (unsigned seen = 0;;) {
            const auto isCalled = [&] { return seat.call.load() != seen; };
            for (const auto idleSince = Clock::now(); !pollBriefly(isCalled);) {
                std::this_thread::yield();
                if (Clock::now() - idleSince < kLinger) continue;
                std::unique_lock<std::mutex> lock(seat.mutex);
                seat.asleep = true;
                seat.wake.wait(lock, isCalled);
                seat.asleep = false;
            }
            seen = seat.call.load();
            takePart(index);
        }
    }

    void takePart(int index) {
        const int threads = threads_.load(std::memory_order_relaxed);
        // Sleepers are woken down a tree, so that no thread makes more than two system calls.
        std::atomic_thread_fence(std::memory_order_seq_cst);
        for (int child = 2 * index + 1; child <= 2 * index + 2 && child < threads; ++child) {
            Seat& seat = seats_[child];
            if (!seat.asleep) continue;
            {
                const std::scoped_lock untilItWaits(seat.mutex);
            }
            seat.wake.notify_one();
        }
        if (index >= threads) return;
        for (int i = 0; i < threads && unfinished_.load(std::memory_order_relaxed) > 0; ++i) {
            drain((index + i) % threads);
        }
    }

    void drain(int share) {
        std::atomic<int>& unclaimed = seats_[share].unclaimed;
        int done = 0;
        for (int left = unclaimed.load(std::memory_order_relaxed); left > 0;) {
            if (!unclaimed.compare_exchange_weak(left, left - 1, std::memory_order_acquire))
                continue;
            // A claimed piece keeps its caller waiting, so work_ is valid only from here.
            work_.run(work_.context, (share + 1) * work_.pieces - left);
            ++done;
            left = unclaimed.load(std::memory_order_relaxed);
        }
        if (done > 0) unfinished_.fetch_sub(done, std::memory_order_release);
    }

    std::array<Seat, kMaxThreads> seats_;
    std::atomic<bool> busy_{false};
    std::atomic<int> arrived_{1};  //!< Seats that are taken, or will never be.
    int size_ = 1;
    unsigned calls_ = 0;
    alignas(128) SharedWork work_{};
    std::atomic<int> threads_{0};
    alignas(128) std::atomic<int> unfinished_{0};
};

// Never destroyed, since its helpers outlive main(). A forked child has none of them, and starts
// a team of its own.
Team& team() {
    static Team* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Team; });
        return new Team;
    }();
    return *current;
}

}  // namespace

bool runOnTeam(const SharedWork& work) {
    return team().run(work);
}

}  // namespace cv::pixelops::detail
