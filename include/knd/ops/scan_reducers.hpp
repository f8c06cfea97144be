// The reducers behind cumsum and cumprod.
#pragma once

#include <knd/ops/reducers.hpp>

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

/// A product with an exponent of its own. The product of a block may leave the range of a double
/// although no running product does; and a zero before it must not then meet an infinity.
template <class T>
struct scaled_product {
  using input = T;
  using result = T;
  using wide = wide_t<T>;
  static constexpr bool indexed = false;

  struct state {
    wide mantissa;
    index_t exponent;
  };

  KOKKOS_FORCEINLINE_FUNCTION static double size(const wide& x) {
    if constexpr (is_complex<T>) {
      return scalar::maximum(scalar::abs(x.real()), scalar::abs(x.imag()));
    } else {
      return scalar::abs(x);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static wide scaled(const wide& x, index_t exponent) {
    const auto power = [](index_t k) { return Kokkos::bit_cast<double>((k + 1023) << 52); };
    const index_t k = exponent < -2044 ? -2044 : exponent > 2044 ? 2044 : exponent;
    return x * power(k / 2) * power(k - k / 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION static state normalised(const state& s) {
    const index_t k = (Kokkos::bit_cast<index_t>(size(s.mantissa)) >> 52 & 0x7ff) - 1023;
    return {scaled(s.mantissa, -k), s.exponent + k};
  }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {1, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t /*position*/) const {
    merge(s, {convert<wide>(x), 0});
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    const wide product = s.mantissa * t.mantissa;
    const double magnitude = size(product);
    if ((magnitude > 0x1p-900 && magnitude < 0x1p900) || s.mantissa == wide(0)) {
      s = {product, s.exponent + t.exponent};
    } else {
      const state a = normalised(s);
      const state b = normalised(t);
      s = {a.mantissa * b.mantissa, a.exponent + b.exponent};
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(const state& s, index_t /*count*/) const {
    return convert<T>(s.exponent == 0 ? s.mantissa : scaled(s.mantissa, s.exponent));
  }
};

template <class T>
using running_product =
    std::conditional_t<inexact<T>, scaled_product<T>, monoid_reducer<T, T, T, multiplication>>;

}  // namespace knd::detail
