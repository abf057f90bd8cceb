# The module inside OpenCV's own build: -DOPENCV_EXTRA_MODULES_PATH=<repository>/modules.
set(the_description "Pixel operations on the CPU and the GPU")
ocv_add_module(pixelops opencv_core opencv_imgproc OPTIONAL opencv_cudev opencv_cudaarithm WRAP python)

include(cmake/sources.cmake)
file(GLOB kernels "${CMAKE_CURRENT_LIST_DIR}/src/cpu/*.simd.hpp")
pixelops_tier_sources(tier_sources ${kernels})
ocv_module_include_directories()
ocv_glob_module_sources(SOURCES ${tier_sources})
ocv_create_module()
