// The hand-written part of the Python bindings. OpenCV compiles it into cv2.cpp, after the types of
// shadow_pixelops.hpp and before the generated functions.
#ifdef HAVE_OPENCV_PIXELOPS

#include <algorithm>
#include <list>

#include "opencv2/pixelops.hpp"

// The generator's spelling of an InputArrayOfArrays on the device.
namespace vector_cuda {
using GpuMat = std::vector<cv::cuda::GpuMat>;
}

namespace cv::pixelops::python {

template <class T>
struct OptionalConverter {
    static PyObject* from(const std::optional<T>& value) {
        if (!value) Py_RETURN_NONE;
        return pyopencv_from(*value);
    }

    static bool to(PyObject* object, std::optional<T>& value, const ArgInfo& info) {
        if (object == nullptr) return true;
        std::optional<T> given;
        if (object != Py_None && !pyopencv_to(object, given.emplace(), info)) return false;
        value = std::move(given);
        return true;
    }
};

inline std::optional<double> optionalOf(const Ptr<double>& value) {
    return value ? std::optional(*value) : std::nullopt;
}

//! New items of a list would be OpenCV's own, and be copied on the way out. The call drops any that
//! it does not need.
inline _OutputArray inNumpyMemory(std::vector<Mat>& list, size_t most) {
    list.resize(std::max(list.size(), most));
    for (Mat& item : list) item.allocator = &GetNumpyAllocator();
    return list;
}

//! A default object, with each keyword assigned to the attribute of that name.
template <class Object>
int initFromKeywords(PyObject* self, PyObject* args, PyObject* keywords) {
    new (&reinterpret_cast<Object*>(self)->v) decltype(Object::v)();
    if (PyTuple_Size(args) != 0) {
        failmsg("The fields of a parameter object are given by keyword");
        return -1;
    }
    PyObject* name = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t at = 0; keywords != nullptr && PyDict_Next(keywords, &at, &name, &value);) {
        if (PyObject_SetAttr(self, name, value) != 0) return -1;
    }
    return 0;
}

//! The generator passes no callable, and its constructors cannot fail.
inline int initCurve(PyObject* self, PyObject* args, PyObject* keywords) {
    const char* names[] = {"level", "reference", nullptr};
    PyObject* level = nullptr;
    int reference = CompressionCurve::AMPLITUDE;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|i:CompressionCurve",
                                     const_cast<char**>(names), &level, &reference)) {
        return -1;
    }
    struct Raised {};
    const auto evaluate = [&](double amplitude) {
        PySafeObject result(PyObject_CallFunction(level, "d", amplitude));
        const double value = result ? PyFloat_AsDouble(result) : 0;
        if (PyErr_Occurred()) throw Raised();
        return value;
    };
    try {
        reinterpret_cast<pyopencv_pixelops_CompressionCurve_t*>(self)->v =
            CompressionCurve(evaluate, static_cast<CompressionCurve::Reference>(reference));
        return 0;
    } catch (const Raised&) {
        return -1;
    } catch (const Exception& error) {
        pyRaiseCVException(error);
        return -1;
    }
}

#ifdef CVPY_DYNAMIC_INIT
// The limited API hides a type's slots, but its types take new attributes.
template <initproc Init>
bool setConstructor(PyObject* type) {
    const PyCFunctionWithKeywords call = [](PyObject* self, PyObject* args,
                                            PyObject* keywords) -> PyObject* {
        if (Init(self, args, keywords) != 0) return nullptr;
        Py_RETURN_NONE;
    };
    static PyMethodDef method = {"__init__", CV_PY_FN_WITH_KW(call), nullptr};
    PySafeObject descriptor(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(type), &method));
    return descriptor && PyObject_SetAttrString(type, "__init__", descriptor) == 0;
}
#else
template <initproc Init>
bool setConstructor(PyTypeObject* type) {
    type->tp_init = Init;
    return true;
}
#endif

inline PyObject* installConstructors(PyObject* /*module*/, PyObject* /*unused*/) {
#define PIXELOPS_KEYWORDS(Type)                                     \
    setConstructor<initFromKeywords<pyopencv_pixelops_##Type##_t>>( \
        pyopencv_pixelops_##Type##_TypePtr)
    const bool installed[] = {
        PIXELOPS_KEYWORDS(PanoramaParams),
        PIXELOPS_KEYWORDS(YUVParams),
        PIXELOPS_KEYWORDS(DepthGain),
        PIXELOPS_KEYWORDS(EnvelopeParams),
        PIXELOPS_KEYWORDS(Probe),
        PIXELOPS_KEYWORDS(ScanParams),
        PIXELOPS_KEYWORDS(ScanLayout),
        PIXELOPS_KEYWORDS(BModeParams),
        PIXELOPS_KEYWORDS(PhaseShifts),
        PIXELOPS_KEYWORDS(PhaseParams),
        PIXELOPS_KEYWORDS(FringeSequence),
        PIXELOPS_KEYWORDS(HeightParams),
        PIXELOPS_KEYWORDS(ScannerCalibration),
        setConstructor<initCurve>(pyopencv_pixelops_CompressionCurve_TypePtr)};
#undef PIXELOPS_KEYWORDS
    if (std::count(std::begin(installed), std::end(installed), false) > 0) return nullptr;
    Py_RETURN_NONE;
}

inline std::list<BackendScope>& openScopes() {
    thread_local std::list<BackendScope> scopes;
    return scopes;
}

inline PyObject* openScope(PyObject* /*module*/, PyObject* object) {
    Backend backend = Backend::Auto;
    if (!pyopencv_to_safe(object, backend, ArgInfo("backend", 0))) return nullptr;
    openScopes().emplace_back(backend);
    Py_RETURN_NONE;
}

inline PyObject* closeScope(PyObject* /*module*/, PyObject* /*unused*/) {
    if (openScopes().empty()) return failmsgp("This thread has no open BackendScope");
    openScopes().pop_back();
    Py_RETURN_NONE;
}

inline PyObject* requireGpu(PyObject* /*module*/, PyObject* /*unused*/) {
    ERRWRAP2(cuda::Stream::Null());
    Py_RETURN_NONE;
}

}  // namespace cv::pixelops::python

// For package/pixelops/__init__.py.
#define PYOPENCV_EXTRA_METHODS_PIXELOPS                                               \
    {"_installConstructors", pixelops::python::installConstructors, METH_NOARGS, ""}, \
        {"_openScope", pixelops::python::openScope, METH_O, ""},                      \
        {"_closeScope", pixelops::python::closeScope, METH_NOARGS, ""},               \
        {"_requireGpu", pixelops::python::requireGpu, METH_NOARGS, ""},

template <>
struct PyOpenCV_Converter<std::optional<double>> : pixelops::python::OptionalConverter<double> {};
template <>
struct PyOpenCV_Converter<std::optional<Point2d>> : pixelops::python::OptionalConverter<Point2d> {};
template <>
struct PyOpenCV_Converter<std::optional<pixelops::DepthGain>>
    : pixelops::python::OptionalConverter<pixelops::DepthGain> {};
template <>
struct PyOpenCV_Converter<std::optional<pixelops::CompressionCurve>>
    : pixelops::python::OptionalConverter<pixelops::CompressionCurve> {};

static PyObject* pyopencv_from(const char* text) {
    return PyUnicode_FromString(text);
}

//! The generated converter would take None for the placeholder curve.
template <>
bool pyopencv_to(PyObject* object, pixelops::CompressionCurve& curve, const ArgInfo& info) {
    pixelops::CompressionCurve* given = nullptr;
    if (object == nullptr || !pyopencv_pixelops_CompressionCurve_getp(object, given))
        return failmsg("Expected a CompressionCurve for argument '%s'", info.name) != 0;
    curve = *given;
    return true;
}

// The phantoms of shadow_pixelops.hpp, under the names that the generator calls.

static pixelops::CompressionCurve cv_pixelops_CompressionCurve_decibels(const Ptr<double>& white,
                                                                        double dynamicRange,
                                                                        double gain) {
    return pixelops::CompressionCurve::decibels(pixelops::python::optionalOf(white), dynamicRange,
                                                gain);
}

static pixelops::CompressionCurve cv_pixelops_CompressionCurve_power(const Ptr<double>& white,
                                                                     double exponent) {
    return pixelops::CompressionCurve::power(pixelops::python::optionalOf(white), exponent);
}

static std::vector<int> cv_pixelops_CompressionCurve_limits(
    const pixelops::CompressionCurve* curve) {
    return {curve->limits().begin(), curve->limits().end()};
}

static std::vector<float> cv_pixelops_CompressionCurve_floatLimits(
    const pixelops::CompressionCurve* curve) {
    return {curve->floatLimits().begin(), curve->floatLimits().end()};
}

// Overloads that the generated calls prefer to the library's own.

namespace cv::pixelops {

inline void encodeYUV(InputArray src, std::vector<Mat>& dst, const YUVParams& params) {
    encodeYUV(src, python::inNumpyMemory(dst, 3), params);
}

inline void generateFringes(std::vector<Mat>& patterns, Size size, const FringeSequence& sequence,
                            double gamma, const PhaseShifts& shifts, int depth) {
    const size_t codeBits = sequence.method == UNWRAP_GRAY_CODE ? 32 : 0;
    const size_t most = sequence.periods.size() * std::clamp(sequence.steps, 0, 64) + codeBits;
    generateFringes(python::inNumpyMemory(patterns, most), size, sequence, gamma, shifts, depth);
}

}  // namespace cv::pixelops

namespace cv::cuda {

inline void threeStepRatio(InputArray i1, InputArray i2, InputArray i3, OutputArray phase,
                           Stream& stream) {
    threeStepRatio(i1, i2, i3, phase, noArray(), noArray(), stream);
}

inline void wrappedPhase(InputArrayOfArrays frames, OutputArray phase,
                         const pixelops::PhaseParams& params, Stream& stream) {
    wrappedPhase(frames, phase, params, noArray(), noArray(), noArray(), stream);
}

}  // namespace cv::cuda

#endif
