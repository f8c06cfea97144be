# The installed package, which may be moved, and its CPack archive.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/knd")

install(TARGETS knd EXPORT kndTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/knd")
install(EXPORT kndTargets NAMESPACE knd:: DESTINATION "${package_dir}")
add_custom_target(knd_installed) # builds all that is installed
add_dependencies(knd_installed knd)
if(KND_HAS_DIST)
  add_dependencies(knd_installed knd_dist)
  install(TARGETS knd_dist EXPORT kndDistTargets)
  install(EXPORT kndDistTargets NAMESPACE knd:: DESTINATION "${package_dir}")
endif()

configure_file(cmake/kndConfig.cmake.in package/kndConfig.cmake @ONLY)
write_basic_package_version_file(package/kndConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
