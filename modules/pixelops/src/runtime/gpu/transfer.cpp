// Host data through the GPU. The work is cut into strips, which take turns on a few streams, so
// that one strip goes up while another is computed and a third comes down. Pageable memory passes
// through pinned staging memory, which the caller's threads fill and empty meanwhile.
#ifdef PIXELOPS_CUDA

#include <algorithm>
#include <cmath>
#include <opencv2/core/cuda_stream_accessor.hpp>

#include "runtime/copy.hpp"
#include "runtime/errors.hpp"
#include "runtime/gpu.hpp"
#include "runtime/gpu/resources.hpp"
#include "runtime/threads.hpp"

namespace cv::pixelops::detail::gpu {
namespace {

constexpr double kMostStripBytes = 8 << 20;
constexpr double kMostUnstagedBytes = 64 << 20;
constexpr size_t kWholePieceBytes = 1 << 20;
constexpr double kSmallCallBytes = 3e6;
constexpr double kLargeCallBytes = 16e6;
constexpr ptrdiff_t kMostPitch = INT_MAX;
constexpr int kMostMappedHalo = 2;
//! What the link could move in the time that one more copy costs.
constexpr double kCopyCostBytes = 128 << 10;

size_t padded(size_t bytes) {
    return alignSize(bytes, 256);
}

bool hasDevice() {
    static const bool found = cuda::getCudaEnabledDeviceCount() > 0;
    return found;
}

cudaStream_t handleOf(cuda::Stream* stream) {
    return stream == nullptr ? nullptr : cuda::StreamAccessor::getStream(*stream);
}

void queueCopy(const View& from, const View& to, Rows rows, size_t rowBytes, cudaStream_t stream) {
    if (rows.count() <= 0) return;
    const bool packed = from.step == to.step && static_cast<size_t>(to.step) == rowBytes;
    const char* const doing = "copying between host and device";
    if (!packed && rows.count() > 1 && std::max(from.step, to.step) <= kMostPitch) {
        return check(cudaMemcpy2DAsync(to.row(rows.begin), to.step, from.row(rows.begin), from.step,
                                       rowBytes, rows.count(), cudaMemcpyDefault, stream),
                     doing);
    }
    const int together = packed ? rows.count() : 1;
    for (int y = rows.begin; y < rows.end; y += together)
        check(
            cudaMemcpyAsync(to.row(y), from.row(y), rowBytes * together, cudaMemcpyDefault, stream),
            doing);
}

//! The address at which the device sees a host operand, or null unless all of it is pinned.
uint8_t* mappedAddress(const Operand& operand) {
    const auto addressOf = [](const uint8_t* byte) {
        cudaPointerAttributes attributes{};
        check(cudaPointerGetAttributes(&attributes, byte), "examining a pointer");
        return attributes.type == cudaMemoryTypeHost
                   ? static_cast<uint8_t*>(attributes.devicePointer)
                   : nullptr;
    };
    const size_t last = operand.extent() - 1;
    uint8_t* const first = addressOf(operand.view.data);
    return first != nullptr && addressOf(operand.view.data + last) == first + last ? first
                                                                                   : nullptr;
}

//! Queues all stages but the last. The result is the memory that holds what they made.
std::shared_ptr<uint8_t> queueEarlyStages(const Job& job, Operands& operands, cudaStream_t stream) {
    if (job.stages.size() == 1) return nullptr;
    std::shared_ptr<uint8_t> temporaries = deviceScratch(job.temporaryBytes(), stream);
    placeTemporaries(operands, temporaries.get());
    for (const Stage* stage = job.stages.begin(); stage != &job.stages.back(); ++stage) {
        stage->queueOnGpu(operands, {0, stage->work.rows}, stream);
    }
    return temporaries;
}

//! How one host operand gets to or from the kernel.
struct Route {
    int index;              //!< Among the job's operands.
    uint8_t* mapped;        //!< Null if it is pageable.
    bool staged = false;    //!< The CPU copies it to or from staging memory.
    bool buffered = false;  //!< The copy engines move it; otherwise the kernel reaches across.
    size_t offset = 0;      //!< Of its part of a lane's memory.
};

class Transfer {
public:
    Transfer(const Job& job, cudaStream_t stream, bool isOrdered)
        : job_(job), operands_(job.operands), origin_(stream) {
        bool anyPageable = false;
        for (int i = 0; i < operands_.size(); ++i) {
            if (!operands_[i].isOnHost()) continue;
            routes_.push_back({i, mappedAddress(operands_[i])});
            anyPageable = anyPageable || routes_.back().mapped == nullptr;
        }
        if (!isCapturing(stream)) {
            lanes_ = Lanes::borrow(isOrdered ? stream : cudaStreamPerThread);
        } else if (anyPageable) {
            Checks(job.name).refuse("an array", "pageable",
                                    "a GpuMat or pinned, while a graph is captured");
        }
        if (!isOrdered && lanes_) origin_ = (*lanes_)[0].stream;
        mustFinish_ = stream == nullptr || anyPageable;
    }

    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    void run() {
        try {
            uploadWholeInputs();
            scratch_.push_back(queueEarlyStages(job_, operands_, origin_));
            layOutStrips();
            runStrips();
        } catch (...) {
            // Nothing may still be using the caller's memory, or ours, once the error is out.
            for (int i = 0; lanes_ && i < Lanes::kCount; ++i)
                cudaStreamSynchronize((*lanes_)[i].stream);
            if (mustFinish_) cudaStreamSynchronize(origin_);
            if (lanes_) lanes_->trimStaging();
            throw;
        }
        if (mustFinish_) check(cudaStreamSynchronize(origin_), "running on the GPU");
        if (lanes_) lanes_->trimStaging();
    }

private:
    //! A lone thread copies a large call no faster than the driver does.
    bool canStage() const {
        return lanes_ != nullptr && (allowedThreads() > 1 || job_.load().bytes() < kLargeCallBytes);
    }

    void await(int lane) const {
        check(cudaEventSynchronize((*lanes_)[lane].done), "running on the GPU");
    }

    void markDone(int lane, cudaStream_t stream) const {
        check(cudaEventRecord((*lanes_)[lane].done, stream), "recording an event");
    }

    void uploadInPieces(const Operand& from, const View& to) {
        const int pieceRows = static_cast<int>(ceilDiv(kWholePieceBytes, from.rowBytes()));
        const size_t pieceBytes = padded(pieceRows * from.rowBytes());
        uint8_t* const staging = lanes_->staging(Lanes::kCount * pieceBytes);
        for (int top = 0, lane = 0; top < to.rows;
             top += pieceRows, lane = (lane + 1) % Lanes::kCount) {
            const Rows rows{top, std::min(top + pieceRows, to.rows)};
            Operand staged = from;
            staged.moveTo(staging + lane * pieceBytes, top);
            await(lane);
            const RowCopy copy{from.view, staged.view, rows, from.rowBytes()};
            copyRows(&copy, 1, true);
            queueCopy(staged.view, to, rows, from.rowBytes(), origin_);
            markDone(lane, origin_);
        }
        for (int lane = 0; lane < Lanes::kCount; ++lane) await(lane);
    }

    void uploadWholeInputs() {
        const auto isWhole = [&](const Route& route) {
            const Operand& operand = operands_[route.index];
            return operand.map.whole || (!operand.isOutput && job_.stages.size() > 1);
        };
        for (const Route& route : routes_) {
            if (!isWhole(route)) continue;
            const Operand& host = job_.operands[route.index];
            Operand& device = operands_[route.index];
            device.moveTo(scratch_.emplace_back(deviceScratch(host.bytes(), origin_)).get());
            if (route.mapped == nullptr && canStage()) {
                uploadInPieces(host, device.view);
            } else {
                queueCopy(host.view, device.view, {0, host.view.rows}, host.rowBytes(), origin_);
            }
        }
        std::erase_if(routes_, isWhole);
    }

    //! Kernels may store unaligned rows a byte at a time, or read in small pieces, and across the
    //! link each access is a transaction.
    bool hasWholeAccesses(const Route& route) const {
        const Operand& operand = operands_[route.index];
        const size_t strides = route.staged
                                   ? operand.rowBytes()
                                   : operand.view.step | reinterpret_cast<uintptr_t>(route.mapped);
        const Work& work = job_.stages.back().work;
        return (strides % 4 == 0 || work.pointwise) && (operand.isOutput || !work.readsInPieces);
    }

    void layOutStrips() {
        const Load load = job_.load();
        const bool stages = canStage();
        double bytes = 0;
        int haloRows = 0;
        int copies = 0;
        bool byDriver = false;
        for (Route& route : routes_) {
            const Operand& operand = operands_[route.index];
            route.staged = route.mapped == nullptr && stages;
            byDriver = byDriver || (route.mapped == nullptr && !stages);
            // Copy engines use the link better than a kernel does, but take longer to start. They
            // are worth it for the bulk of a large call, unless the CPU's copy sets the pace
            // anyway; and for an input with a tall halo, which a kernel would fetch several times.
            const bool isBulk = load.bytes() > kSmallCallBytes &&
                                (!operand.isOutput || 3 * load.bytesOut > 2 * load.bytesIn);
            const bool isMapped =
                (route.staged || (route.mapped != nullptr && !isBulk)) && hasWholeAccesses(route);
            route.buffered = !isMapped || operand.map.after - operand.map.before > kMostMappedHalo;
            copies += route.buffered ? 1 : 0;
            anyStaged_ = anyStaged_ || route.staged;
            anyBuffered_ = anyBuffered_ || route.buffered;
            if (route.staged || route.buffered) bytes += static_cast<double>(operand.bytes());
            haloRows = std::max(haloRows, operand.map.after - operand.map.before);
        }
        // More strips shorten the time before both directions are busy, but each has a fixed cost;
        // the sum of the two is least at a count that grows with the root of the size.
        // The driver's own staging overlaps nothing, so it is cut only to bound memory.
        const double strips =
            byDriver ? std::max(1.0, bytes / kMostUnstagedBytes)
                     : std::max({1.0, std::sqrt(bytes / (kCopyCostBytes * std::max(copies, 2))),
                                 bytes / kMostStripBytes});
        const Work& work = job_.stages.back().work;
        const int rows =
            std::max(static_cast<int>(std::ceil(work.rows / std::round(strips))), 4 * haloRows);
        stripRows_ = ceilDiv(std::min(rows, work.rows), work.rowMultiple) * work.rowMultiple;
        strips_ = ceilDiv(work.rows, stripRows_);
        laneCount_ = lanes_ && !byDriver ? std::min(strips_, Lanes::kCount) : 1;

        for (Route& route : routes_) {
            const Operand& operand = operands_[route.index];
            const int mostRows =
                std::min(operand.view.rows, ceilDiv(stripRows_, operand.map.divisor) +
                                                operand.map.after - operand.map.before);
            route.offset = laneBytes_;
            if (route.staged || route.buffered) laneBytes_ += padded(mostRows * operand.rowBytes());
        }
        if (anyBuffered_)
            device_ = scratch_.emplace_back(deviceScratch(laneCount_ * laneBytes_, origin_)).get();
        if (anyStaged_) staging_ = lanes_->staging(laneCount_ * laneBytes_);
    }

    Rows workOf(int strip) const {
        return {strip * stripRows_,
                std::min((strip + 1) * stripRows_, job_.stages.back().work.rows)};
    }

    //! A strip of an operand in its lane's part of `memory`.
    Operand inLane(uint8_t* memory, const Route& route, int strip) const {
        Operand operand = operands_[route.index];
        operand.moveTo(memory + strip % laneCount_ * laneBytes_ + route.offset,
                       operand.rowsFor(workOf(strip)).begin);
        return operand;
    }

    //! Takes the outputs of the strip that a lane has finished, and gives it the inputs of `strip`.
    void exchangeStaged(int strip) const {
        FixedVector<RowCopy, kMaxViews> copies;
        for (const Route& route : routes_) {
            const Operand& host = operands_[route.index];
            const int own = host.isOutput ? strip - laneCount_ : strip;
            if (!route.staged || own < 0 || own >= strips_) continue;
            const View staged = inLane(staging_, route, own).view;
            copies.add({host.isOutput ? staged : host.view, host.isOutput ? host.view : staged,
                        host.rowsFor(workOf(own)), host.rowBytes()});
        }
        await(strip % laneCount_);
        copyRows(copies.begin(), copies.size(), true);
    }

    void queueStrip(int strip, cudaStream_t stream) const {
        Operands reachable = operands_;
        const auto move = [&](bool outputs) {
            for (const Route& route : routes_) {
                const Operand& host = operands_[route.index];
                if (!route.buffered || host.isOutput != outputs) continue;
                const View near = route.staged ? inLane(staging_, route, strip).view : host.view;
                const View far = reachable[route.index].view;
                queueCopy(outputs ? far : near, outputs ? near : far, host.rowsFor(workOf(strip)),
                          host.rowBytes(), stream);
            }
        };
        for (const Route& route : routes_) {
            if (route.buffered || route.staged) {
                reachable[route.index] = inLane(route.buffered ? device_ : staging_, route, strip);
            } else {
                reachable[route.index].view.data = route.mapped;
            }
        }
        move(false);
        job_.stages.back().queueOnGpu(reachable, workOf(strip), stream);
        move(true);
    }

    void runStrips() const {
        const bool forks = laneCount_ > 1;
        if (forks) lanes_->fork(origin_, laneCount_);
        for (int strip = 0; strip < strips_ + laneCount_; ++strip) {
            if (anyStaged_) exchangeStaged(strip);
            if (strip >= strips_) continue;
            const int lane = strip % laneCount_;
            cudaStream_t stream = forks ? (*lanes_)[lane].stream : origin_;
            queueStrip(strip, stream);
            if (anyStaged_) markDone(lane, stream);
        }
        if (forks && !anyStaged_) lanes_->join(origin_, laneCount_);
    }

    const Job& job_;
    Operands operands_;  //!< The job's, with whole inputs moved to the device.
    std::vector<Route> routes_;
    cudaStream_t origin_;  //!< The stream in whose order the call as a whole takes place.
    std::shared_ptr<Lanes> lanes_;
    std::vector<std::shared_ptr<uint8_t>> scratch_;
    bool mustFinish_ = true;
    bool anyStaged_ = false;
    bool anyBuffered_ = false;
    int stripRows_ = 0;
    int strips_ = 0;
    int laneCount_ = 1;
    size_t laneBytes_ = 0;
    uint8_t* device_ = nullptr;
    uint8_t* staging_ = nullptr;
};

}  // namespace

void requireDevice(const char* function) {
    if (hasDevice()) return;
    throw Exception(Error::GpuNotSupported,
                    "there is no usable GPU, or its driver is missing or too old", function,
                    __FILE__, __LINE__);
}

void run(const Job& job, cuda::Stream* stream) {
    cudaStream_t handle = handleOf(stream);
    const auto lives = [&](Side side) {
        return std::ranges::any_of(job.operands, [&](const Operand& operand) {
            return operand.view.present() && operand.side == side;
        });
    };
    if (lives(Side::Host)) {
        const BesideCaptures besideCaptures;
        return Transfer(job, handle, stream != nullptr || lives(Side::Device)).run();
    }
    Operands operands = job.operands;
    const std::shared_ptr<uint8_t> temporaries = queueEarlyStages(job, operands, handle);
    job.stages.back().queueOnGpu(operands, {0, job.stages.back().work.rows}, handle);
    if (handle == nullptr) check(cudaStreamSynchronize(handle), "running on the GPU");
}

std::shared_ptr<void> copyOnDevice(Operand& operand, cuda::Stream* stream) {
    const Operand original = operand;
    std::shared_ptr<uint8_t> copy = deviceScratch(operand.bytes(), handleOf(stream));
    operand.moveTo(copy.get());
    operand.side = Side::Device;
    queueCopy(original.view, operand.view, {0, operand.view.rows}, operand.rowBytes(),
              handleOf(stream));
    return copy;
}

bool isPinned(const Operand& operand) {
    return hasDevice() && mappedAddress(operand) != nullptr;
}

}  // namespace cv::pixelops::detail::gpu

#endif
