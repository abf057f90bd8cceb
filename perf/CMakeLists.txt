add_executable(pixelops_perf main.cpp cases.cpp contests.cpp maps.cpp peers_cpu.cpp peers_gpu.cpp
  speed.cpp crossover.cpp choice.cpp overheads.cpp)
if(PIXELOPS_CUDA)
  target_sources(pixelops_perf PRIVATE bare_launch.cu)
endif()
pixelops_loop_sources(pixelops_perf loops.cpp)
pixelops_use_internals(pixelops_perf)
target_link_libraries(pixelops_perf PRIVATE pixelops_internals sample_support GTest::gtest)

if(PIXELOPS_LIBYUV)
  target_compile_definitions(pixelops_perf PRIVATE PIXELOPS_LIBYUV)
  target_link_libraries(pixelops_perf PRIVATE ${PIXELOPS_LIBYUV})
endif()
if(PIXELOPS_CUDA AND TARGET opencv_cudawarping AND TARGET opencv_cudafilters AND TARGET opencv_cudaimgproc)
  # These bring NPP with them.
  target_compile_definitions(pixelops_perf PRIVATE PIXELOPS_GPU_PEERS)
  target_link_libraries(pixelops_perf PRIVATE opencv_cudawarping opencv_cudafilters opencv_cudaimgproc)
endif()

find_package(pugixml REQUIRED)
add_executable(pixelops_report report.cpp)
pixelops_use_internals(pixelops_report)
target_link_libraries(pixelops_report PRIVATE pixelops_internals sample_support pugixml::pugixml)
