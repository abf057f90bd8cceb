# How the module's sources are compiled, in this project's build and in OpenCV's alike.

set(PIXELOPS_TIERS Baseline)
set(PIXELOPS_DEFINITIONS "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND PIXELOPS_TIERS Avx2 Avx512)
  list(APPEND PIXELOPS_DEFINITIONS PIXELOPS_X86_TIERS)
endif()
set(PIXELOPS_FLAGS_Baseline "")
set(PIXELOPS_FLAGS_Avx2 -mavx2 -mfma -mf16c -mpopcnt -mtune=skylake)
set(PIXELOPS_FLAGS_Avx512 ${PIXELOPS_FLAGS_Avx2} -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl
  -mavx512vbmi -mavx512vbmi2 -mavx512vnni -mtune=icelake-server -mprefer-vector-width=512)

# Every back end must round alike, so no compiler may fuse a multiply and an add on its own.
set(PIXELOPS_CXX_FLAGS -ffp-contract=off)
set(PIXELOPS_CUDA_FLAGS -fmad=false)

# The helper threads run the library's code for as long as the process lives.
set(PIXELOPS_SHARED_LINK_OPTIONS LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")

# Sets `result` to one generated source for each tier of each *.simd.hpp file given.
function(pixelops_tier_sources result)
  set(sources "")
  foreach(kernel IN LISTS ARGN)
    get_filename_component(name "${kernel}" NAME_WE)
    foreach(tier IN LISTS PIXELOPS_TIERS)
      string(TOUPPER "${tier}" upper)
      set(source "${CMAKE_CURRENT_BINARY_DIR}/tiers/${name}.${tier}.cpp")
      file(CONFIGURE OUTPUT "${source}" CONTENT
        "#define PIXELOPS_TIER ${tier}\n#define PIXELOPS_TIER_${upper}\n#include \"${kernel}\"\n")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "${PIXELOPS_FLAGS_${tier}}")
      list(APPEND sources "${source}")
    endforeach()
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
