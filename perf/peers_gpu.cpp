#include "chains.hpp"

#ifdef PIXELOPS_GPU_PEERS

#include <npp.h>

#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudafilters.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudawarping.hpp>

#include "math/depth.hpp"

namespace cv::pixelops::perf::gpu_peers {
namespace {

using cuda::GpuMat;

struct Side {
    using Matrix = GpuMat;

    static constexpr const char* kChainName = "cuda:: chain";
    static constexpr Mode kMode = Mode::Kernel;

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
    void resize(InputArray a, OutputArray out, Size size, int interpolation) const {
        cuda::resize(a, out, size, 0, 0, interpolation, *stream);
    }
    void findPeak(InputArray a, OutputArray out) const {
        cuda::findMinMax(a, out, noArray(), *stream);
    }
    void subtractToFloats(InputArray a, InputArray b, OutputArray out) const {
        cuda::subtract(a, b, out, noArray(), CV_32F, *stream);
    }
    void addWeighted(InputArray a, double p, InputArray b, double q, OutputArray out) const {
        cuda::addWeighted(a, p, b, q, 0, out, -1, *stream);
    }
    void multiply(InputArray a, InputArray b, OutputArray out) const {
        cuda::multiply(a, b, out, 1, -1, *stream);
    }
    void magnitude(InputArray x, InputArray y, OutputArray out) const {
        cuda::magnitude(x, y, out, *stream);
    }
    void phase(InputArray x, InputArray y, OutputArray out) const {
        cuda::phase(x, y, out, false, *stream);
    }
    void merge(const std::vector<GpuMat>& planes, OutputArray out) const {
        cuda::merge(planes, out, *stream);
    }

    static auto rowFilter(const Mat& kernel) {
        const int excess = std::max(kernel.cols - 31, 0) / 2;
        const auto filter = cuda::createSeparableLinearFilter(
            CV_32F, CV_32F, kernel.colRange(excess, kernel.cols - excess), Mat::ones(1, 1, CV_32F));
        return [=](InputArray a, OutputArray out, cuda::Stream* on) { filter->apply(a, out, *on); };
    }

    static auto remapper(const Maps& maps, int interpolation) {
        return [=, xs = GpuMat(maps.first), ys = GpuMat(maps.second)](InputArray a, OutputArray out,
                                                                      cuda::Stream* on) {
            cuda::remap(a, out, xs, ys, interpolation, BORDER_CONSTANT, Scalar(), *on);
        };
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

Peers remap(const MapsOf& mapsOf, int type, int interpolation) {
    Peers peers;
    if (interpolation != INTER_LANCZOS4 && CV_MAT_DEPTH(type) != CV_64F) {
        peers.push_back({"cuda::remap", Mode::Kernel, [=](Size size) -> Runner {
                             return [draw = Side::remapper(mapsOf(size), interpolation)](
                                        const Arrays& a, cuda::Stream* stream) {
                                 draw(a[0], a[1], stream);
                             };
                         }});
    }
    const auto byNpp = [&](auto remap, auto sample) {
        using T = decltype(sample);
        using Coordinate = RealFor<T>;
        const int method = std::array{NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC,
                                      NPPI_INTER_LINEAR, NPPI_INTER_LANCZOS}[interpolation];
        peers.push_back({"NPP", Mode::Kernel, [=](Size size) {
                             const Maps maps = mapsOf(size);
                             return npp([=, xs = GpuMat(Mat_<Coordinate>(maps.first)),
                                         ys = GpuMat(Mat_<Coordinate>(maps.second))](
                                            GpuMat& src, GpuMat& dst, auto context) {
                                 return remap(src.ptr<T>(), sizeOf(src), stepOf(src),
                                              {0, 0, src.cols, src.rows}, xs.ptr<Coordinate>(),
                                              stepOf(xs), ys.ptr<Coordinate>(), stepOf(ys),
                                              dst.ptr<T>(), stepOf(dst), sizeOf(dst), method,
                                              context);
                             });
                         }});
    };
    if (type == CV_8UC1) byNpp(nppiRemap_8u_C1R_Ctx, uint8_t());
    if (type == CV_8UC3) byNpp(nppiRemap_8u_C3R_Ctx, uint8_t());
    if (type == CV_8UC4) byNpp(nppiRemap_8u_C4R_Ctx, uint8_t());
    if (type == CV_16UC1) byNpp(nppiRemap_16u_C1R_Ctx, uint16_t());
    if (type == CV_16SC3) byNpp(nppiRemap_16s_C3R_Ctx, int16_t());
    if (type == CV_32FC1) byNpp(nppiRemap_32f_C1R_Ctx, float());
    if (type == CV_32FC3) byNpp(nppiRemap_32f_C3R_Ctx, float());
    if (type == CV_64FC1) byNpp(nppiRemap_64f_C1R_Ctx, double());
    return peers;
}

Peers mean(int side, int type) {
    Peers peers;
    // Their time grows with the window's area: at 101x101, a call takes tens of milliseconds.
    if (side > 15) return peers;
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
    if (type == CV_16UC1) byNpp(nppiFilterBoxBorder_16u_C1R_Ctx, uint16_t());
    if (type == CV_16SC4) byNpp(nppiFilterBoxBorder_16s_C4R_Ctx, int16_t());
    if (type == CV_32FC1) byNpp(nppiFilterBoxBorder_32f_C1R_Ctx, float());
    if (type == CV_32FC3) byNpp(nppiFilterBoxBorder_32f_C3R_Ctx, float());
    return peers;
}

Peers conversion(int code) {
    Peers peers;
    if (code <= COLOR_YUV2RGB) {
        peers.push_back(
            readyPeer("cuda::cvtColor", Mode::Kernel, [=](const Arrays& a, cuda::Stream* stream) {
                cuda::cvtColor(a[0], a[1], code, 0, *stream);
            }));
    }
    const auto byNpp = [&](const auto& call) {
        peers.push_back(readyPeer("NPP", Mode::Kernel, npp(call)));
    };
    const auto packed = [&](auto convert) {
        byNpp([=](GpuMat& src, GpuMat& dst, auto context) {
            return convert(src.data, stepOf(src), dst.data, stepOf(dst), sizeOf(src), context);
        });
    };
    const auto planesOf = [](GpuMat& frame) {
        uint8_t* const chroma = frame.ptr(frame.rows / 3 * 2);
        return std::pair(std::array{frame.data, chroma, chroma + frame.cols / 2},
                         std::array{stepOf(frame), stepOf(frame), stepOf(frame)});
    };
    if (code == COLOR_BGR2YUV) packed(nppiBGRToYUV_8u_C3R_Ctx);
    if (code == COLOR_YUV2BGR) packed(nppiYUVToBGR_8u_C3R_Ctx);
    if (code == COLOR_YUV2BGR_YUY2) packed(nppiYCbCr422ToBGR_8u_C2C3R_Ctx);
    if (code == COLOR_BGR2YUV_I420 || code == COLOR_BGRA2YUV_I420) {
        byNpp([=](GpuMat& src, GpuMat& dst, auto context) {
            auto [planes, steps] = planesOf(dst);
            return (src.channels() == 3 ? nppiBGRToYCbCr420_8u_C3P3R_Ctx
                                        : nppiBGRToYCbCr420_8u_AC4P3R_Ctx)(
                src.data, stepOf(src), planes.data(), steps.data(), sizeOf(src), context);
        });
    }
    if (code == COLOR_YUV2BGR_I420 || code == COLOR_YUV2BGR_NV12) {
        byNpp([=](GpuMat& src, GpuMat& dst, auto context) {
            auto [planes, steps] = planesOf(src);
            return code == COLOR_YUV2BGR_NV12
                       ? nppiNV12ToBGR_8u_P2C3R_Ctx(planes.data(), steps[0], dst.data, stepOf(dst),
                                                    sizeOf(dst), context)
                       : nppiYCbCr420ToBGR_8u_P3C3R_Ctx(planes.data(), steps.data(), dst.data,
                                                        stepOf(dst), sizeOf(dst), context);
        });
    }
    return peers;
}

Peers chains(const std::string& workload) {
    return chainsFor<Side>(workload);
}

}  // namespace cv::pixelops::perf::gpu_peers

#else

namespace cv::pixelops::perf::gpu_peers {

Peers remap(const MapsOf& /*mapsOf*/, int /*type*/, int /*interpolation*/) {
    return {};
}
Peers mean(int /*side*/, int /*type*/) {
    return {};
}
Peers conversion(int /*code*/) {
    return {};
}
Peers chains(const std::string& /*workload*/) {
    return {};
}

}  // namespace cv::pixelops::perf::gpu_peers

#endif
