if(NOT TARGET opencv_imgcodecs)
  message(FATAL_ERROR "The samples and benchmarks need OpenCV's imgcodecs; "
    "-DPIXELOPS_BUILD_SAMPLES=OFF -DBUILD_TESTING=OFF builds the library alone")
endif()

add_library(sample_support STATIC sample.cpp)
pixelops_configure(sample_support)
target_include_directories(sample_support PUBLIC .)
target_link_libraries(sample_support PUBLIC pixelops::pixelops opencv_imgcodecs)

function(pixelops_sample name)
  add_executable(pixelops_${name} ${ARGN})
  pixelops_configure(pixelops_${name})
  target_link_libraries(pixelops_${name} PRIVATE sample_support)
endfunction()

if(PIXELOPS_BUILD_SAMPLES)
  foreach(name polar box yuv ultrasound fringe calibrate)
    pixelops_sample(${name} ${name}.cpp)
  endforeach()
  pixelops_sample(demo demo/main.cpp demo/scenes.cpp)
endif()
