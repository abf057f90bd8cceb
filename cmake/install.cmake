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
  "${PROJECT_BINARY_DIR}/pixelopsConfigVersion.cmake" DESTINATION "${package_dir}")
