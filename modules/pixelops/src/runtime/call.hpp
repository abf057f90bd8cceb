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

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <vector>

#include "runtime/errors.hpp"
#include "runtime/job.hpp"

namespace cv::pixelops::detail {

constexpr int kMaxSide = 1 << 24;

//! An argument of a call.
struct Array {
    const char* name = nullptr;
    Size size;
    int type = 0;
    bool onDevice = false;
    uint8_t* data = nullptr;
    ptrdiff_t step = 0;
    const _InputArray* source = nullptr;
    const _OutputArray* target = nullptr;  //!< Set for outputs.

    int depth() const { return CV_MAT_DEPTH(type); }
    int channels() const { return CV_MAT_CN(type); }
    int pixelBytes() const { return CV_ELEM_SIZE(type); }
    double pixels() const { return static_cast<double>(size.width) * size.height; }

    //! The array that this one is a view of, in this one's coordinates.
    Rect parent() const;
};

//! A part of an array. From one of its rows to the next is `rowStride` of the array's rows and
//! `columnStride` of its pixels, which also describes the planes inside a frame buffer.
struct Region {
    Rect rect;
    int rowStride = 1;
    int columnStride = 0;
};

class Call {
public:
    //! `stream` is null for the cv::pixelops door.
    Call(const char* name, cuda::Stream* stream);

    //! Refuses what is empty, too large or not two-dimensional.
    const Array& input(const char* name, InputArray array);
    const Array& output(const char* name, OutputArray array, Size size, int type);
    //! The same, except that noArray() is allowed and gives a view that is not present().
    const Array& optionalOutput(const char* name, OutputArray array, Size size, int type);

    //! Each call declares the kernels' next view.
    void uses(const Array& array, RowMap map = {});
    void uses(const Array& array, const Region& region, RowMap map);

    template <class Plan>
    void run(const Plan& plan, const Work& work) {
        job_.plan = &plan;
        job_.work = work;
        job_.cpu = &dispatchCpu<Plan>;
        if constexpr (kHasCuda) job_.cuda = &dispatchCuda<Plan>;
        execute();
    }

    [[noreturn]] void refuse(const char* argument, const std::string& given,
                             const std::string& accepted) const;
    [[noreturn]] void refuseType(const Array& array, const std::string& accepted) const;

private:
    struct Use {
        const Array* array = nullptr;
        Region region;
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

    Array& add(const char* name, InputArray array);
    void locate(Array& array);
    Operand presentStorage(const Array& output);
    void refuseOverlappingOutputs(const Operands& storage) const;
    void bindOperands(bool outputs);
    void execute();

    cuda::Stream* stream_;
    Job job_;
    std::array<Array, kMaxViews> arrays_;
    std::array<Use, kMaxViews> uses_;
    int arrayCount_ = 0;
    int useCount_ = 0;
    std::vector<Mat> converted_;  //!< Keeps alive what getMat() evaluated or mapped.
};

}  // namespace cv::pixelops::detail
