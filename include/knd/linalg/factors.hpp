#pragma once

#include <Kokkos_Core.hpp>
#include <knd/engine/ports.hpp>
#include <knd/expr/scalar.hpp>
#include <knd/linalg/run.hpp>

namespace knd::detail::linalg {

/// A `scaling` with its type. A factor that is absent is not applied, so it makes no NaN.
template <class T>
struct factors {
  explicit factors(const scaling& by)
      : alpha(by.alpha != nullptr ? *static_cast<const T*>(by.alpha) : T(1)),
        beta(by.beta != nullptr ? *static_cast<const T*>(by.beta) : T(0)),
        has_alpha(by.alpha != nullptr),
        has_beta(by.beta != nullptr),
        scales_old(has_beta && beta != T(1)) {}

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& old, const T& product) const {
    const T term = choose(has_alpha, scalar::multiply(alpha, product), product);
    const T kept = choose(scales_old, scalar::multiply(beta, old), old);
    return choose(has_beta, scalar::add(term, kept), term);
  }

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& old, const T& x, const T& y) const {
    return (*this)(old, scalar::multiply(x, y));
  }

  KOKKOS_FORCEINLINE_FUNCTION void update(T& c, const T& product) const {
    // By value: a choice between references would keep the sums in memory.
    c = (*this)(has_beta ? T(c) : T(product), product);
  }

  T alpha, beta;
  bool has_alpha, has_beta, scales_old;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T& entry(const matrix& x, index_t row, index_t column) {
  return *reinterpret_cast<T*>(x.data + row * x.row_step + column * x.column_step);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T multiply_add(const T& x, const T& y, const T& sum) {
  return scalar::add(scalar::multiply(x, y), sum);
}

}  // namespace knd::detail::linalg
