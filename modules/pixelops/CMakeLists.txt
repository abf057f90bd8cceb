# The module inside OpenCV's own build: -DOPENCV_EXTRA_MODULES_PATH=<repository>/modules.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(WARNING "pixelops: left out, because it needs CMake 4.4")
  ocv_module_disable(pixelops)
endif()
include(cmake/compiler.cmake)
if(PIXELOPS_COMPILER_FAULT)
  message(WARNING "pixelops: left out, because ${PIXELOPS_COMPILER_FAULT}")
  ocv_module_disable(pixelops)
endif()
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  message(WARNING "pixelops: left out, because the compiler has no OpenMP")
  ocv_module_disable(pixelops)
endif()

set(the_description "Pixel operations on the CPU and the GPU")
# Its flags and its list of exports must not reach the other modules.
set(OPENCV_MODULE_IS_PART_OF_WORLD FALSE)
ocv_add_module(pixelops opencv_core opencv_imgproc OPTIONAL opencv_cudev opencv_cudaarithm WRAP python)

include(cmake/sources.cmake)
include(cmake/opencv_cuda.cmake)

# NaN has a meaning here, and every back end must round alike.
string(REPLACE "-ffast-math" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
# OpenCV's own headers raise this from C++20 on.
string(APPEND CMAKE_CXX_FLAGS " -Wno-deprecated-enum-enum-conversion")
add_compile_definitions(${PIXELOPS_DEFINITIONS})
ocv_module_include_directories("${CMAKE_CURRENT_LIST_DIR}/src")
if(PIXELOPS_CUDA_ARCHITECTURES)
  add_compile_definitions(PIXELOPS_CUDA)
  ocv_glob_module_sources()
else()
  ocv_glob_module_sources(EXCLUDE_CUDA)
endif()

# Flags, and not OpenMP::OpenMP_CXX: OpenCVConfig.cmake would not find that for a static library's users.
separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
ocv_create_module(${openmp_flags})

# OpenCV would take *.Avx2.cpp for a file of its own dispatcher, so it does not get to see these.
file(GLOB kernels "${CMAKE_CURRENT_LIST_DIR}/src/cpu/*.simd.hpp")
pixelops_tier_sources(tier_sources ${kernels})
target_sources(${the_module} PRIVATE ${tier_sources})

target_compile_features(${the_module} PUBLIC cxx_std_20 PRIVATE cxx_std_23)
target_compile_options(${the_module} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${PIXELOPS_CXX_FLAGS};${openmp_flags}>")
set_target_properties(${the_module} PROPERTIES
  PIXELOPS_CUDA_ARCHITECTURES "${PIXELOPS_CUDA_ARCHITECTURES}"
  EXPORT_PROPERTIES PIXELOPS_CUDA_ARCHITECTURES)
if(PIXELOPS_CUDA_ARCHITECTURES)
  pixelops_prefer_own_libstdcxx(${the_module})
endif()
if(BUILD_SHARED_LIBS)
  target_link_options(${the_module} PRIVATE ${PIXELOPS_SHARED_LINK_OPTIONS})
endif()
