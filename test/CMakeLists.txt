file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pixelops_tier_sources(tier_sources "${CMAKE_CURRENT_SOURCE_DIR}/primitives.simd.hpp")
add_executable(pixelops_test ${sources} ${tier_sources})
pixelops_use_internals(pixelops_test)
target_link_libraries(pixelops_test PRIVATE pixelops::pixelops opencv_imgcodecs GTest::gtest GTest::gmock GTest::gtest_main)

if(PIXELOPS_LIBYUV)
  target_compile_definitions(pixelops_test PRIVATE PIXELOPS_LIBYUV)
  target_link_libraries(pixelops_test PRIVATE ${PIXELOPS_LIBYUV})
endif()

# The user's own profile must not decide where the tests run.
set(environment PIXELOPS_PROFILE=/nonexistent PIXELOPS_BACKEND=auto)
add_test(NAME operations COMMAND pixelops_test --gtest_brief=1 --gtest_filter=-*Gpu*)
add_test(NAME gpu COMMAND pixelops_test --gtest_brief=1 --gtest_filter=*Gpu*)
set_tests_properties(operations gpu PROPERTIES ENVIRONMENT "${environment}")
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests")

if(Avx2 IN_LIST PIXELOPS_TIERS)
  foreach(feature AVX512F AVX2)
    add_test(NAME operations_without_${feature}
      COMMAND pixelops_test --gtest_brief=1 --gtest_filter=*Cpu*)
    set_tests_properties(operations_without_${feature} PROPERTIES
      ENVIRONMENT "${environment};OPENCV_CPU_DISABLE=${feature}")
  endforeach()
  add_test(NAME tiers_share_no_code
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tier_symbols.sh" "$<TARGET_OBJECTS:pixelops>" COMMAND_EXPAND_LISTS)
endif()

add_test(NAME installed_package
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed_package.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")
if(PIXELOPS_BUILD_SAMPLES)
  add_test(NAME samples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/samples.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endif()
