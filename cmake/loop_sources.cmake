# Shared by the build and by the installed package.

# Adds files that hold loops of your own to a target. Where pixelops has its GPU path, nvcc compiles
# them. Neither compiler may fuse a multiply and an add there, so both back ends round alike.
# It is a macro because a function cannot enable a language.
macro(pixelops_loop_sources target)
  get_target_property(_pixelops_architectures pixelops::pixelops PIXELOPS_CUDA_ARCHITECTURES)
  if(_pixelops_architectures AND NOT CMAKE_CUDA_COMPILER_LOADED)
    enable_language(CUDA)
  endif()
  target_sources(${target} PRIVATE ${ARGN})
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:>:-O3>")
  if(_pixelops_architectures)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -fmad=false -Xcompiler=-ffp-contract=off)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${_pixelops_architectures}" CUDA_STANDARD 20)
  else()
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
  endif()
endmacro()
