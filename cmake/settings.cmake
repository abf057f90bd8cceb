# How this project's targets are compiled.
set(module "${PROJECT_SOURCE_DIR}/modules/pixelops")

# The settings of every target of this project, and of none outside it.
function(pixelops_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wpedantic)
  set(cuda_warnings -Xcompiler=-Wall,-Wextra)
  if(PIXELOPS_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  # A parent project that names no build type would otherwise get unoptimized kernels.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3>"
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};${PIXELOPS_CXX_FLAGS}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings};${PIXELOPS_CUDA_FLAGS}>")
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CUDA_STANDARD 17)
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
