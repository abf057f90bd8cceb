# What is needed of the C++ compiler, in this project's build and in OpenCV's alike.
set(PIXELOPS_COMPILER_FAULT "")
if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
    (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  set(PIXELOPS_COMPILER_FAULT
    "it needs GCC 16 or Clang 22, and ${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}")
endif()

# CMake links with the folders of nvcc's older host compiler, whose libstdc++ would hide this one's.
function(pixelops_prefer_own_libstdcxx target)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so
    OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET library PARENT_PATH folder)
  target_link_options(${target} PUBLIC "$<HOST_LINK:-L${folder}>")
endfunction()
