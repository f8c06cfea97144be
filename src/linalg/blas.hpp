// The calls into other libraries. Their matrices are column-major, their vectors dense, their
// elements floating or complex, and none of their sizes is 0.
#pragma once

#include <Kokkos_Core.hpp>
#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

struct blas_matrix {
  std::byte* data;
  int leading;
  bool transposed;
  index_t batch_step;  // in elements
};

/// `count` products, as in stacked_product. c is not transposed.
struct blas_product {
  dtype type;
  int m, n, k, count;
  blas_matrix a, b, c;
  scaling by;
};

/// Calls `body` with a value of the C++ type.
template <class Body>
void with_blas_type(dtype type, const Body& body) {
  if (type == dtype_of<float>) {
    body(float{});
  } else if (type == dtype_of<double>) {
    body(double{});
  } else if (type == dtype_of<Kokkos::complex<float>>) {
    body(Kokkos::complex<float>{});
  } else {
    body(Kokkos::complex<double>{});
  }
}

inline bool is_blas_type(dtype type) {
  return type == dtype_of<float> || type == dtype_of<double> ||
         type == dtype_of<Kokkos::complex<float>> || type == dtype_of<Kokkos::complex<double>>;
}

namespace kokkos_kernels {

/// Whether it was built to pass gemm, gemv and ger in this space on to a vendor's BLAS.
bool reaches_vendor(const backend& where);
/// Whether it has a ger for this space that is worth calling, and that may be called here.
bool has_ger(const backend& where);
/// Whether its gemm would sum with atomics, and so differ from run to run.
bool would_use_atomics(const backend& where, const blas_product& p);

/// One product each. gemv has n = 1, and ger has k = 1 and beta = 1.
void gemm(const backend& where, const blas_product& p);
void gemv(const backend& where, const blas_product& p);
void ger(const backend& where, const blas_product& p);

/// Whether it has a dot for this space that is worth calling.
bool has_dot(const backend& where);
/// The sum of conj(x) * y for two dense vectors, accumulated in double precision.
strided dot(dtype type, const strided& x, const strided& y);

}  // namespace kokkos_kernels

namespace vendor {

bool has_gemm(const backend& where);
void gemm(const backend& where, const blas_product& p);

}  // namespace vendor
}  // namespace knd::detail::linalg
