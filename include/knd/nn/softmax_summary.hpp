#pragma once

#include <knd/expr/scalar.hpp>

namespace knd::detail {

/// A line's greatest value, and the sum of exp(x - origin()) over the line.
template <class T, class Sum = T>
struct softmax_summary {
  /// Parts of a line that are all -inf must add 0 to its sum, not NaN.
  KOKKOS_FORCEINLINE_FUNCTION T origin() const { return top == lowest<T> ? 0 : top; }

  /// What turns a power that was taken from an earlier top into one from this.
  KOKKOS_FORCEINLINE_FUNCTION Sum rescaling(T earlier_top) const {
    return earlier_top == origin() ? 1 : Kokkos::exp(Sum{earlier_top} - origin());
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const softmax_summary& more) {
    const softmax_summary own = *this;
    top = scalar::maximum(top, more.top);
    const bool rises = top != own.top;
    const softmax_summary& lower = rises ? own : more;
    sum = (rises ? more.sum : own.sum) + lower.sum * rescaling(lower.top);
  }

  /// Whether x may be the line's argmax. `top` is NaN if the line has one.
  KOKKOS_FORCEINLINE_FUNCTION bool is_top(T x) const { return x == top || scalar::is_nan(x); }

  T top = lowest<T>;
  Sum sum = 0;
};

}  // namespace knd::detail
