# What can be learnt of an OpenCV from its package.
include(${CMAKE_CURRENT_LIST_DIR}/../modules/pixelops/cmake/cuda_limits.cmake)

# Sets `result` if the OpenCV that find_package would pick was built with CUDA. Its package file
# cannot simply be run: that looks for a toolkit, and takes the wrong one unless CUDA is enabled.
function(pixelops_opencv_has_cuda result)
  find_path(OpenCV_DIR OpenCVConfig.cmake
    HINTS ENV OpenCV_DIR ${OpenCV_ROOT}
    PATH_SUFFIXES lib/cmake/opencv5 lib/cmake/opencv4 lib64/cmake/opencv5 lib64/cmake/opencv4
      lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/opencv5 lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/opencv4
    PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH})
  set(found "")
  if(EXISTS "${OpenCV_DIR}/OpenCVConfig.cmake")
    file(STRINGS "${OpenCV_DIR}/OpenCVConfig.cmake" found REGEX "set\\(OpenCV_CUDA_VERSION")
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Sets `result` to the `chosen` CUDA architectures, or else to OpenCV's. Any too old are left out.
function(pixelops_architectures result chosen of_opencv)
  string(REGEX MATCHALL "compute_[0-9]+" virtual "${of_opencv}")
  string(REGEX MATCHALL "[0-9]+" numbers "${of_opencv}")
  list(TRANSFORM virtual REPLACE "compute_" "")
  set(oldest 61)
  foreach(candidate chosen virtual numbers oldest)
    list(FILTER ${candidate} EXCLUDE REGEX "${PIXELOPS_TOO_OLD_ARCHITECTURE}")
    list(REMOVE_DUPLICATES ${candidate})
    if(${candidate})
      set(${result} "${${candidate}}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()
