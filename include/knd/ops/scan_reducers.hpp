// The reducers behind cumsum and cumprod.
#pragma once

#include <knd/ops/product_reducer.hpp>

namespace knd::detail {

/// The running sums of a dense row, each added to `carry`, in vector instructions.
void sum_along_row(float* out, const float* in, index_t n, double carry);

template <class T>
struct running_sum : monoid_reducer<T, wide_t<T>, T, addition> {
  /// Unlike 0, this leaves a leading -0.0 as it is.
  KOKKOS_FORCEINLINE_FUNCTION wide_t<T> identity() const { return scalar::negative(wide_t<T>(0)); }

  /// Only floats: the others keep up with the memory in a plain loop.
  static void scan_row(T* out, const T* in, index_t n, double carry)
    requires std::is_same_v<T, float>
  {
    sum_along_row(out, in, n, carry);
  }
};

template <class T>
using running_product = prod_reducer<T>;

}  // namespace knd::detail
