# Finds OpenCV and OpenMP, and decides PIXELOPS_CUDA.
include(CheckLanguage)
include(${CMAKE_CURRENT_LIST_DIR}/find_opencv.cmake)

pixelops_opencv_has_cuda(opencv_has_cuda)
if(opencv_has_cuda)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
    message(FATAL_ERROR "${OpenCV_DIR} was built with CUDA, but no working nvcc was found. "
      "Name the one that built it, and a g++ that it supports: "
      "-DCMAKE_CUDA_COMPILER=/path/to/nvcc -DCMAKE_CUDA_HOST_COMPILER=g++-12")
  endif()
  set(given ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS})
  enable_language(CUDA)
  # FindCUDAToolkit would prefer another toolkit's runtime in a system folder to nvcc's own.
  find_library(CUDA_CUDART cudart HINTS ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
  # That caches nvcc's default, which the next run must not take for the user's choice.
  if(NOT given)
    set(PIXELOPS_NVCC_DEFAULT "${CMAKE_CUDA_ARCHITECTURES}" CACHE INTERNAL "")
  endif()
  if(NOT "${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${PIXELOPS_NVCC_DEFAULT}")
    set(chosen_architectures ${CMAKE_CUDA_ARCHITECTURES})
  endif()
endif()

# An OpenCV built without ENABLE_CUDA_FIRST_CLASS_LANGUAGE calls FindCUDA, which later policies remove.
block(SCOPE_FOR POLICIES)
  cmake_policy(VERSION 3.26)
  find_package(OpenCV REQUIRED COMPONENTS core imgproc)
endblock()
if(OpenCV_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "pixelops needs OpenCV 4.6 or later; ${OpenCV_DIR} is ${OpenCV_VERSION}")
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

set(PIXELOPS_CUDA OFF)
if(NOT opencv_has_cuda)
  set(reason "was built without CUDA")
elseif(NOT TARGET opencv_cudev OR NOT TARGET opencv_cudaarithm)
  set(reason "lacks opencv_contrib's cudev or cudaarithm")
elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS PIXELOPS_OLDEST_CUDA)
  set(reason "uses CUDA ${CMAKE_CUDA_COMPILER_VERSION}, and the GPU path needs ${PIXELOPS_OLDEST_CUDA}")
else()
  set(PIXELOPS_CUDA ON)
endif()

if(PIXELOPS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  pixelops_architectures(PIXELOPS_CUDA_ARCHITECTURES "${chosen_architectures}" "${OpenCV_COMPUTE_CAPABILITIES}")
  message(STATUS "pixelops: CPU and GPU paths, because OpenCV ${OpenCV_VERSION} has cudev and "
    "cudaarithm (CUDA ${CMAKE_CUDA_COMPILER_VERSION}, architectures ${PIXELOPS_CUDA_ARCHITECTURES})")
else()
  message(STATUS "pixelops: CPU path only, because OpenCV ${OpenCV_VERSION} in ${OpenCV_DIR} ${reason}")
endif()
