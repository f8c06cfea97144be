# knd::dist is a library of its own, so that knd::knd never needs MPI.
option(KND_ENABLE_MPI "Build knd::dist if MPI is found" ON)

set(KND_HAS_DIST OFF)
if(KND_ENABLE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
if(NOT KND_ENABLE_MPI OR NOT MPI_CXX_FOUND)
  message(STATUS "knd::dist is left out: it needs KND_ENABLE_MPI, and MPI 3")
  return()
endif()
set(KND_HAS_DIST ON)

file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/dist/*.cpp")
if(NOT KND_HAS_FFT)
  list(FILTER sources EXCLUDE REGEX "/fft\\.cpp$")
endif()
add_library(knd_dist ${sources})
add_library(knd::dist ALIAS knd_dist)
knd_set_up_library(knd_dist)
set_target_properties(knd_dist PROPERTIES EXPORT_NAME dist)
target_link_libraries(knd_dist PUBLIC knd MPI::MPI_CXX)

# knd_add_mpi_test(<name> <ranks> <target> <argument>...)
# The ranks may outnumber the cores, so each has one thread and yields while it waits.
function(knd_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  set(environment
      OMP_NUM_THREADS=1
      OMP_PROC_BIND=false
      KOKKOS_DISABLE_WARNINGS=1 # of the oversubscription
      LSAN_OPTIONS=detect_leaks=0 # MPI libraries leak
      OMPI_ALLOW_RUN_AS_ROOT=1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_pml=ob1 # shared memory alone: probing networks takes longer than a test
      OMPI_MCA_btl=^tcp,ofi,openib,uct
      OMPI_MCA_hwloc_base_binding_policy=none
      OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 120)
endfunction()
