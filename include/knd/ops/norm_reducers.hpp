// The reducers behind norm and logsumexp, whose terms must not overflow on the way.
#pragma once

#include <knd/ops/variance_reducer.hpp>

namespace knd::detail {

/// The sum of the squared magnitudes, in double, and its root.
template <class T>
struct plain_norm_reducer : monoid_reducer<T, double, real_t<T>, addition> {
  KOKKOS_FORCEINLINE_FUNCTION void absorb(double& s, const T& term, index_t /*position*/) const {
    const auto x = convert<wide_t<T>>(term);
    s += real_product(x, x);
  }
  KOKKOS_FORCEINLINE_FUNCTION real_t<T> finish(double s, index_t /*count*/) const {
    return static_cast<real_t<T>>(math::sqrt(s));
  }
};

/// Doubles have no wider type for their squares. As in Blue's method, those that would overflow or
/// underflow are scaled, and summed apart.
template <class T>
struct scaled_norm_reducer {
  using input = T;
  using result = double;
  static constexpr bool indexed = false;
  static constexpr double up = 0x1p600, down = 0x1p-600;

  struct state {
    double small, medium, large;
  };

  KOKKOS_FORCEINLINE_FUNCTION static void add_part(state& s, double x) {
    const bool small = scalar::abs(x) < 0x1p-480;
    const bool large = scalar::abs(x) > 0x1p480;
    const double scaled = x * choose(small, double{up}, choose(large, double{down}, 1.0));
    const double square = scaled * scaled;
    s.small += choose(small, square, 0.0);
    s.medium += choose(small | large, 0.0, square);
    s.large += choose(large, square, 0.0);
  }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {0, 0, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, const T& x, index_t /*position*/) const {
    add_part(s, convert<double>(x));
    if constexpr (is_complex<T>) add_part(s, x.imag());
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    s = {s.small + t.small, s.medium + t.medium, s.large + t.large};
  }
  KOKKOS_FORCEINLINE_FUNCTION double finish(const state& s, index_t /*count*/) const {
    const bool large = s.large > 0;
    const bool small = !large & (s.medium == 0);
    const double lesser = choose(large, s.medium, s.small) * down * down;
    const double total = choose(small, s.small, choose(large, s.large, s.medium) + lesser);
    return math::sqrt(total) * choose(large, double{up}, choose(small, double{down}, 1.0));
  }

  /// Most rows need no scaling, as their plain sum shows.
  state fold(const term_row<T>& row) const {
    const double plain = fold_in_lanes(plain_norm_reducer<T>{}, row);
    return plain > 0x1p-900 && plain < 0x1p960 ? state{0, plain, 0} : fold_in_lanes(*this, row);
  }
};

template <class T>
using norm_reducer = std::conditional_t<std::is_same_v<real_t<T>, float>, plain_norm_reducer<T>,
                                        scaled_norm_reducer<T>>;

/// The greatest of some magnitudes, or 0 if there are none.
template <class T>
struct greatest_size_reducer : extreme_reducer<T, greatest> {
  KOKKOS_FORCEINLINE_FUNCTION T identity() const { return 0; }
};

/// Sums exp(x - base), where the base follows the greatest term.
template <class T>
struct logsumexp_reducer {
  static_assert(!is_complex<T>, "knd: logsumexp takes real numbers");
  using input = T;
  using result = T;
  static constexpr bool indexed = false;

  struct state {
    T base, sum;
  };

  /// Equal infinities have no difference.
  KOKKOS_FORCEINLINE_FUNCTION static T gap(T x, T base) {
    return choose(x == base, T{0}, x - base);
  }
  /// What is clipped cannot show in a sum of 1 or more, and would take a vector exp's slow path.
  KOKKOS_FORCEINLINE_FUNCTION static T weight(T x) { return math::exp(choose(x < -80, T{-80}, x)); }

  KOKKOS_FORCEINLINE_FUNCTION state identity() const { return {lowest<T>, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void absorb(state& s, T x, index_t /*position*/) const {
    merge(s, {x, 1});
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge(state& s, const state& t) const {
    const T rise = gap(t.base, s.base);
    const bool moves = rise > 1;  // each move rounds the whole sum, so small ones are not made
    const T scale = weight(choose(moves, -rise, rise));
    s.sum = choose(moves, t.sum, s.sum) + scale * choose(moves, s.sum, t.sum);
    s.base = choose(moves, t.base, s.base);
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(const state& s, index_t /*count*/) const {
    return s.base + math::log(s.sum);
  }

  struct weights : monoid_reducer<T, T, T, addition> {
    void absorb(T& s, T x, index_t /*position*/) const { s += weight(gap(x, base)); }
    T base;
  };

  state fold(const term_row<T>& row) const {
    const T base = fold_in_lanes(extreme_reducer<T, greatest>{}, row);
    return {base, fold_in_lanes(weights{{}, base}, row)};
  }
};

}  // namespace knd::detail
