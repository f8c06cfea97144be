#pragma once

#include <knd/engine/walk.hpp>
#include <knd/ops/reducers.hpp>

namespace knd::detail {

/// The real part of conj(x) * y.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION real_t<T> real_product(const T& x, const T& y) {
  if constexpr (is_complex<T>) {
    return x.real() * y.real() + x.imag() * y.imag();
  } else {
    return x * y;
  }
}

/// Sums the distances from a pivot, and their squares. The pivot is one of the terms or a mean of
/// them, so little cancels; and unlike Welford's update, a term takes no division.
template <class T, bool SkipNan, bool Root>
struct variance_reducer {
  using input = T;
  using result = real_t<T>;
  using wide = wide_t<T>;
  static constexpr bool indexed = false;
  /// A pivot that is an outlier costs up to log2(count) bits, which only floats have to spare.
  static constexpr bool follows_mean = std::is_same_v<T, wide>;

  struct state {
    wide pivot, sum;
    double squares, count;
  };

  KOKKOS_FORCEINLINE_FUNCTION static bool counts([[maybe_unused]] const wide& x) {
    return !SkipNan || !scalar::is_nan(x);
  }
  KOKKOS_FORCEINLINE_FUNCTION static wide distance(const wide& x, const wide& pivot) {
    return choose(counts(x), wide(x - pivot), wide(0));
  }
  KOKKOS_FORCEINLINE_FUNCTION static wide mean_distance(const wide& sum, double count) {
    return sum / choose(count < 1, 1.0, count);
  }
  KOKKOS_FORCEINLINE_FUNCTION static state moved(const state& s, const wide& pivot) {
    const wide shift = s.pivot - pivot;
    const wide sum = s.sum + s.count * shift;
    return {pivot, sum, s.squares + real_product(shift, wide(s.sum + sum)), s.count};
  }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {0, 0, 0, 0}; }

  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& term, index_t /*position*/) const {
    const auto x = convert<wide>(term);
    s.pivot = choose((s.count == 0) & counts(x), x, s.pivot);
    const wide d = distance(x, s.pivot);
    s.sum += d;
    s.squares += real_product(d, d);
    s.count += choose(counts(x), 1.0, 0.0);
  }

  static constexpr bool has_absorb_batch = !SkipNan;

  template <std::size_t Size>
  KOKKOS_FORCEINLINE_FUNCTION void absorb_batch(state& s, const T (&terms)[Size], int count) const {
    const wide first = convert<wide>(terms[0]);
    s.pivot = s.count == 0 ? first : s.pivot;  // after choose, GCC would store lane by lane
    s.count += count;
    KND_UNROLL
    for (int k = 0; k < int{Size}; ++k) {
      const wide d = convert<wide>(terms[k]) - s.pivot;
      if (k < count) s.sum += d, s.squares += real_product(d, d);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    s.pivot = choose(s.count == 0, t.pivot, s.pivot);
    if constexpr (follows_mean) {
      s = moved(s, s.pivot + mean_distance(s.sum + moved(t, s.pivot).sum, s.count + t.count));
    }
    const state more = moved(t, s.pivot);
    s.sum += more.sum;
    s.squares += more.squares;
    s.count += more.count;
  }

  KOKKOS_FORCEINLINE_FUNCTION result finish(const state& s, index_t /*count*/) const {
    double total = s.squares - real_product(s.sum, mean_distance(s.sum, s.count));
    total = choose(total < 0, 0.0, total);
    // If the terms are finite, only overflow can have made a NaN.
    total =
        choose(both(scalar::is_nan(total), math::is_finite(s.sum)), double{highest<double>}, total);
    const double freedom = s.count - ddof;
    const double spread = total / choose(freedom > 0, freedom, SkipNan ? not_a_number : 0.0);
    const double variance = choose(s.count == 0, double{not_a_number}, spread);
    return static_cast<result>(Root ? math::sqrt(variance) : variance);
  }

  static state fold_about(const wide& pivot, const term_row<T>& row) {
    constexpr int lanes = 16;
    const index_t n = row.size;
    wide sum[lanes] = {};
    double squares[lanes] = {};
    double count[lanes] = {};
    const auto add = [&](index_t start, int width) {
      row.prefetch_for(start, lanes);
#pragma omp simd
      for (int k = 0; k < width; ++k) {
        const auto x = convert<wide>(row[start + k]);
        const wide d = distance(x, pivot);
        sum[k] += d;
        squares[k] += real_product(d, d);
        if constexpr (SkipNan) count[k] += choose(counts(x), 1.0, 0.0);
      }
    };
    index_t i = 0;
    for (; i + lanes <= n; i += lanes) add(i, lanes);
    add(i, static_cast<int>(n - i) & (lanes - 1));
    state s{pivot, 0, 0, SkipNan ? 0 : static_cast<double>(n)};
    for (int k = 0; k < lanes; ++k) s.sum += sum[k], s.squares += squares[k], s.count += count[k];
    return s;
  }

  state fold(term_row<T> row) const {
    while (row.size > 0 && !counts(convert<wide>(row[0]))) row = row.part(1, row.size - 1);
    if (row.size == 0) return identity();
    const state s = fold_about(convert<wide>(row[0]), row);
    // The row is in the cache now, so a second pass is cheap if the first lost over four bits.
    const wide offset = s.sum / s.count;
    const bool cancels =
        follows_mean && s.squares > 0 && real_product(s.sum, offset) >= 0.9375 * s.squares;
    return cancels ? fold_about(s.pivot + offset, row) : s;
  }

  static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  double ddof = 0;
};

}  // namespace knd::detail
