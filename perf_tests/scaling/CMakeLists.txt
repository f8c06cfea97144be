# A program of its own, because it runs under mpiexec.
add_executable(bench_scaling main.cpp)
set_target_properties(bench_scaling PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/perf_tests")
target_link_libraries(bench_scaling PRIVATE knd::dist)
knd_enable_warnings(bench_scaling)

# It fails unless its two versions give the same field.
set(ranks 4)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(ranks 2)
endif()
knd_add_mpi_test(scaling_answers ${ranks} bench_scaling device 41 9 0)
