set(KND_KOKKOS_VERSIONS "4.7...<6")

# A parent project may have found Kokkos already, or may build it in its own tree.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos ${KND_KOKKOS_VERSIONS} CONFIG REQUIRED)
endif()
