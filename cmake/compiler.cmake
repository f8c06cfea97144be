# nvcc decides which GCC may serve as its host compiler, and nvcc 13.0 takes none past 15.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT Kokkos_ENABLE_CUDA)
  message(FATAL_ERROR "knd needs GCC 16 or later, except under nvcc; ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
# knd has no modules, and the scan would preprocess Kokkos once more for each file.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
