# The target pixelops::pixelops.
include(GNUInstallDirs)
set(module "${PROJECT_SOURCE_DIR}/modules/pixelops")

# The settings of every target of this project, and of none outside it.
function(pixelops_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wpedantic)
  set(cuda_warnings -Xcompiler=-Wall,-Wextra)
  if(PIXELOPS_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};${PIXELOPS_CXX_FLAGS}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings};${PIXELOPS_CUDA_FLAGS}>")
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CUDA_STANDARD 17)
endfunction()

# For the tests and benchmarks, which also use what is under src/.
function(pixelops_use_internals target)
  pixelops_configure(${target})
  target_include_directories(${target} PRIVATE "${module}/src")
  target_compile_definitions(${target} PRIVATE ${PIXELOPS_DEFINITIONS})
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX Threads::Threads)
  if(PIXELOPS_CUDA)
    target_compile_definitions(${target} PRIVATE PIXELOPS_CUDA)
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  endif()
endfunction()

# A shared library would hold a second copy of a static OpenCV, with a thread count of its own.
if(BUILD_SHARED_LIBS AND NOT OpenCV_SHARED)
  message(FATAL_ERROR "BUILD_SHARED_LIBS is on, but the OpenCV in ${OpenCV_DIR} is static")
elseif(OpenCV_SHARED AND (BUILD_SHARED_LIBS OR NOT DEFINED BUILD_SHARED_LIBS))
  set(linkage SHARED)
else()
  set(linkage STATIC)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${module}/src/*.cpp")
file(GLOB kernels CONFIGURE_DEPENDS "${module}/src/cpu/*.simd.hpp")
pixelops_tier_sources(tier_sources ${kernels})
add_library(pixelops ${linkage} ${sources} ${tier_sources})
add_library(pixelops::pixelops ALIAS pixelops)
pixelops_use_internals(pixelops)
target_compile_features(pixelops PUBLIC cxx_std_17)
target_include_directories(pixelops PUBLIC
  "$<BUILD_INTERFACE:${module}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(pixelops PUBLIC opencv_core opencv_imgproc)
set_target_properties(pixelops PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(linkage STREQUAL SHARED)
  # The helper threads run the library's code for as long as the process lives.
  target_link_options(pixelops PRIVATE LINKER:-z,nodelete)
endif()

if(PIXELOPS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS "${module}/src/cuda/*.cu")
  target_sources(pixelops PRIVATE ${cuda_sources})
  target_link_libraries(pixelops PRIVATE opencv_cudev opencv_cudaarithm)
endif()
