# The workloads use only the public API, so a shared library's tests can have a copy of their own.
add_library(test_rig STATIC main.cpp rig.cpp trials.cpp
  "${module}/src/workloads.cpp" "${module}/src/measure/buffers.cpp")
pixelops_use_internals(test_rig)
target_include_directories(test_rig PUBLIC . "${module}/include")
target_link_libraries(test_rig PUBLIC opencv_imgcodecs GTest::gmock GTest::gtest)

option(PIXELOPS_SLOW_TESTS "Have ctest run the CPU's exhaustive and largest tests" ON)
if(NOT PIXELOPS_SLOW_TESTS)
  set(skipped_tests *AllTriples*:*VeryLong*:*Rendered*:*FusedCalls*)
endif()

# Runs a program's tests, and those of the CPU again at each lower instruction set.
function(pixelops_add_tests name program)
  pixelops_use_internals(${program})
  # The user's own profile must not decide where the tests run.
  set(environment PIXELOPS_PROFILE=/nonexistent PIXELOPS_BACKEND=auto)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=-*Gpu*:${skipped_tests})
  add_test(NAME ${name}_gpu COMMAND ${program} --gtest_brief=1 --gtest_filter=*Gpu*)
  set_tests_properties(${name} ${name}_gpu PROPERTIES ENVIRONMENT "${environment}")
  set_tests_properties(${name}_gpu PROPERTIES SKIP_RETURN_CODE 77)
  if(Avx2 IN_LIST PIXELOPS_TIERS)
    foreach(feature AVX512F AVX2)
      add_test(NAME ${name}_without_${feature} COMMAND ${program} --gtest_brief=1
        --gtest_filter=*Cpu*-${skipped_tests})
      set_tests_properties(${name}_without_${feature} PROPERTIES
        ENVIRONMENT "${environment};OPENCV_CPU_DISABLE=${feature}")
    endforeach()
  endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(pixelops_test ${sources} scene.cpp)
pixelops_loop_sources(pixelops_test loops.cpp)
target_link_libraries(pixelops_test PRIVATE test_rig pixelops::pixelops)
if(PIXELOPS_LIBYUV)
  set_source_files_properties(video_test.cpp PROPERTIES COMPILE_DEFINITIONS PIXELOPS_LIBYUV)
  target_link_libraries(pixelops_test PRIVATE ${PIXELOPS_LIBYUV})
endif()
pixelops_add_tests(operations pixelops_test)

if(TARGET pixelops_internals)
  file(GLOB sources CONFIGURE_DEPENDS internal/*_test.cpp)
  pixelops_tier_sources(tier_sources "${CMAKE_CURRENT_SOURCE_DIR}/internal/primitives.simd.hpp")
  add_executable(pixelops_internal_test ${sources} ${tier_sources})
  target_link_libraries(pixelops_internal_test PRIVATE test_rig pixelops_internals)
  pixelops_add_tests(internals pixelops_internal_test)
endif()

if(PIXELOPS_FROM_OPENCV OR CMAKE_CROSSCOMPILING)
  return()
endif()
if(Avx2 IN_LIST PIXELOPS_TIERS)
  add_test(NAME tiers_share_no_code
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tier_symbols.sh" "$<TARGET_OBJECTS:pixelops>" COMMAND_EXPAND_LISTS)
endif()
if(linkage STREQUAL SHARED)
  add_test(NAME exports_only_the_api
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" "$<TARGET_FILE:pixelops>" "${module}/include")
endif()
if(PIXELOPS_INSTALL)
  add_test(NAME installed_package
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed_package.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}" "${OpenCV_DIR}")
endif()
if(PIXELOPS_BUILD_SAMPLES)
  add_test(NAME samples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/samples.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endif()
