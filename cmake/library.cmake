# The target knd::knd, with every part that needs only Kokkos.
add_library(knd)
add_library(knd::knd ALIAS knd)

# Compiles every source under src/<folder>, for each folder given, into the library.
function(knd_add_sources)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
    target_sources(knd PRIVATE ${sources})
  endforeach()
endfunction()

knd_add_sources(core engine array ops io random nn)

# What knd and its components share.
function(knd_set_up_library target)
  set_target_properties(
    ${target}
    PROPERTIES POSITION_INDEPENDENT_CODE ON
               VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  knd_enable_warnings(${target})
  # The planners index standard containers by signed axes. The tests hold the headers to this warning.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-sign-conversion>")
endfunction()

target_include_directories(knd PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                      "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
# Users' Kokkos codes are C++20, and so is nvcc 13.0, which compiles every source of a CUDA build.
target_compile_features(knd PUBLIC cxx_std_20)
target_link_libraries(knd PUBLIC Kokkos::kokkos)
knd_set_up_library(knd)

# The headers' loops carry `omp simd` on every back end. nvcc_wrapper hands this to its host compiler.
set(simd_option -fopenmp-simd)
if(Kokkos_ENABLE_HIP) # where it would make device code call an OpenMP runtime that is not linked
  set(simd_option "SHELL:-Xarch_host -fopenmp-simd")
endif()
target_compile_options(knd PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${simd_option}>")
# Clang warns of each such loop that it leaves scalar, as it must for many element types and functors.
target_compile_options(knd PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-pass-failed>")

# errno and floating-point traps would keep these loops scalar.
set_source_files_properties(src/engine/vector_math.cpp
                            PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

# A libmvec older than glibc 2.35 lacks tanh and most other functions.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  include(CheckLibraryExists)
  check_library_exists(mvec _ZGVbN4v_tanhf "" KND_HAS_LIBMVEC)
endif()
if(KND_HAS_LIBMVEC)
  target_link_libraries(knd PUBLIC mvec)
endif()

# Only these files ask, so switching the option rebuilds little.
if(KND_PORTABLE_DEVICE)
  set_property(SOURCE src/linalg/kokkos_kernels.cpp src/linalg/vendor.cpp src/sort/vendor_sort.cpp
               APPEND PROPERTY COMPILE_DEFINITIONS KND_PORTABLE_DEVICE)
endif()
