#include "chains.hpp"

#ifdef PIXELOPS_GPU_PEERS

#include <npp.h>

#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudafilters.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudawarping.hpp>

namespace cv::pixelops::perf::gpu_peers {
namespace {

using cuda::GpuMat;

struct Side {
    using Matrix = GpuMat;

    cuda::Stream* stream;

    static GpuMat matrix(InputArray array) { return array.getGpuMat(); }
    void max(InputArray a, InputArray b, OutputArray out) const { cuda::max(a, b, out, *stream); }
    void min(InputArray a, InputArray b, OutputArray out) const { cuda::min(a, b, out, *stream); }
    void addToFloats(InputArray a, InputArray b, OutputArray out) const {
        cuda::add(a, b, out, noArray(), CV_32F, *stream);
    }
    void divide(InputArray a, InputArray b, OutputArray out) const {
        cuda::divide(a, b, out, 1, -1, *stream);
    }
    void less(InputArray a, InputArray b, OutputArray out) const {
        cuda::compare(a, b, out, CMP_LT, *stream);
    }
    void abs(InputArray a, OutputArray out) const { cuda::abs(a, out, *stream); }
    void log(InputArray a, OutputArray out) const { cuda::log(a, out, *stream); }
    void absdiff(InputArray a, InputArray b, OutputArray out) const {
        cuda::absdiff(a, b, out, *stream);
    }
    void convert(const GpuMat& a, OutputArray out, int depth, double scale, double offset) const {
        a.convertTo(out, depth, scale, offset, *stream);
    }
    void decimate(InputArray a, OutputArray out, Size size) const {
        cuda::resize(a, out, size, 0, 0, INTER_NEAREST, *stream);
    }
    static auto rowFilter(const Mat& kernel) {
        const auto filter = cuda::createSeparableLinearFilter(CV_32F, CV_32F, kernel, noArray());
        return [=](InputArray a, OutputArray out, cuda::Stream* on) { filter->apply(a, out, *on); };
    }
};

NppiSize sizeOf(const GpuMat& mat) {
    return {mat.cols, mat.rows};
}
int stepOf(const GpuMat& mat) {
    return static_cast<int>(mat.step);
}

//! `call` takes the input, the output and NPP's context, and returns NPP's status.
template <class Call>
Runner npp(const Call& call) {
    return [=](const Arrays& a, cuda::Stream* stream) {
        static NppStreamContext context = [] {
            NppStreamContext ofDevice{};
            nppGetStreamContext(&ofDevice);
            return ofDevice;
        }();
        context.hStream = cuda::StreamAccessor::getStream(*stream);
        const NppStatus status = call(a[0].getGpuMatRef(), a[1].getGpuMatRef(), context);
        if (status < 0) CV_Error(Error::GpuApiCallError, format("NPP's status is %d", status));
    };
}

}  // namespace

Peers panorama(int interpolation) {
    const auto byOpenCV = [=](Size size) -> Runner {
        const auto maps = panoramaMaps(size);
        return [=, xs = GpuMat(maps.first), ys = GpuMat(maps.second)](const Arrays& a,
                                                                      cuda::Stream* stream) {
            cuda::remap(a[0], a[1], xs, ys, interpolation, BORDER_CONSTANT, Scalar(), *stream);
        };
    };
    const auto byNpp = [=](Size size) {
        const auto maps = panoramaMaps(size);
        return npp([=, xs = GpuMat(maps.first), ys = GpuMat(maps.second)](GpuMat& src, GpuMat& dst,
                                                                          auto context) {
            const auto remap = src.channels() == 1   ? nppiRemap_8u_C1R_Ctx
                               : src.channels() == 3 ? nppiRemap_8u_C3R_Ctx
                                                     : nppiRemap_8u_C4R_Ctx;
            return remap(
                src.data, sizeOf(src), stepOf(src), {0, 0, src.cols, src.rows}, xs.ptr<float>(),
                stepOf(xs), ys.ptr<float>(), stepOf(ys), dst.data, stepOf(dst), sizeOf(dst),
                interpolation == INTER_LINEAR ? NPPI_INTER_LINEAR : NPPI_INTER_NN, context);
        });
    };
    return {{"cuda::remap", Mode::Kernel, byOpenCV}, {"NPP", Mode::Kernel, byNpp}};
}

Peers mean(int side, int type) {
    Peers peers;
    if (type == CV_8UC1 || type == CV_8UC4 || type == CV_32FC1) {
        peers.push_back({"cuda::Filter", Mode::Kernel, [=](Size /*size*/) -> Runner {
                             const auto filter =
                                 cuda::createBoxFilter(type, type, Size(side, side));
                             return [=](const Arrays& a, cuda::Stream* stream) {
                                 filter->apply(a[0], a[1], *stream);
                             };
                         }});
    }
    const auto byNpp = [&](auto box, auto sample) {
        using T = decltype(sample);
        peers.push_back(
            readyPeer("NPP", Mode::Kernel, npp([=](GpuMat& src, GpuMat& dst, auto context) {
                          return box(src.ptr<T>(), stepOf(src), sizeOf(src), {0, 0}, dst.ptr<T>(),
                                     stepOf(dst), sizeOf(dst), {side, side}, {side / 2, side / 2},
                                     NPP_BORDER_REPLICATE, context);
                      })));
    };
    if (type == CV_8UC1) byNpp(nppiFilterBoxBorder_8u_C1R_Ctx, uint8_t());
    if (type == CV_8UC3) byNpp(nppiFilterBoxBorder_8u_C3R_Ctx, uint8_t());
    if (type == CV_8UC4) byNpp(nppiFilterBoxBorder_8u_C4R_Ctx, uint8_t());
    return peers;
}

Peers conversion(int code) {
    if (code == COLOR_BGR2YUV_I420) {
        return {readyPeer(
            "NPP", Mode::Kernel, npp([](GpuMat& src, GpuMat& dst, auto context) {
                uint8_t* planes[] = {dst.data, dst.ptr(src.rows), dst.ptr(src.rows) + src.cols / 2};
                int steps[] = {stepOf(dst), stepOf(dst), stepOf(dst)};
                return nppiBGRToYCbCr420_8u_C3P3R_Ctx(src.data, stepOf(src), planes, steps,
                                                      sizeOf(src), context);
            }))};
    }
    return {readyPeer("cuda::cvtColor", Mode::Kernel,
                      [=](const Arrays& a, cuda::Stream* stream) {
                          cuda::cvtColor(a[0], a[1], code, 0, *stream);
                      }),
            readyPeer("NPP", Mode::Kernel, npp([](GpuMat& src, GpuMat& dst, auto context) {
                          return nppiBGRToYUV_8u_C3R_Ctx(src.data, stepOf(src), dst.data,
                                                         stepOf(dst), sizeOf(src), context);
                      }))};
}

Peers threeStep() {
    return {{"cuda:: chain", Mode::Kernel, threeStepChain<Side>}};
}

Peers envelope(int step, bool compress) {
    return {{"cuda:: chain", Mode::Kernel, envelopeChain<Side>(step, compress)}};
}

Peers compression() {
    return {{"cuda:: chain", Mode::Kernel, compressionChain<Side>}};
}

}  // namespace cv::pixelops::perf::gpu_peers

#else

namespace cv::pixelops::perf::gpu_peers {

Peers panorama(int /*interpolation*/) {
    return {};
}
Peers mean(int /*side*/, int /*type*/) {
    return {};
}
Peers conversion(int /*code*/) {
    return {};
}
Peers threeStep() {
    return {};
}
Peers envelope(int /*step*/, bool /*compress*/) {
    return {};
}
Peers compression() {
    return {};
}

}  // namespace cv::pixelops::perf::gpu_peers

#endif
