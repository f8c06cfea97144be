find_package(benchmark CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(knd_bench_harness OBJECT ${sources})
target_include_directories(knd_bench_harness PUBLIC .)
target_link_libraries(knd_bench_harness PUBLIC knd::knd PRIVATE benchmark::benchmark)
knd_enable_warnings(knd_bench_harness)

# Eigen is the yardstick on the CPU only. It picks its vector instructions when it is compiled.
set(with_eigen OFF)
if(NOT (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL))
  set(with_eigen ON)
  find_package(Eigen3 CONFIG REQUIRED)
  find_package(Threads REQUIRED)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native KND_HAS_MARCH_NATIVE)
endif()

# A program that is carried to another machine finds the shared libraries laid beside it.
list(APPEND CMAKE_BUILD_RPATH "$ORIGIN")

if(KND_HAS_DIST)
  add_subdirectory(scaling)
endif()

add_executable(knd_bench)
target_link_libraries(knd_bench PRIVATE knd_bench_harness)

# Puts cases/<family>.cpp, and cases/eigen_<family>.cpp if there is one, into knd_bench and into a
# program of their own, bench_<family>.
function(knd_add_benchmarks family)
  set(cases knd_cases_${family})
  add_library(${cases} OBJECT cases/${family}.cpp)
  target_link_libraries(${cases} PRIVATE knd_bench_harness)
  knd_enable_warnings(${cases})

  set(eigen cases/eigen_${family}.cpp)
  if(with_eigen AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${eigen}")
    target_sources(${cases} PRIVATE ${eigen})
    target_link_libraries(${cases} PRIVATE Eigen3::Eigen Threads::Threads)
    if(KND_HAS_MARCH_NATIVE)
      set_source_files_properties(${eigen} PROPERTIES COMPILE_OPTIONS -march=native)
    endif()
  endif()

  target_link_libraries(knd_bench PRIVATE ${cases})
  add_executable(bench_${family} EXCLUDE_FROM_ALL)
  target_link_libraries(bench_${family} PRIVATE ${cases} knd_bench_harness)
endfunction()

file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cases" cases/*.cpp)
list(FILTER families EXCLUDE REGEX "^(eigen|kokkos)_")
list(TRANSFORM families REPLACE "\\.cpp$" "")
# The yardsticks of the fft family are FFTW and cuFFT, neither of which reads an AMD GPU's memory.
if(NOT KND_HAS_FFT OR Kokkos_ENABLE_HIP)
  list(REMOVE_ITEM families fft)
endif()
foreach(family IN LISTS families)
  knd_add_benchmarks(${family})
endforeach()
if(TARGET knd_cases_fft) # this family also calls the vendor's library itself
  target_link_libraries(knd_cases_fft PRIVATE kndFFTW::fftw $<TARGET_NAME_IF_EXISTS:CUDA::cufft>)
  target_compile_definitions(knd_cases_fft PRIVATE $<$<BOOL:${kndFFTW_HAS_THREADS}>:KND_FFTW_THREADS>)
endif()

# These families also call the libraries under knd's products, as yardsticks.
foreach(family linalg programs)
  target_link_libraries(knd_cases_${family} PRIVATE Kokkos::kokkoskernels
                        $<TARGET_NAME_IF_EXISTS:BLAS::BLAS> $<TARGET_NAME_IF_EXISTS:CUDA::cublas>)
endforeach()
target_sources(knd_cases_programs PRIVATE cases/kokkos_programs.cpp)

set(check Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" --binary
          $<TARGET_FILE:knd_bench> --check)
add_test(NAME benchmark_answers COMMAND ${check} --tiny --shift 1 --peers numpy,eigen,kokkos)
add_test(NAME sweep_answers COMMAND ${check} --tiny --sweep 300 --largest 3e5 --peers numpy)
add_test(NAME compare_commands COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_compare.py")
