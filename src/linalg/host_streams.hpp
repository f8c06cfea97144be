// gemv and ger for a host on which Kokkos Kernels has no BLAS. They stream the matrix once, on
// Kokkos' threads, and give the same bits on any number of them.
#pragma once

#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

/// One product each, of float or double; ger has beta = 1. Each returns false, having done
/// nothing, unless the lines that it would vectorise are dense and long.
bool try_host_gemv(dtype type, backend& where, stacked_product p, const scaling& by);
bool try_host_ger(dtype type, backend& where, stacked_product p, const scaling& by);

}  // namespace knd::detail::linalg
