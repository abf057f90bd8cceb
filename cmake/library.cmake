# The target pixelops::pixelops.
include(GNUInstallDirs)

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
target_compile_definitions(pixelops PRIVATE CVAPI_EXPORTS)
target_compile_features(pixelops PUBLIC cxx_std_20)
target_include_directories(pixelops PUBLIC
  "$<BUILD_INTERFACE:${module}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(pixelops PUBLIC opencv_core opencv_imgproc)
set_target_properties(pixelops PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  EXPORT_PROPERTIES PIXELOPS_CUDA_ARCHITECTURES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(linkage STREQUAL SHARED)
  target_link_options(pixelops PRIVATE ${PIXELOPS_SHARED_LINK_OPTIONS})
endif()

if(PIXELOPS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS "${module}/src/cuda/*.cu")
  target_sources(pixelops PRIVATE ${cuda_sources})
  target_link_libraries(pixelops PRIVATE opencv_cudev opencv_cudaarithm)
  pixelops_prefer_own_libstdcxx(pixelops)
  set_target_properties(pixelops PROPERTIES PIXELOPS_CUDA_ARCHITECTURES "${PIXELOPS_CUDA_ARCHITECTURES}")
endif()

# A shared library hides its internals, so their tests and the benchmarks link its objects instead.
if(linkage STREQUAL SHARED)
  add_library(pixelops_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:pixelops>)
  target_link_libraries(pixelops_internals PUBLIC "$<TARGET_PROPERTY:pixelops,LINK_LIBRARIES>")
  target_include_directories(pixelops_internals PUBLIC "${module}/include")
  target_link_options(pixelops_internals PUBLIC "$<TARGET_PROPERTY:pixelops,INTERFACE_LINK_OPTIONS>")
  target_compile_features(pixelops_internals PUBLIC cxx_std_20)
  set_target_properties(pixelops_internals PROPERTIES LINKER_LANGUAGE CXX)
else()
  add_library(pixelops_internals ALIAS pixelops)
endif()
