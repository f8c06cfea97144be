cmake_minimum_required(VERSION 4.4)
project(
  knd
  VERSION 0.1.0
  DESCRIPTION "NumPy's arrays for C++20 on Kokkos"
  LANGUAGES CXX)

option(KND_BUILD_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(KND_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(KND_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KND_WERROR "Treat warnings in knd's own code as errors, except with CUDA" OFF)
option(KND_PORTABLE_DEVICE "Sort and multiply on a GPU without its vendor's libraries" OFF)
option(KND_USE_CCACHE "Compile through ccache, sharing results between worktrees" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/folders.cmake)
include(cmake/kokkos.cmake)
include(cmake/compiler.cmake)
include(cmake/warnings.cmake)
if(KND_USE_CCACHE)
  include(cmake/ccache.cmake)
endif()

include(cmake/library.cmake)
include(cmake/topics.cmake)
include(cmake/dist.cmake)
configure_file(cmake/config.hpp.in include/knd/config.hpp @ONLY)
include(cmake/install.cmake)

enable_testing()
include(cmake/mpi_tests.cmake)
if(KND_BUILD_TESTS)
  add_subdirectory(unit_tests)
endif()
if(KND_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(KND_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
