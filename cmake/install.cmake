# What `cmake --install` lays down.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pixelops")

install(TARGETS pixelops EXPORT pixelopsTargets)
install(DIRECTORY "${module}/include/" TYPE INCLUDE)
install(EXPORT pixelopsTargets NAMESPACE pixelops:: DESTINATION "${package_dir}")

configure_package_config_file(cmake/pixelopsConfig.cmake.in pixelopsConfig.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(pixelopsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/pixelopsConfig.cmake"
  "${PROJECT_BINARY_DIR}/pixelopsConfigVersion.cmake" cmake/loop_sources.cmake
  DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(FILES CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")

# The pkg-config file finds the prefix from its own place, so that the tree can be moved.
set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH to_includes "${pkgconfig_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(static_libs "")
if(linkage STREQUAL STATIC)
  set(static_libs "${OpenMP_CXX_FLAGS} -pthread")
  if(PIXELOPS_CUDA)
    string(APPEND static_libs " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
  endif()
endif()
configure_file(cmake/pixelops.pc.in pixelops.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pixelops.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
