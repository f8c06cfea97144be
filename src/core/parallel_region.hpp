#pragma once

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace knd::detail {

/// Whether the caller is inside an OpenMP region, the user's or Kokkos'.
inline bool in_parallel_region() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level() > 0;
#else
  return false;
#endif
}

}  // namespace knd::detail
