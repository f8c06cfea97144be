// dot for a host, and gemv for one on which Kokkos Kernels has no BLAS. They stream once,
// on Kokkos' threads, and give the same bits on any number of them.
#pragma once

#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

/// The sum of x * y for two dense vectors of float or double, accumulated in double.
strided host_dot(dtype type, const strided& x, const strided& y);

/// One product, of float or double. It returns false, having done nothing, unless the lines that it
/// would vectorise are dense and long.
bool try_host_gemv(dtype type, backend& where, stacked_product p, const scaling& by);

}  // namespace knd::detail::linalg
