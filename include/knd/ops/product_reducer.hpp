// The reducer behind prod, nanprod and cumprod.
#pragma once

#include <knd/ops/reducers.hpp>

namespace knd::detail {

/// A product with an exponent of its own. The product of a block may leave the range of a double
/// although no running product does; and a zero before it must not then meet an infinity.
template <class T, bool SkipNan = false>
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

  KOKKOS_FORCEINLINE_FUNCTION static bool is_in_range(const wide& x) {
    return both(size(x) > 0x1p-900, size(x) < 0x1p900);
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

  KOKKOS_FORCEINLINE_FUNCTION static wide term(const T& x) {
    return convert<wide>(choose(SkipNan && scalar::is_nan(x), T(1), x));
  }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {1, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t /*position*/) const {
    merge(s, {term(x), 0});
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    const wide product = s.mantissa * t.mantissa;
    if (is_in_range(product) || s.mantissa == wide(0)) {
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

  /// Plain products in vector lanes, a piece at a time. A lane that leaves the range redoes its
  /// part, even if it came back: it may have lost bits as a subnormal.
  state fold(const term_row<T>& row) const {
    const index_t n = row.size;
    constexpr index_t lanes = 16, piece = 64 * lanes;
    state total = identity();
    index_t start = 0;
    for (index_t end = 0; (end = Kokkos::min(start + piece, n / lanes * lanes)) > start;
         start = end) {
      wide lane[lanes];
      double least[lanes];
      for (index_t k = 0; k < lanes; ++k) lane[k] = least[k] = 1;
      for (index_t i = start; i < end; i += lanes) {
        row.prefetch_for(i, lanes);
#pragma omp simd
        for (index_t k = 0; k < lanes; ++k) {
          lane[k] *= term(row[i + k]);
          const double now = size(lane[k]);
          least[k] = now < least[k] ? now : least[k];
        }
      }
      for (index_t k = 0; k < lanes; ++k) {
        if (is_in_range(lane[k]) && is_in_range(least[k])) {
          merge(total, {lane[k], 0});
        } else {
          for (index_t i = start + k; i < end; i += lanes) absorb(total, row[i], i);
        }
      }
    }
    for (; start < n; ++start) absorb(total, row[start], start);
    return total;
  }
};

template <class T, bool SkipNan = false>
using prod_reducer = std::conditional_t<inexact<T>, scaled_product<T, SkipNan>,
                                        monoid_reducer<T, total_t<T>, total_t<T>, multiplication>>;

}  // namespace knd::detail
