# How this project's targets are compiled.
set(module "${PROJECT_SOURCE_DIR}/modules/pixelops")

# The settings of every target of this project, and of none outside it.
function(pixelops_configure target)
  # A parent project that names no build type would otherwise get unoptimized kernels.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3>"
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wpedantic;${PIXELOPS_CXX_FLAGS}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall$<COMMA>-Wextra;${PIXELOPS_CUDA_FLAGS}>")
  # CUDA 12 stops at C++20, and so do the headers that nvcc reads.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF CUDA_STANDARD 20 COMPILE_WARNING_AS_ERROR ${PIXELOPS_WERROR})
  if(PIXELOPS_CUDA)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${PIXELOPS_CUDA_ARCHITECTURES}")
  endif()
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
