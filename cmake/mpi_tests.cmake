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
