#pragma once

#include <knd/expr/scalar.hpp>

namespace knd::detail {

/// A line's greatest value, and the sum of exp(x - origin()) over the line.
template <class T>
struct softmax_summary {
  /// Parts of a line that are all -inf must add 0 to its sum, not NaN.
  KOKKOS_FORCEINLINE_FUNCTION T origin() const { return top == lowest<T> ? 0 : top; }

  KOKKOS_FORCEINLINE_FUNCTION void add(const softmax_summary& more) {
    const softmax_summary own = *this;
    top = scalar::maximum(top, more.top);
    sum = own.sum * Kokkos::exp(own.top - origin()) + more.sum * Kokkos::exp(more.top - origin());
  }

  /// Whether x may be the line's argmax. `top` is NaN if the line has one.
  KOKKOS_FORCEINLINE_FUNCTION bool is_top(T x) const { return x == top || scalar::is_nan(x); }

  T top = lowest<T>;
  T sum = 0;
};

}  // namespace knd::detail
