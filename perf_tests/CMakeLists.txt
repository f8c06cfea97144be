file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()

find_package(benchmark CONFIG REQUIRED)
add_executable(knd_bench)
target_link_libraries(knd_bench PRIVATE knd::knd benchmark::benchmark)
knd_enable_warnings(knd_bench)

# Eigen is the yardstick on the CPU only.
if(Kokkos_ENABLE_CUDA)
  list(FILTER sources EXCLUDE REGEX "/eigen_[^/]*$")
else()
  find_package(Eigen3 CONFIG REQUIRED)
  target_link_libraries(knd_bench PRIVATE Eigen3::Eigen)
endif()
target_sources(knd_bench PRIVATE ${sources})
