knd_add_unit_test(linalg)
# The expected routes depend on how Kokkos Kernels was configured.
target_link_libraries(test_linalg PRIVATE Kokkos::kokkoskernels)

if(KND_PORTABLE_DEVICE)
  set_property(SOURCE routes.cpp APPEND PROPERTY COMPILE_DEFINITIONS KND_PORTABLE_DEVICE)
endif()
