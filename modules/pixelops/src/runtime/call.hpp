// One call of an operation, from its arguments to its result. An operation names its arrays,
// checks its parameters, says which parts its kernels touch, and hands over a plan:
//
//     Call call("invert", stream);
//     const Array& in = call.input("src", src);
//     if (in.type != CV_8UC1) call.refuseType(in, "CV_8UC1");
//     call.uses(in);
//     call.uses(call.output("dst", dst, in.size, in.type));
//     call.run(InvertPlan{}, Work::ofPoints(in.size.height, 0.03 * in.pixels()));
//
// Nothing is allocated or written before run().
#pragma once

#include <optional>

#include "runtime/arguments.hpp"
#include "runtime/job.hpp"

namespace cv::pixelops::detail {

//! A part of an array. From one of its rows to the next is `rowStride` of the array's rows and
//! `columnStride` of its pixels, which also describes the planes inside a frame buffer.
struct Region {
    Rect rect;
    int rowStride = 1;
    int columnStride = 0;
};

class Call : public Arguments {
public:
    //! `stream` is null for the cv::pixelops door.
    Call(const char* name, cuda::Stream* stream);

    //! Each call declares the kernels' next view.
    void uses(const Array& array, RowMap map = {});
    void uses(const Array& array, const Region& region, RowMap map);
    //! A view of what an output that keepsItsStorage() held before the call.
    void usesEarlierValues(const Array& output);

    //! Makes the views so far a stage of its own, which is done in full before the next begins.
    //! All but the last write only temporaries. The plan must live until run() returns.
    template <class Plan>
    void stage(const Plan& plan, const Work& work) {
        Kernels kernels{&plan, &dispatchCpu<Plan>, nullptr};
        if constexpr (kHasCuda) kernels.cuda = &dispatchCuda<Plan>;
        stage(kernels, work);
    }
    void stage(const Kernels& kernels, const Work& work);

    //! Whether the door, the arrays so far or the caller's choice leave only the GPU.
    bool isBoundForGpu() const;

    void run();

    //! For the last stage, or the only one.
    template <class Plan>
    void run(const Plan& plan, const Work& work) {
        stage(plan, work);
        run();
    }

private:
    struct Use {
        const Array* array = nullptr;
        Region region;
    };

    //! The memory that an output has before the call.
    struct Storage {
        const Array* owner;
        Operand memory;
        bool isKept;  //!< Otherwise, creating the output frees it.
    };

    template <class Plan>
    static void dispatchCpu(const void* erased, [[maybe_unused]] Tier tier, const View* views,
                            Rows rows) {
        const Plan& plan = *static_cast<const Plan*>(erased);
#ifdef PIXELOPS_X86_TIERS
        if (tier == Tier::Avx512) return cpuKernel<Tier::Avx512>(plan, views, rows);
        if (tier == Tier::Avx2) return cpuKernel<Tier::Avx2>(plan, views, rows);
#endif
        cpuKernel<Tier::Baseline>(plan, views, rows);
    }

    template <class Plan>
    static void dispatchCuda(const void* plan, const View* views, Rows rows, CudaStream stream) {
        cudaKernel(*static_cast<const Plan*>(plan), views, rows, stream);
    }

    bool needsGpu() const;
    FixedVector<Storage, kMaxViews> presentStorage();

    cuda::Stream* stream_;
    Job job_;
    FixedVector<Use, kMaxViews> uses_;  //!< One for each of the job's operands.
    std::optional<Stage> stage_{std::in_place};
};

}  // namespace cv::pixelops::detail
