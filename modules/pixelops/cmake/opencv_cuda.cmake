# Inside OpenCV's build: sets PIXELOPS_CUDA_ARCHITECTURES, which is empty without the GPU path, and
# prepares this folder for whichever of OpenCV's two ways to nvcc is in use.
include(${CMAKE_CURRENT_LIST_DIR}/cuda_limits.cmake)
set(PIXELOPS_CUDA_ARCHITECTURES "")
if(NOT HAVE_CUDA OR NOT HAVE_opencv_cudev OR NOT HAVE_opencv_cudaarithm)
  message(STATUS "pixelops: CPU path only, because this build lacks CUDA, cudev or cudaarithm")
  return()
elseif(CUDA_VERSION VERSION_LESS PIXELOPS_OLDEST_CUDA)
  message(WARNING "pixelops: CPU path only, because this is CUDA ${CUDA_VERSION}, "
    "and the GPU path needs ${PIXELOPS_OLDEST_CUDA}")
  return()
endif()

string(REGEX REPLACE " ([0-9]+)" ";\\1-real" real "${OPENCV_CUDA_ARCH_BIN}")
string(REGEX REPLACE " ([0-9]+)" ";\\1-virtual" virtual "${OPENCV_CUDA_ARCH_PTX}")
set(PIXELOPS_CUDA_ARCHITECTURES ${real} ${virtual})
list(FILTER PIXELOPS_CUDA_ARCHITECTURES EXCLUDE REGEX "${PIXELOPS_TOO_OLD_ARCHITECTURE}")
if(NOT PIXELOPS_CUDA_ARCHITECTURES)
  message(WARNING "pixelops: CPU path only, because the GPU path needs compute capability 6.1, "
    "and CUDA_ARCH_BIN and CUDA_ARCH_PTX name only older ones")
  return()
endif()
message(STATUS "pixelops: CPU and GPU paths (CUDA ${CUDA_VERSION}, architectures "
  "${PIXELOPS_CUDA_ARCHITECTURES}; any before 6.1 are left out)")

# cudev's headers raise these.
ocv_warnings_disable(CMAKE_CXX_FLAGS -Wundef -Wshadow -Wmissing-declarations)
list(FILTER CUDA_NVCC_FLAGS EXCLUDE REGEX "use_fast_math$|^--?std=|^-gencode$|^arch=compute_")
list(APPEND CUDA_NVCC_FLAGS ${PIXELOPS_CUDA_FLAGS})
if(ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_ARCHITECTURES ${PIXELOPS_CUDA_ARCHITECTURES})
else()
  list(APPEND CUDA_NVCC_FLAGS --std=c++20)
  foreach(architecture IN LISTS PIXELOPS_CUDA_ARCHITECTURES)
    string(REGEX REPLACE "(.+)-real" "arch=compute_\\1,code=sm_\\1" code "${architecture}")
    string(REGEX REPLACE "(.+)-virtual" "arch=compute_\\1,code=compute_\\1" code "${code}")
    list(APPEND CUDA_NVCC_FLAGS -gencode ${code})
  endforeach()
endif()
