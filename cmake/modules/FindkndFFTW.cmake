# Finds FFTW 3 in both precisions, as the target kndFFTW::fftw. Most builds of FFTW install no CMake
# package. Sets kndFFTW_HAS_THREADS if its library for Kokkos' host back end is there too.
include(FindPackageHandleStandardArgs)

find_path(kndFFTW_INCLUDE_DIR fftw3.h HINTS ${FFTW_ROOT} ENV FFTW_ROOT PATH_SUFFIXES include)
set(kndFFTW_THREADING threads)
if(Kokkos_ENABLE_OPENMP)
  set(kndFFTW_THREADING omp)
endif()
foreach(name fftw3 fftw3f fftw3_${kndFFTW_THREADING} fftw3f_${kndFFTW_THREADING})
  find_library(kndFFTW_${name} ${name} HINTS "${kndFFTW_INCLUDE_DIR}/.." PATH_SUFFIXES lib lib64)
endforeach()
find_package_handle_standard_args(kndFFTW REQUIRED_VARS kndFFTW_fftw3 kndFFTW_fftw3f kndFFTW_INCLUDE_DIR)

set(kndFFTW_LIBRARIES ${kndFFTW_fftw3} ${kndFFTW_fftw3f})
set(kndFFTW_HAS_THREADS OFF)
if(kndFFTW_FOUND AND kndFFTW_fftw3_${kndFFTW_THREADING} AND kndFFTW_fftw3f_${kndFFTW_THREADING})
  # Before 3.3.9 the application's own thread count cannot be read, and so cannot be put back.
  file(STRINGS "${kndFFTW_INCLUDE_DIR}/fftw3.h" kndFFTW_IS_RECENT REGEX "planner_nthreads")
  if(kndFFTW_IS_RECENT)
    set(kndFFTW_HAS_THREADS ON)
    list(PREPEND kndFFTW_LIBRARIES ${kndFFTW_fftw3_${kndFFTW_THREADING}} ${kndFFTW_fftw3f_${kndFFTW_THREADING}})
  endif()
endif()

if(kndFFTW_FOUND AND NOT TARGET kndFFTW::fftw)
  add_library(kndFFTW::fftw INTERFACE IMPORTED)
  target_include_directories(kndFFTW::fftw INTERFACE "${kndFFTW_INCLUDE_DIR}")
  target_link_libraries(kndFFTW::fftw INTERFACE ${kndFFTW_LIBRARIES})
endif()
