# The target pixelops::pixelops, standing for the opencv_pixelops that OpenCV's own build made.
if(NOT TARGET opencv_pixelops)
  message(FATAL_ERROR "PIXELOPS_FROM_OPENCV is on, but the OpenCV in ${OpenCV_DIR} has no pixelops module")
endif()
add_library(pixelops INTERFACE IMPORTED GLOBAL)
add_library(pixelops::pixelops ALIAS pixelops)
target_link_libraries(pixelops INTERFACE opencv_pixelops)

# That build has decided on the GPU path, and for which architectures.
get_target_property(PIXELOPS_CUDA_ARCHITECTURES opencv_pixelops PIXELOPS_CUDA_ARCHITECTURES)
if(PIXELOPS_CUDA_ARCHITECTURES)
  set_target_properties(pixelops PROPERTIES PIXELOPS_CUDA_ARCHITECTURES "${PIXELOPS_CUDA_ARCHITECTURES}")
else()
  set(PIXELOPS_CUDA OFF)
endif()

# A shared library hides its internals from their tests.
if(NOT OpenCV_SHARED)
  add_library(pixelops_internals ALIAS pixelops)
endif()
